import { groupBy, unique } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Micros } from '../../platform/time.ts';
import type { Facet, FiledTerms, SearchTerm } from '../../schema/intelligence.ts';
import { leadsOf } from '../search/leads.ts';
import type { Derived } from './telling.ts';
import { termsOf } from './terms.ts';

const facetsOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('facets').select(['owner', 'facet_id', 'threat_event_id']).where('threat_event_id', 'in', $.ids);

const deleteFacets = (db: Builder, $: Slots<{ id: string; facetIds: string[] }>) =>
  db.deleteFrom('facets').where('threat_event_id', '=', $.id).where('facet_id', 'in', $.facetIds);

/** Files occurrences under what they are about. An account is given no row that the shared ones already give it. */
export async function fileUnderFacets(change: Change, derived: Derived[]): Promise<void> {
  const filed = groupBy(
    await change.all(facetsOf, { ids: derived.map(({ event }) => event.id) }),
    (facet) => facet.threat_event_id,
  );
  const added: Facet[] = [];
  for (const { event, telling } of derived) {
    const { id, opened_at } = event;
    const wanted = new Set(telling.entityIds());
    const rows = filed.get(id) ?? [];
    for (const { owner, facet_id } of rows) if (owner !== change.owner) wanted.delete(facet_id);
    const stale = rows.filter(({ owner, facet_id }) => owner === change.owner && !wanted.delete(facet_id));
    if (stale.length > 0) await change.run(deleteFacets, { id, facetIds: stale.map(({ facet_id }) => facet_id) });
    for (const facet_id of wanted) added.push({ facet_id, opened_at, threat_event_id: id });
  }
  await change.insert('facets', added);
}

const filedFor = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('filed_terms').selectAll().where('threat_event_id', 'in', $.ids);

const deleteTerms = (db: Builder, $: Slots<{ id: string; openedAt: Micros; terms: string[] }>) =>
  db
    .deleteFrom('search_terms')
    .where('term', 'in', $.terms)
    .where('opened_at', '=', $.openedAt)
    .where('threat_event_id', '=', $.id);

/** Files occurrences for filters and search. An account is given no row that the shared ones already give it. */
export async function fileUnderTerms(change: Change, derived: Derived[]) {
  const filed = groupBy(
    await change.all(filedFor, { ids: derived.map(({ event }) => event.id) }),
    (row) => row.threat_event_id,
  );
  const added: SearchTerm[] = [];
  const lists: FiledTerms[] = [];
  for (const { event, telling } of derived) {
    const { id, opened_at } = event;
    const held = (isOwn: boolean) =>
      new Set(filed.get(id)?.find(({ owner }) => (owner === change.owner) === isOwn)?.terms);
    const [own, shared] = [held(true), held(false)];
    const wanted = [...termsOf(event, telling.terms()), ...leadsOf(event), ...telling.keys()];
    const terms = unique(wanted.filter((term) => !shared.has(term)));
    const fresh = terms.filter((term) => !own.delete(term));
    if (own.size > 0) await change.run(deleteTerms, { id, openedAt: opened_at, terms: [...own] });
    if (own.size > 0 || fresh.length > 0) lists.push({ threat_event_id: id, terms });
    for (const term of fresh) added.push({ term, opened_at, threat_event_id: id });
  }
  await change.insert('search_terms', added);
  await change.put('filed_terms', lists);
}
