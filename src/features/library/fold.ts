import { nameKey } from '../../analysis/entities/name-key.ts';
import { chunks, groupBy, unique } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import type { Findings, Mention, Reference } from '../../schema/intelligence.ts';
import type { Entity } from '../../schema/library.ts';
import { watchTracked } from '../relevance/watch.ts';
import { refreshThreatEvents } from '../threat-events/refresh.ts';
import { entityId, entriesById, findBearers, meantBy, namesOf, readEntries, saveEntries } from './entries.ts';
import { addLinks, affectedBy, referencesTo, removeLinks } from './report-links.ts';

const ownReportsNaming = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db
    .selectFrom('reports')
    .selectAll()
    .where('owner', '=', VIEWER)
    .where('id', 'in', db.selectFrom('report_entities').select('report_id').where('entity_id', 'in', $.ids))
    .$narrowType<{ findings: Findings }>();

/** Makes the owner's reports, and so their occurrences, refer to these entries in place of the ids they are kept under. */
async function repointReports(change: Change, targets: Map<string, Entity>): Promise<void> {
  const reports = await change.all(ownReportsNaming, { ids: [...targets.keys()] });
  const flaws = await readEntries(
    change,
    unique(reports.flatMap(({ findings }) => findings.vulnerabilities.map(({ id }) => id))),
  );
  for (const report of reports) {
    const { findings } = report;
    const mentioned = (type: Entity['type'], references: (Reference & Mention)[]) =>
      references.map(({ id, name, ...mention }) => {
        const entry = type === 'technique' ? { id: entityId(type, id), external_id: id } : { id, external_id: null };
        return { entry: targets.get(entry.id) ?? { ...entry, type, name }, ...mention };
      });
    const linked = referencesTo([
      ...mentioned('threat-actor', findings.actors),
      ...mentioned('malware', findings.malware),
      ...mentioned('vulnerability', findings.vulnerabilities),
      ...mentioned('technique', findings.techniques),
    ]);
    const affected = affectedBy(findings.vulnerabilities.flatMap(({ id }) => targets.get(id) ?? flaws.get(id) ?? []));
    await removeLinks(change, report, findings);
    await addLinks(change, [{ ...report, findings: linked }]);
    await change.put('reports', [
      { ...report, findings: { ...findings, ...linked, affected }, updated_at: change.stamp() },
    ]);
  }
  const touched = unique(reports.flatMap(({ threat_event_id }) => threat_event_id ?? []));
  for (const ids of chunks(touched, 200)) await refreshThreatEvents(change, ids);
}

const deleteTracking = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.deleteFrom('tracked_entities').where('entity_id', 'in', $.ids).returning('entity_id');

const deleteMemberships = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.deleteFrom('entity_links').where('to_id', 'in', $.ids).returning(['from_id', 'to_id']);

/** Moves what the owner has tracked or put in a cluster over to the real entries. */
async function repointChoices(change: Change, targets: Map<string, Entity>): Promise<void> {
  const ids = [...targets.keys()];
  const moved = (id: string) => targets.get(id)?.id ?? id;
  for (const { entity_id } of await change.all(deleteTracking, { ids })) {
    await change.put('tracked_entities', [{ entity_id: moved(entity_id) }]);
  }
  for (const { from_id, to_id } of await change.all(deleteMemberships, { ids })) {
    await change.put('entity_links', [{ from_id, to_id: moved(to_id) }]);
  }
  await watchTracked(change, unique([...ids, ...ids.map(moved)]));
}

/**
 * Folds the provisional entries, of every owner, that turn out to be other names of these shared ones.
 * A folded entry stays behind as a pointer, so that an id which a client has stored still answers.
 */
export async function foldProvisional(change: Change, real: Entity[]): Promise<void> {
  const bearers = groupBy(
    await findBearers(change, real.flatMap(namesOf)),
    ({ type, name_key }) => `${type} ${name_key}`,
  );
  const candidates = new Map<string, Entity>();
  for (const entry of real) {
    for (const name of namesOf(entry)) {
      const id = entityId(entry.type, name);
      if (id !== entry.id && meantBy(name, bearers.get(`${entry.type} ${nameKey(name)}`) ?? [])?.id === entry.id)
        candidates.set(id, entry);
    }
  }
  if (candidates.size === 0) return;

  const rows = await change.unbound.all(entriesById, { ids: [...candidates.keys()] });
  const folding = rows.filter(({ provisional, folded_into }) => provisional && !folded_into);
  for (const [owner, entries] of groupBy(folding, (entry) => entry.owner)) {
    await change.actAs(owner, (own) =>
      saveEntries(
        own,
        entries.map((entry) => ({ ...entry, folded_into: candidates.get(entry.id)?.id ?? null })),
      ),
    );
  }
  const folded = new Set(folding.map(({ id }) => id));
  await repointEveryone(change, new Map([...candidates].filter(([id]) => folded.has(id))));
}

/** Any account may refer to a shared entry, and no index says which do; this is rare enough to ask them all. */
export async function repointEveryone(change: Change, targets: Map<string, Entity>): Promise<void> {
  if (targets.size === 0) return;
  const owners = await change.unbound.all((db) => db.selectFrom('owners').select('owner').orderBy('owner'));
  for (const { owner } of owners) {
    await change.actAs(owner, async (own) => {
      await repointReports(own, targets);
      await repointChoices(own, targets);
    });
  }
}
