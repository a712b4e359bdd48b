import { groupBy } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Facet, ThreatEvent } from '../../schema/intelligence.ts';
import { entityIdsOf } from '../library/entries.ts';
import { allLinked, type Source } from './subjects.ts';

const facetsOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('facets').select(['owner', 'facet_id', 'threat_event_id']).where('threat_event_id', 'in', $.ids);

const deleteFacets = (db: Builder, $: Slots<{ id: string; facetIds: string[] }>) =>
  db.deleteFrom('facets').where('threat_event_id', '=', $.id).where('facet_id', 'in', $.facetIds);

/** Files occurrences under what they are about. An account is given no row that the shared ones already give it. */
export async function fileUnderFacets(
  change: Change,
  events: ThreatEvent[],
  sources: Map<string | null, Source[]>,
): Promise<void> {
  const filed = groupBy(
    await change.all(facetsOf, { ids: events.map(({ id }) => id) }),
    (facet) => facet.threat_event_id,
  );
  const added: Facet[] = [];
  for (const { id, opened_at } of events) {
    const wanted = new Set(entityIdsOf(allLinked(sources.get(id) ?? [])));
    const rows = filed.get(id) ?? [];
    for (const { owner, facet_id } of rows) if (owner !== change.owner) wanted.delete(facet_id);
    const stale = rows.filter(({ owner, facet_id }) => owner === change.owner && !wanted.delete(facet_id));
    if (stale.length > 0) await change.run(deleteFacets, { id, facetIds: stale.map(({ facet_id }) => facet_id) });
    for (const facet_id of wanted) added.push({ facet_id, opened_at, threat_event_id: id });
  }
  await change.insert('facets', added);
}
