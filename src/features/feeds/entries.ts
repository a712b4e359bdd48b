import { type IocKind, identityOf, type Observable } from '../../analysis/indicators/types.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { orderedId } from '../../platform/ids.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Feed, FeedCandidate, FeedEntry } from '../../schema/feeds.ts';
import { type Finding, isForAudience } from './candidates.ts';
import { lineOf } from './lines.ts';
import { liveEntriesOf, type OfFeed, reservesOf } from './queries.ts';

const SHOWN = ['verdict', 'confidence', 'tlp', 'first_seen', 'last_seen', 'valid_until'] as const;

/** Writes to one feed's entries, and keeps the feed's own figures in step with them. */
export function createPublisher(change: Change, feed: Feed) {
  function stamped(entry: FeedCandidate) {
    feed.changed_at = change.stamp();
    feed.has_held_red ||= entry.tlp === 'TLP:RED';
    return feed.changed_at;
  }
  return {
    add(candidates: FeedCandidate[]) {
      feed.entry_count += candidates.length;
      const entries = candidates.map((candidate) => {
        const stamp = stamped(candidate);
        return { id: orderedId(stamp), retracted: false, created_at: stamp, updated_at: stamp, ...candidate };
      });
      return change.insert('feed_entries', entries);
    },
    /** An entry gets a new version only when something that it shows has changed. */
    revise(pairs: [FeedEntry, FeedCandidate][]) {
      const revised = pairs.flatMap(([entry, candidate]) => {
        if (SHOWN.some((field) => entry[field] !== candidate[field]))
          return { ...entry, ...candidate, updated_at: stamped(candidate) };
        return entry.review_at === candidate.review_at ? [] : { ...entry, ...candidate };
      });
      return change.put('feed_entries', revised);
    },
    retract(entries: FeedEntry[]) {
      feed.entry_count -= entries.length;
      return change.put(
        'feed_entries',
        entries.map((entry) => ({ ...entry, retracted: true, review_at: null, updated_at: stamped(entry) })),
      );
    },
  };
}

const liveByLine = (db: Builder, $: Slots<OfFeed & { lines: string[] }>) =>
  liveEntriesOf(db, $).selectAll().where('line', 'in', $.lines);

const anyReserve = (db: Builder, $: Slots<OfFeed>) => reservesOf(db, $).select('kind').limit(1);

const deleteReserves = (db: Builder, $: Slots<OfFeed & { kind: IocKind; values: string[] }>) =>
  db
    .deleteFrom('feed_reserves')
    .where('feed_id', '=', $.feedId)
    .where('kind', '=', $.kind)
    .where('value', 'in', $.values);

export async function dropReserves(change: Change, feed: Pick<Feed, 'id'>, values: Observable[]): Promise<void> {
  for (const [kind, ofKind] of groupBy(values, ({ kind }) => kind))
    await change.run(deleteReserves, { feedId: feed.id, kind, values: ofKind.map(({ value }) => value) });
}

const RESERVES_AT_ONCE = 1000;

const someReserves = (db: Builder, $: Slots<OfFeed>) =>
  reservesOf(db, $).select(['kind', 'value']).limit(RESERVES_AT_ONCE);

/** Says whether there may be more. */
export async function dropSomeReserves(change: Change, feedId: string): Promise<boolean> {
  const reserves = await change.all(someReserves, { feedId });
  await dropReserves(change, { id: feedId }, reserves);
  return reserves.length === RESERVES_AT_ONCE;
}

/**
 * Under a cap, a newcomer waits in reserve until all that it competes with are known. So does an audience's private
 * value, which then joins by its rank, and not in an order that another customer's report has had a part in.
 */
export async function applyFindings(change: Change, feed: Feed, findings: Finding[]): Promise<void> {
  const lines = feed.entry_count > 0 ? unique(findings.map(lineOf)) : [];
  const live = await change.all(liveByLine, { feedId: feed.id, lines });
  const entries = new Map(live.map((entry) => [identityOf(entry), entry]));
  const staying: [FeedEntry, FeedCandidate][] = [];
  const leaving: FeedEntry[] = [];
  const newcomers: FeedCandidate[] = [];
  const unwanted: Observable[] = [];
  for (const finding of findings) {
    const { candidate } = finding;
    const entry = entries.get(identityOf(finding));
    if (entry && candidate) staying.push([entry, candidate]);
    else if (entry) leaving.push(entry);
    else if (candidate) newcomers.push(candidate);
    else unwanted.push(finding);
  }

  const publisher = createPublisher(change, feed);
  await publisher.retract(leaving);
  await publisher.revise(staying);
  const waits = (candidate: FeedCandidate) => feed.max_entries !== null || isForAudience(feed, candidate);
  const joining = newcomers.filter((candidate) => !waits(candidate));
  if (await change.first(anyReserve, { feedId: feed.id })) await dropReserves(change, feed, [...unwanted, ...joining]);
  await change.put('feed_reserves', newcomers.filter(waits));
  await publisher.add(joining);
}
