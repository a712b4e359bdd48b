import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { ReportOverlay, ThreatEvent } from '../../schema/intelligence.ts';
import { levelOf } from '../relevance/touches.ts';
import type { Source } from './subjects.ts';

const overlaysOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('report_overlays').selectAll().where('id', 'in', $.ids);

/**
 * Passes on to reports what follows from their occurrence: those of a rejected one show none, and those of one that
 * touches the account are more critical. For a shared report an account says so in an overlay.
 */
export async function passOnToReports(change: Change, reports: Source[], events: ThreatEvent[]): Promise<void> {
  const byId = new Map<string | null, ThreatEvent>(events.map((event) => [event.id, event]));
  function wanted({ threat_event_id, criticality }: Source) {
    const event = byId.get(threat_event_id);
    const detached = event?.verification === 'rejected';
    const level = detached ? criticality : levelOf(event?.touches ?? [], criticality);
    return { detached, raised_to: level === criticality ? null : level };
  }
  function differs(seen: ReportOverlay, report: Source): boolean {
    const { detached, raised_to } = wanted(report);
    return seen.detached !== detached || seen.raised_to !== raised_to || seen.updated_at < report.updated_at;
  }

  const own = reports.filter((report) => report.owner === change.owner && differs(report, report));
  // In place, since the accounts' views are derived from these same rows.
  for (const report of own) Object.assign(report, wanted(report), { updated_at: change.stamp() });
  await change.put('reports', own);

  const shared = reports.filter(({ owner }) => owner !== change.owner);
  if (shared.length === 0) return;
  const overlays = new Map(
    (await change.all(overlaysOf, { ids: shared.map(({ id }) => id) })).map((row) => [row.id, row]),
  );
  const stale = shared.filter((report) => differs(overlays.get(report.id) ?? report, report));
  await change.put(
    'report_overlays',
    stale.map((report) => ({ id: report.id, ...wanted(report), updated_at: change.stamp() })),
  );
}
