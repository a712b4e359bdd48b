import type { Change } from '../../platform/store/handles.ts';
import type { Report } from '../../schema/intelligence.ts';
import { withdrawSightings } from '../iocs/sightings.ts';
import { unlinkEntities } from '../library/report-links.ts';
import { unfileReport } from '../threat-events/match-index.ts';
import { withdrawFromThreatEvents } from '../threat-events/regroup.ts';
import { BLANK } from './intake.ts';

/** Erases a report and all that was derived from it, but for the empty rows that tell a sync. */
export async function eraseReport(change: Change, report: Report): Promise<void> {
  for (const table of ['pending_reports', 'report_texts', 'ignored_values'] as const) {
    await change.run((db) => db.deleteFrom(table).where('report_id', '=', report.id));
  }
  await unfileReport(change, report.id);
  await withdrawSightings(change, report.id);
  if (report.findings) await unlinkEntities(change, report, report.findings);
  await change.put('reports', [
    { ...report, ...BLANK, retracted: true, published_at: report.created_at, updated_at: change.stamp() },
  ]);
  await withdrawFromThreatEvents(change, report);
}
