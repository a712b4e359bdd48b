import { anyOf, partsOf, type Query } from '../../analysis/search/query.ts';
import type { View } from '../../platform/store/handles.ts';
import { inPieces, type Listing, listing, type Slice } from '../../platform/store/listing.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Tables } from '../../platform/store/schema.ts';
import { gathering, isNarrowed, led, type Narrowing, type Sync, walking } from '../../platform/store/stamped.ts';
import { justBefore, type Place } from '../../platform/store/word-index.ts';
import { END_OF_TIME } from '../../platform/time.ts';
import { everyOccurrence } from '../search/candidates.ts';
import { withinDates } from '../search/dates.ts';
import { driverOf } from '../search/plan.ts';
import { type Candidates, sift } from '../search/sift.ts';

type Row = Tables['threat_events'];

const UNLISTED = ['rejected', 'merged'] as const;
const IS_UNLISTED = anyOf(UNLISTED.map((value) => ({ column: 'verification', is: '=', value })));

const newest = listing(
  (db: Builder) => db.selectFrom('threat_events').selectAll().where('verification', 'not in', UNLISTED),
  { table: 'threat_events', by: ['opened_at', 'id'], direction: 'desc', inStep: true },
);

/** Places from the indexes, in the order of the list, among which are all of a query's matches. */
function candidatesOf(
  view: View,
  query: Query,
  { after: cursor, backwards = false }: Omit<Slice, 'limit'> = {},
): Candidates {
  const drive = withinDates(driverOf(query) ?? everyOccurrence(), query);
  let after: Place | undefined = (cursor as Place) ?? justBefore(backwards ? -END_OF_TIME : END_OF_TIME, backwards);
  return async (limit) => {
    if (!after) return null;
    const { places, edge } = await drive(view, { after, backwards, limit });
    after = edge;
    return places.map(([, id]) => id);
  };
}

/** What meets a query, newest first. Rejected and merged occurrences are left out unless it asks for a state. */
export const newestThreatEvents: Listing<Query, Row> = {
  positionOf: newest.positionOf,
  read(view, query, slice) {
    const parts = partsOf(query);
    if (parts.length === 0) return newest.read(view, {}, slice);
    const asksForState = parts.some((part) => 'column' in part && part.column === 'verification');
    const isListed = (row: Row) =>
      asksForState ? !row.retracted : !UNLISTED.some((state) => state === row.verification);
    return sift(view, query, candidatesOf(view, query, slice), isListed, slice.limit);
  },
};

type Changes = Sync & { query: Query };

const changedIn = (db: Builder, $: Slots<Narrowing>) =>
  db.selectFrom('threat_events').where(isNarrowed('updated_at', $));

const BY_CHANGE = {
  table: 'threat_events' as const,
  by: ['updated_at' as const],
  direction: 'asc' as const,
  inStep: true,
};
const changed = listing((db: Builder, $: Slots<Narrowing>) => changedIn(db, $).selectAll(), BY_CHANGE);
const changedIds = listing(
  (db: Builder, $: Slots<Narrowing>) => changedIn(db, $).select(['id', 'updated_at']),
  BY_CHANGE,
);

const changedAndMet: Listing<Changes & Narrowing, Row> = {
  positionOf: changed.positionOf,
  read(view, { query, ...narrowing }, slice) {
    if (partsOf(query).length === 0) return changed.read(view, narrowing, slice);
    const pieces = inPieces(view, changedIds, narrowing, slice);
    const next: Candidates = async (count) => (await pieces(count))?.map(({ id }) => id) ?? null;
    const isUnmoved = (row: Row) => row.updated_at <= (narrowing.to ?? END_OF_TIME);
    // What was rejected, merged or erased may no longer pass the filters, and must still reach a client that has it.
    return sift(view, anyOf([IS_UNLISTED, query]), next, isUnmoved, slice.limit);
  },
};

const stamps = (db: Builder) => db.selectFrom('threat_events').select(['opened_at', 'id', 'updated_at']);
const stampsOf = (db: Builder, $: Slots<{ ids: string[] }>) => stamps(db).where('id', 'in', $.ids);
const stampsInState = listing(
  (db: Builder, $: Slots<{ state: Row['verification'] }>) => stamps(db).where('verification', '=', $.state),
  { table: 'threat_events', by: ['opened_at', 'id'], direction: 'desc', inStep: true },
);

const walk = walking('updated_at', 'threat_events');

export const changedThreatEvents = led<Changes, Row>(changedAndMet, 'asc', (view, { query }) => {
  const parts = partsOf(query);
  if (parts.length === 0) return [];
  // No index tells what an exclusion leaves.
  if (parts.every((part) => 'not' in part) && !driverOf(query)) return [walk(view)];
  const next = candidatesOf(view, query);
  async function matches(count: number) {
    const ids = await next(count);
    return ids && view.all(stampsOf, { ids });
  }
  // A test costs more than a look-up, so a walk passes over fewer rows here.
  return [walk(view, 3), gathering(matches, ...UNLISTED.map((state) => inPieces(view, stampsInState, { state })))];
});
