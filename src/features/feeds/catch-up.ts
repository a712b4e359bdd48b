import { type ExpressionBuilder, sql } from 'kysely';
import { inTurn } from '../../platform/store/batches.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { type Owner, SHARED, type Tables } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import type { Clock, Micros } from '../../platform/time.ts';
import type { Feed } from '../../schema/feeds.ts';
import { finishAllowances } from '../allowlist/apply.ts';
import { organizationsById } from '../organizations/queries.ts';
import { examine } from './candidates.ts';
import { keepToCap } from './cap.ts';
import { nextChanges, nextToFill } from './changes.ts';
import { applyFindings, dropSomeReserves } from './entries.ts';
import { currentEntries, entriesOf, findFeed, type OfFeed, reservesOf } from './queries.ts';

const BATCH = 1000;

/** Whether a feed has anything to catch up with. It costs a few index look-ups, and no lock. */
export function isBehind(eb: ExpressionBuilder<Tables, 'feeds'>, $: Slots<{ now: Micros }>) {
  const lastChange = (owner: unknown) =>
    eb
      .selectFrom('iocs')
      .select('iocs.updated_at')
      .where(sql<boolean>`iocs.owner = ${owner}`)
      .orderBy('iocs.updated_at', 'desc')
      .limit(sql.lit(1));
  const firstReview = (table: 'feed_entries' | 'feed_reserves') =>
    eb
      .selectFrom(table)
      .select('review_at')
      .whereRef(`${table}.owner`, '=', 'feeds.owner')
      .whereRef('feed_id', '=', 'feeds.id')
      .where('review_at', 'is not', null)
      .orderBy('review_at')
      .limit(sql.lit(1));
  const organization = eb
    .selectFrom('organizations')
    .select('organizations.id')
    .whereRef('organizations.owner', '=', 'feeds.owner')
    .whereRef('organizations.id', '=', 'feeds.organization_id');
  return eb.or([
    eb('unsettled', '=', true),
    eb('synced_to', '<=', lastChange(sql.lit(SHARED))),
    eb('synced_to', '<=', lastChange(sql.ref('feeds.owner'))),
    eb(firstReview('feed_entries'), '<=', $.now),
    eb(firstReview('feed_reserves'), '<=', $.now),
    eb.and([
      eb('organization_id', 'is not', null),
      eb('organization_deleted', '=', false),
      eb.not(eb.exists(organization)),
    ]),
  ]);
}

const dueEntries = (db: Builder, $: Slots<OfFeed & { now: Micros }>) =>
  entriesOf(db, $).select(['kind', 'value']).where('review_at', '<=', $.now).orderBy('review_at').limit(BATCH);

const dueReserves = (db: Builder, $: Slots<OfFeed & { now: Micros }>) =>
  reservesOf(db, $).select(['kind', 'value']).where('review_at', '<=', $.now).orderBy('review_at').limit(BATCH);

/** After this the feed holds each entry to its definition again, and then goes through the IOCs for more. */
export const fromTheStart = (stamp: Micros) => ({ rechecked_to: 0, filled_to: '', synced_to: stamp, unsettled: true });

async function noticeDeletedOrganization(change: Change, feed: Feed): Promise<void> {
  if (!feed.organization_id || feed.organization_deleted) return;
  if (await change.first(organizationsById, { ids: [feed.organization_id] })) return;
  Object.assign(feed, fromTheStart(change.stamp()), { organization_deleted: true });
}

/** Drops the reserves of an earlier definition, and examines its entries. Says whether there may be more. */
async function recheck(change: Change, feed: Feed, now: Micros): Promise<boolean> {
  if (feed.rechecked_to === null) return false;
  if (await dropSomeReserves(change, feed.id)) return true;
  const slice = { after: [feed.rechecked_to], limit: BATCH };
  const entries = await currentEntries.read(change, { feedId: feed.id, addedBy: feed.changed_at }, slice);
  await applyFindings(change, feed, await examine(change, feed, entries, now));
  feed.rechecked_to = entries[BATCH - 1]?.created_at ?? null;
  return feed.rechecked_to !== null;
}

/** Says whether there may be more. */
async function fill(change: Change, feed: Feed, now: Micros): Promise<boolean> {
  if (feed.filled_to === null) return false;
  const { findings, next } = await nextToFill(change, feed, feed.filled_to, now);
  await applyFindings(change, feed, findings);
  feed.filled_to = next;
  return next !== null;
}

/** Says whether there may be more. */
async function followChanges(change: Change, feed: Feed, now: Micros): Promise<boolean> {
  const { findings, next, more } = await nextChanges(change, feed, now);
  await applyFindings(change, feed, findings);
  feed.synced_to = next;
  return more;
}

/** Values expire by the clock, whether or not a worker has come by. Says whether there may be more. */
async function reviewDue(change: Change, feed: Feed, now: Micros): Promise<boolean> {
  const asked = { feedId: feed.id, now };
  const due = [...(await change.all(dueEntries, asked)), ...(await change.all(dueReserves, asked))];
  if (due.length > 0) await applyFindings(change, feed, await examine(change, feed, due, now));
  return due.length >= BATCH;
}

/** One short share of catching up. Gives the feed as it then stands, which is `unsettled` if there may be more. */
export async function advance(change: Change, feedId: string, now: Micros): Promise<Feed | undefined> {
  const feed = await findFeed(change, feedId);
  if (!feed) return undefined;
  await noticeDeletedOrganization(change, feed);
  feed.unsettled =
    (await recheck(change, feed, now)) ||
    (await fill(change, feed, now)) ||
    (await followChanges(change, feed, now)) ||
    (await reviewDue(change, feed, now)) ||
    (await keepToCap(change, feed));
  await change.put('feeds', [feed]);
  return feed;
}

const ifCurrent = (db: Builder, $: Slots<{ owner: Owner; id: string; now: Micros }>) =>
  db
    .selectFrom('feeds')
    .selectAll()
    .where('feeds.owner', '=', $.owner)
    .where('id', '=', $.id)
    .where((eb) => sql<boolean>`(${isBehind(eb, $)}) is not true`);

/** Nothing if the feed has been deleted. */
export async function bringUpToDate(store: Store, clock: Clock, owner: Owner, id: string): Promise<Feed | undefined> {
  // A wide entry of the allow-list is applied by a job, which a poll must not get ahead of.
  await finishAllowances(store, owner);
  const current = await store.unbound.first(ifCurrent, { owner, id, now: clock() });
  if (current) return current;
  for (;;) {
    const feed = await inTurn(store, owner, (change) => advance(change, id, clock()));
    if (!feed?.unsettled) return feed;
  }
}
