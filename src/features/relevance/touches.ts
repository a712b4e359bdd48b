import { CRITICALITIES, type Criticality } from '../../analysis/profile/types.ts';
import { keysOfReport, reasonsFor } from '../../analysis/relevance/relevance.ts';
import type { Touch } from '../../analysis/relevance/types.ts';
import { groupBy, higher, unique, uniqueBy } from '../../platform/collections.ts';
import type { Reader } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Owner } from '../../platform/store/schema.ts';
import type { Source } from '../threat-events/subjects.ts';

const watchersOf = (db: Builder, $: Slots<{ keys: string[] }>) =>
  db.selectFrom('watch_keys').selectAll().where('key', 'in', $.keys);

const gravestFirst = (a: Touch, b: Touch) =>
  CRITICALITIES.indexOf(b.level) - CRITICALITIES.indexOf(a.level) ||
  (a.text < b.text ? -1 : Number(a.text > b.text)) ||
  (a.subject_id < b.subject_id ? -1 : 1);

export const levelOf = (touches: Touch[], own: Criticality) =>
  touches.reduce((level, touch) => higher(CRITICALITIES, level, touch.level), own);

/** By account, and then by occurrence. The gravest come first. */
export type Touched = Map<Owner, Map<string, Touch[]>>;

/** What these reports touch, for each account whose rows the reader can see. */
export async function findTouches(reader: Reader, reports: Source[]): Promise<Touched> {
  const found: Touched = new Map();
  if (reports.length === 0) return found;
  const keyed = reports.map((report) => ({ report, keys: keysOfReport(report) }));
  const watchers = groupBy(
    await reader.all(watchersOf, { keys: unique(keyed.flatMap(({ keys }) => keys)) }),
    ({ key }) => key,
  );

  for (const { report, keys } of keyed) {
    const candidates = keys.flatMap((key) => watchers.get(key) ?? []);
    for (const { owner, subject_id, subject } of uniqueBy(candidates, (row) => `${row.owner} ${row.subject_id}`)) {
      const organization_id = subject.organization_id ?? report.organization_id;
      // What was ingested for one organization tells nothing about another.
      if (report.organization_id && report.organization_id !== organization_id) continue;
      for (const reason of reasonsFor(subject, report)) {
        const ofAccount = found.getOrInsertComputed(owner, () => new Map<string, Touch[]>());
        ofAccount
          .getOrInsertComputed(report.threat_event_id ?? '', () => [])
          .push({ ...reason, organization_id, subject_id });
      }
    }
  }
  for (const ofAccount of found.values()) {
    for (const [id, touches] of ofAccount) {
      ofAccount.set(
        id,
        uniqueBy(touches.sort(gravestFirst), (touch) => `${touch.type} ${touch.subject_id} ${touch.organization_id}`),
      );
    }
  }
  return found;
}
