import type { Change } from '../../platform/store/handles.ts';
import type { Source } from './describe.ts';
import { sourcesOf } from './queries.ts';
import { refreshThreatEvents } from './refresh.ts';
import { decide, ownStanding, successorOf } from './standing.ts';

export const ownSources = async (change: Change, id: string) =>
  (await change.all(sourcesOf, { ids: [id] })).filter(({ owner }) => owner === change.owner);

const moveReports = (change: Change, reports: Source[], from: string, to: string, reasons: string[]) =>
  change.put(
    'reports',
    reports.map((report) => ({
      ...report,
      threat_event_id: to,
      match_reasons: reasons,
      moves: [...report.moves, { from, reasons: report.match_reasons }],
      updated_at: change.stamp(),
    })),
  );

/**
 * Moves the owner's reports from one occurrence to another. Where they are shared, each account that overlays the
 * first follows with its own step, and its view of both is derived anew, since it may hold overlays of the reports.
 */
async function regroup(
  change: Change,
  from: string,
  to: string,
  move: (change: Change) => Promise<void>,
  follow = move,
): Promise<void> {
  await move(change);
  await change.eachOverlay('threat_events', [from], follow);
  await refreshThreatEvents(change, [from, to]);
  await change.eachOverlay('threat_events', [from], (own) => refreshThreatEvents(own, [to]));
}

/** The owner of `from` merges it into an occurrence that it can see. `reasons` become those of every report moved. */
export async function mergeThreatEvents(change: Change, from: string, into: string, reasons: string[]): Promise<void> {
  await decide(change, from, { merged_into: into });
  await regroup(change, from, into, async (own) => {
    await moveReports(own, await ownSources(own, from), from, into, reasons);
    // An account's judgement was of the occurrence, so it follows a merge that the account had no say in.
    const { judgement } = await ownStanding(own, from);
    if (own !== change && judgement && !(await ownStanding(own, into)).judgement)
      await decide(own, into, { judgement });
  });
}

/** Gives a merged occurrence back the reports that it had, from wherever later merges have taken them. */
export async function unmergeThreatEvent(change: Change, id: string): Promise<void> {
  const holder = await successorOf(change, id);
  await decide(change, id, { merged_into: null });
  await regroup(change, holder, id, async (own) => {
    const returning = (await ownSources(own, holder)).flatMap((report) => {
      const at = report.moves.findLastIndex(({ from }) => from === id);
      const move = report.moves[at];
      if (!move) return [];
      return {
        ...report,
        threat_event_id: id,
        match_reasons: move.reasons,
        moves: report.moves.slice(0, at),
        updated_at: own.stamp(),
      };
    });
    await own.put('reports', returning);
  });
}

/** Opens a new occurrence with some of the owner's reports. Accounts' reports stay where they are. */
export const splitThreatEvent = (change: Change, from: string, into: string, reports: Source[], reasons: string[]) =>
  regroup(
    change,
    from,
    into,
    (own) => moveReports(own, reports, from, into, reasons),
    async () => {},
  );
