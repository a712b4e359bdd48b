import { sql } from 'kysely';
import { chunks, unique, uniqueBy } from '../../platform/collections.ts';
import type { View } from '../../platform/store/handles.ts';
import { listing } from '../../platform/store/listing.ts';
import { type Builder, type Query, type Slots, VIEWER } from '../../platform/store/query.ts';
import { SHARED } from '../../platform/store/schema.ts';
import { inOrder, type Place, placesOf, type Reach, type Stretch, stretchOf } from '../../platform/store/word-index.ts';
import { REPORT_WORDS } from '../../schema/search.ts';
import type { Placeholders } from './to-sql.ts';

/** Gives, from an index and in the order of the list, places among which are all of a query's matches. */
export type Driver = (view: View, reach: Reach) => Promise<Stretch>;

/** Stretches from one start as one, which goes as far as the shortest. */
function joined(stretches: Stretch[], { backwards }: Reach): Stretch {
  const order = inOrder(backwards);
  const [edge] = stretches.flatMap((stretch) => (stretch.edge ? [stretch.edge] : [])).sort(order);
  const places = stretches.flatMap((stretch) => stretch.places).filter((place) => !edge || order(place, edge) <= 0);
  return { places: uniqueBy(places, ([, id]) => id).sort(order), edge };
}

export const union =
  (drivers: Driver[]): Driver =>
  async (view, reach) => {
    const stretches: Stretch[] = [];
    for (const drive of drivers) stretches.push(await drive(view, reach));
    return joined(stretches, reach);
  };

/** Tries each, and keeps to the one whose first stretch goes farthest, since that has the fewest rows. */
export function rarest(drivers: Driver[]): Driver {
  let chosen: Driver | undefined;
  return async (view, reach) => {
    if (chosen) return chosen(view, reach);
    let best: Stretch = { places: [] };
    for (const drive of drivers) {
      const stretch = await drive(view, reach);
      if (!stretch.edge) return stretch;
      if (!best.edge || inOrder(reach.backwards)(stretch.edge, best.edge) > 0) [best, chosen] = [stretch, drive];
    }
    return best;
  };
}

export const farther =
  (drive: Driver): Driver =>
  (view, reach) =>
    drive(view, { ...reach, limit: Math.min(2048, 8 * reach.limit) });

export const saying =
  (wording: string[][]): Driver =>
  async (view, reach) =>
    joined(await view.findWords(REPORT_WORDS, wording, reach), reach);

const TERMS_AT_ONCE = 16;

type Found = { time: number; id: string };

/** The rows of one owner under one term lie in the order of the list, so each such run is read apart, to the limit. */
const placesUnder =
  (count: number, { backwards, limit }: Reach): Query<object, Found> =>
  (db, slots) => {
    const $ = slots as Placeholders;
    const direction = sql.raw(backwards ? 'asc' : 'desc');
    const first = sql`order by time ${direction}, id ${direction} limit ${sql.lit(limit)}`;
    const runs = [sql.lit(SHARED), VIEWER].flatMap((owner) =>
      Array.from({ length: count }, (_, at) =>
        db
          .selectFrom('search_terms')
          .select(['opened_at as time', 'threat_event_id as id'])
          .where(sql<boolean>`owner = ${owner} and term = ${$[at]}`)
          .where(sql<boolean>`(opened_at, threat_event_id) ${sql.raw(backwards ? '>' : '<')} (${$.time}, ${$.id})`)
          .modifyEnd(first),
      ),
    );
    const merged = sql<Found>`${sql.join(
      runs.map((run) => sql`select * from ${run} as run`),
      sql` union all `,
    )} ${first}`;
    return { compile: () => merged.compile(db as never) };
  };

const termQueries = new Map<string, Query<object, Found>>();

export const filedUnder = (terms: string[]): Driver =>
  union(
    Array.from(chunks(terms, TERMS_AT_ONCE), (some) => async (view, reach) => {
      const { after, backwards, limit } = reach;
      const query = termQueries.getOrInsertComputed(`${some.length} ${backwards} ${limit}`, () =>
        placesUnder(some.length, reach),
      );
      return stretchOf(placesOf(await view.all(query, { ...some, time: after[0], id: after[1] })), limit);
    }),
  );

const filedAt = (db: Builder, $: Slots<{ terms: string[]; times: number[] }>) =>
  db
    .selectFrom('search_terms')
    .select('threat_event_id')
    .where('term', 'in', $.terms)
    .where('opened_at', 'in', $.times);

const FEW_PLACES = 64;
const FEW_TERMS = 4;

/** Drops the places that lack a required term. These look-ups lie close together, so they cost far less than a test. */
export const narrowed =
  (drive: Driver, required: string[][]): Driver =>
  async (view, reach) => {
    let { places, edge } = await drive(view, reach);
    for (const terms of required) {
      if (places.length <= FEW_PLACES || terms.length > FEW_TERMS) continue;
      const filed = await view.all(filedAt, { terms, times: unique(places.map(([time]) => time)) });
      const ids = new Set(filed.map(({ threat_event_id }) => threat_event_id));
      places = places.filter(([, id]) => ids.has(id));
    }
    return { places, edge };
  };

const listed = listing(
  (db: Builder, $: Slots<{ verification: string | undefined }>) =>
    db
      .selectFrom('threat_events')
      .select(['opened_at', 'id'])
      .$if($.verification !== undefined, (query) => query.where(sql<boolean>`verification = ${$.verification}`)),
  { table: 'threat_events', by: ['opened_at', 'id'], direction: 'desc' },
);

/** The list itself, or that of one state. */
export const everyOccurrence =
  (verification?: string): Driver =>
  async (view, reach) =>
    stretchOf(
      (await listed.read(view, { verification }, reach)).map(({ opened_at, id }): Place => [opened_at, id]),
      reach.limit,
    );
