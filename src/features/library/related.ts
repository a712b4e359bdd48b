import { setImmediate } from 'node:timers/promises';
import { chunks, unique } from '../../platform/collections.ts';
import type { View } from '../../platform/store/handles.ts';
import { type Listing, listing, type RowOf } from '../../platform/store/listing.ts';
import { type Builder, type Slots, unindexed } from '../../platform/store/query.ts';
import type { EntryType } from '../../schema/library.ts';

type Ids = { ids: string[] };

const used = (db: Builder, $: Slots<Ids>) =>
  db.selectFrom('entity_links').select('to_id as id').where('from_id', 'in', $.ids);

const using = (db: Builder, $: Slots<Ids>) =>
  db.selectFrom('entity_links').select('from_id as id').where('to_id', 'in', $.ids);

const occurrencesOf = (db: Builder, $: Slots<Ids>) =>
  db.selectFrom('facets').select('threat_event_id as id').where('facet_id', 'in', $.ids);

const namedIn = (db: Builder, $: Slots<Ids>) =>
  db
    .selectFrom('facets')
    .select('facet_id as id')
    .distinct()
    .where(
      'threat_event_id',
      'in',
      db
        .selectFrom('threat_events')
        .select('id')
        .where('id', 'in', $.ids)
        // A round-up names many things that have nothing to do with each other.
        .where((eb) => unindexed(eb('event_type', '<>', 'round-up').and('verification', '<>', 'rejected'))),
    );

const OCCURRENCES_AT_ONCE = 250;

const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);

async function reportedWith(view: View, ids: string[]): Promise<Set<string>> {
  const beside = new Set<string>();
  const occurrences = unique(idsOf(await view.all(occurrencesOf, { ids })));
  for (const some of chunks(occurrences, OCCURRENCES_AT_ONCE)) {
    for (const { id } of await view.all(namedIn, { ids: some })) beside.add(id);
    if (some.length === OCCURRENCES_AT_ONCE) await setImmediate();
  }
  return beside;
}

type Relating = Ids & { types: EntryType[] };

const byName = listing(
  (db: Builder, $: Slots<Relating>) =>
    db
      .selectFrom('entities')
      .select(['id', 'type', 'name', 'external_id', 'facts', 'sort_key'])
      .where('id', 'in', $.ids)
      .where((eb) => unindexed(eb('type', 'in', $.types))),
  { table: 'entities', by: ['sort_key', 'id'], direction: 'asc' },
);

type Related = RowOf<typeof byName> & Record<'is_used' | 'is_user' | 'is_beside', boolean>;

/** What the catalogues link with these entries, and what has been reported in the same occurrences. */
export const relatedEntries: Listing<Relating, Related> = {
  positionOf: byName.positionOf,
  async read(view, { ids, types }, slice) {
    const isUsed = new Set(idsOf(await view.all(used, { ids })));
    const isUser = new Set(idsOf(await view.all(using, { ids })));
    const isBeside = await reportedWith(view, ids);
    const others = isUsed.union(isUser).union(isBeside).difference(new Set(ids));
    return (await byName.read(view, { ids: [...others], types }, slice)).map((row) => ({
      ...row,
      is_used: isUsed.has(row.id),
      is_user: isUser.has(row.id),
      is_beside: isBeside.has(row.id),
    }));
  },
};
