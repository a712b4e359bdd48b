import { groupBy } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { describeErased, describeThreatEvent } from './describe.ts';
import { fileUnderFacets } from './facets.ts';
import { sourcesOf } from './queries.ts';

const current = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('threat_events').select(['id', 'opened_at', 'created_at', 'merged_into']).where('id', 'in', $.ids);

/**
 * Derives occurrences anew from the reports that the owner can see, and opens those that do not exist yet.
 * For a shared occurrence an account writes an overlay, which stays once made: were it removed, the account's row
 * would go back to an older stamp and a sync would miss the change.
 */
export async function refreshThreatEvents(change: Change, ids: string[]): Promise<void> {
  const known = new Map((await change.all(current, { ids })).map((event) => [event.id, event]));
  const sources = groupBy(await change.all(sourcesOf, { ids }), (report) => report.threat_event_id);
  const events = ids.map((id) => {
    const stamp = change.stamp();
    const reports = sources.get(id);
    const opener = reports?.reduce((a, b) => (a.created_at < b.created_at ? a : b));
    const fixed = known.get(id) ?? {
      id,
      opened_at: opener?.published_at ?? stamp,
      created_at: stamp,
      merged_into: null,
    };
    const description = reports ? describeThreatEvent(reports) : describeErased(fixed.created_at);
    return { ...fixed, ...description, retracted: !reports, updated_at: stamp };
  });
  await change.put('threat_events', events);
  await fileUnderFacets(change, events);
  await change.eachOverlay('threat_events', [...known.keys()], refreshThreatEvents);
}
