import { unique } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Move, Report } from '../../schema/intelligence.ts';
import type { Source } from './describe.ts';
import { ownSourcesOf, sourcesOf } from './queries.ts';
import { refreshThreatEvents } from './refresh.ts';
import { decide, followMerges, mergedInto, successorOf } from './standing.ts';

export const ownSources = (change: Change, id: string) => change.all(ownSourcesOf, { ids: [id] });

/** The report as it leaves each of these occurrences in turn. */
const leaving = (report: Source, from: string[], by: Move['by'], reasons = report.match_reasons): Source => ({
  ...report,
  match_reasons: reasons,
  moves: [...report.moves, ...from.map((id, at) => ({ from: id, by, reasons: at ? reasons : report.match_reasons }))],
});

/** The report as it was before the move at this place. */
const before = (report: Source, at: number): Source => ({
  ...report,
  match_reasons: report.moves[at]?.reasons ?? report.match_reasons,
  moves: report.moves.slice(0, at),
});

const moveReports = (change: Change, reports: Source[], to: string) =>
  change.put(
    'reports',
    reports.map((report) => ({ ...report, threat_event_id: to, updated_at: change.stamp() })),
  );

/**
 * Moves the reports that `pick` gives from one occurrence to another. Where that one is shared, each account that
 * overlays it does the same with its own, and its view of both is derived anew, since it may hold overlays of the
 * shared reports.
 */
async function regroup(change: Change, from: string, to: string, pick: (own: Source[]) => Source[]): Promise<void> {
  const move = async (own: Change) => moveReports(own, pick(await ownSources(own, from)), to);
  await move(change);
  await change.eachOverlay('threat_events', [from], move);
  await refreshThreatEvents(change, [from, to], { from, to });
}

/** The owner of `from` merges it into an occurrence that it can see. `reasons` become those of every report moved. */
export async function mergeThreatEvents(change: Change, from: string, into: string, reasons: string[]): Promise<void> {
  await decide(change, from, { merged_into: into });
  await regroup(change, from, into, (own) => own.map((report) => leaving(report, [from], 'merge', reasons)));
}

/** Those of the reports that came by a merge of this occurrence and were not split off since, as they were in it. */
export const mergedFrom = (id: string, reports: Source[]) =>
  reports.flatMap((report) => {
    const at = report.moves.findLastIndex(({ from, by }) => from === id || by === 'split');
    return report.moves[at]?.by === 'merge' ? before(report, at) : [];
  });

/** Gives a merged occurrence back the reports that it had, from wherever later merges have taken them. */
export async function unmergeThreatEvent(change: Change, id: string): Promise<void> {
  const holder = await successorOf(change, id);
  await decide(change, id, { merged_into: null });
  await regroup(change, holder, id, (own) => mergedFrom(id, own));
  if (change.owner !== SHARED) await eraseEmptiedParts(change, [holder]);
}

/** Opens a new occurrence with some of the owner's reports. Other owners' reports stay where they are. */
export const splitThreatEvent = (change: Change, from: string, into: string, reportIds: string[], reasons: string[]) =>
  regroup(change, from, into, (own) =>
    own.filter(({ id }) => reportIds.includes(id)).map((report) => leaving(report, [from], 'split', reasons)),
  );

/** Puts a part that was split off back, with whatever has joined it since, and on through the merges of the whole. */
export async function unsplitThreatEvent(change: Change, part: string, whole: string): Promise<void> {
  const { through, successor } = await followMerges(change, whole);
  await decide(change, part, { merged_into: whole });
  await regroup(change, part, successor, (own) =>
    own.map((report) => {
      const back = report.moves.at(-1)?.by === 'split' ? before(report, report.moves.length - 1) : undefined;
      return leaving(back ?? leaving(report, [part], 'merge'), through, 'merge');
    }),
  );
}

/** Everything that the owner sees as merged into these occurrences, directly or not. */
async function partsOf(change: Change, ids: string[]): Promise<{ owner: number; threat_event_id: string }[]> {
  const parts = await change.all(mergedInto, { ids });
  const next = parts.map(({ threat_event_id }) => threat_event_id);
  return parts.length > 0 ? [...parts, ...(await partsOf(change, next))] : [];
}

/** Erases those of an account's merged occurrences that no longer stand for any report in these. */
async function eraseEmptiedParts(change: Change, holders: string[]): Promise<void> {
  const parts = (await partsOf(change, holders)).filter(({ owner }) => owner === change.owner);
  if (parts.length === 0) return;
  const kept = await change.all(sourcesOf, { ids: holders });
  const emptied = parts.map((part) => part.threat_event_id).filter((id) => mergedFrom(id, kept).length === 0);
  for (const id of emptied) await decide(change, id, { merged_into: null });
  await refreshThreatEvents(change, emptied);
}

/** Takes what an erased report gave to its occurrence, and to those that it had been in. */
export async function withdrawFromThreatEvents(change: Change, { threat_event_id, moves }: Report): Promise<void> {
  if (!threat_event_id) return;
  const holders = [threat_event_id];
  for (const { from } of moves) holders.push(await successorOf(change, from));
  await refreshThreatEvents(change, [threat_event_id]);
  await eraseEmptiedParts(change, unique(holders));
}
