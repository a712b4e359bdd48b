import type { Expression, ExpressionBuilder } from 'kysely';
import { uniqueBy } from '../../platform/collections.ts';
import type { View } from '../../platform/store/handles.ts';
import { type Listing, listing } from '../../platform/store/listing.ts';
import { type Builder, given, type Slots } from '../../platform/store/query.ts';
import type { Tables } from '../../platform/store/schema.ts';
import type { Micros } from '../../platform/time.ts';
import type { Credibility } from '../../schema/vocabulary.ts';
import { clausesOf, type Filters } from './filters.ts';
import type { Clause } from './terms.ts';

type Row = Tables['threat_events'];
type Sync = { updated_since: Micros | undefined; watermark: Micros };
type Conditions = ReturnType<typeof conditionsOf>;

/** Only what the SQL tests, since a query is compiled once for each set of parameters. */
const conditionsOf = (filters: Filters, clauses: Clause[]) => ({
  verification: filters.verification,
  min_credibility: filters.min_credibility,
  event_class: filters.event_class,
  event_type: filters.event_type,
  occurred_after: filters.occurred_after,
  occurred_before: filters.occurred_before,
  last_reported_after: filters.last_reported_after,
  last_reported_before: filters.last_reported_before,
  source_count: filters.source_count && filters.source_count !== '3+' ? Number(filters.source_count) : undefined,
  ...Object.fromEntries(clauses.map((terms, at) => [`clause${at}`, terms])),
});

type OfEvents = ExpressionBuilder<Tables, 'threat_events'>;

function meets(eb: OfEvents, $: Slots<Conditions>) {
  const clauses = Object.entries($).flatMap(([name, slot]) =>
    name.startsWith('clause') ? [slot as Expression<string>] : [],
  );
  return eb.and(
    given([
      $.verification && eb('verification', '=', $.verification),
      $.min_credibility && eb(eb.ref('credibility').$castTo<Credibility | number>(), '<=', $.min_credibility),
      $.event_class && eb('event_class', '=', $.event_class),
      $.event_type && eb('event_type', '=', $.event_type),
      $.source_count && eb('source_count', '=', $.source_count),
      $.occurred_after && eb('first_reported_at', '>=', $.occurred_after),
      $.occurred_before && eb('first_reported_at', '<', $.occurred_before),
      $.last_reported_after && eb('last_reported_at', '>=', $.last_reported_after),
      $.last_reported_before && eb('last_reported_at', '<', $.last_reported_before),
      // A subquery for a value, unlike `exists`, is never turned into a join, whose planning grows with each clause.
      ...clauses.map((terms) =>
        eb(
          eb
            .selectFrom('search_terms as filed')
            .select('filed.term')
            .where('filed.term', 'in', terms)
            .whereRef('filed.opened_at', '=', 'threat_events.opened_at')
            .whereRef('filed.threat_event_id', '=', 'threat_events.id')
            .limit(eb.lit(1)),
          'is not',
          null,
        ),
      ),
    ]),
  );
}

const isListed = (eb: OfEvents, $: Slots<Conditions>) =>
  eb.and([
    meets(eb, $),
    $.verification ? eb('retracted', '=', false) : eb('verification', 'not in', ['rejected', 'merged']),
  ]);

const newest = listing(
  (db: Builder, $: Slots<Conditions>) =>
    db
      .selectFrom('threat_events')
      .selectAll()
      .where((eb) => isListed(eb, $)),
  { table: 'threat_events', by: ['opened_at', 'id'], direction: 'desc' },
);

/** A term's rows lie in the order of the list, so a page costs the same whether it is rare or common. */
const newestUnder = listing(
  (db: Builder, $: Slots<Conditions & { term: string }>) =>
    db
      .selectFrom('threat_events')
      .where((eb) => isListed(eb, $))
      .innerJoin('search_terms', 'search_terms.threat_event_id', 'threat_events.id')
      .selectAll('threat_events')
      .select('threat_event_id')
      .where('search_terms.term', '=', $.term),
  { table: 'search_terms', by: ['opened_at', 'threat_event_id'], direction: 'desc' },
);

/** Counting stops here. Past it, any clause is as good as another to start from. */
const COMMON = 2000;

const frequency = (db: Builder, $: Slots<{ terms: Clause }>) =>
  db
    .selectFrom(
      db
        .selectFrom('search_terms')
        .select('term')
        .where('term', 'in', $.terms)
        .limit((eb) => eb.lit(COMMON))
        .as('some'),
    )
    .select(({ fn }) => fn.countAll<number>().as('count'));

async function rarestFirst(view: View, clauses: Clause[]): Promise<Clause[]> {
  if (clauses.length < 2) return clauses;
  const counted = [];
  for (const terms of clauses) counted.push({ terms, count: (await view.first(frequency, { terms }))?.count ?? 0 });
  return counted.sort((a, b) => a.count - b.count).map(({ terms }) => terms);
}

/** Reads the rows of the rarest clause, and looks each of them up under the others. */
export const newestThreatEvents: Listing<Filters, Row> = {
  positionOf: newest.positionOf,
  async read(view, filters, slice) {
    const [rarest, ...others] = await rarestFirst(view, await clausesOf(view, filters));
    const conditions = conditionsOf(filters, others);
    if (!rarest) return newest.read(view, conditions, slice);
    const rows: Row[] = [];
    for (const term of rarest) rows.push(...(await newestUnder.read(view, { ...conditions, term }, slice)));
    return uniqueBy(rows, ({ id }) => id)
      .sort((a, b) => (a.opened_at - b.opened_at || (a.id < b.id ? -1 : 1)) * (slice.backwards ? 1 : -1))
      .slice(0, slice.limit);
  },
};

const changed = listing(
  (db: Builder, $: Slots<Conditions & { since: Micros; watermark: Micros }>) =>
    db
      .selectFrom('threat_events')
      .selectAll()
      .where('updated_at', '>=', $.since)
      .where('updated_at', '<', $.watermark)
      // What was rejected, merged or erased may no longer pass the filters, and must still reach a client that has it.
      .where((eb) => eb.or([eb('verification', 'in', ['rejected', 'merged']), meets(eb, $)])),
  { table: 'threat_events', by: ['updated_at'], direction: 'asc' },
);

export const changedThreatEvents: Listing<Filters & Sync, Row> = {
  positionOf: changed.positionOf,
  async read(view, { updated_since: since = 0, watermark, ...filters }, slice) {
    return changed.read(view, { ...conditionsOf(filters, await clausesOf(view, filters)), since, watermark }, slice);
  },
};
