import { nameKey } from '../../analysis/entities/name-key.ts';
import type { EntityType, FoundEntity } from '../../analysis/entities/types.ts';
import { uniqueBy } from '../../platform/collections.ts';
import { derivedId } from '../../platform/ids.ts';
import type { Change, View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Findings, Linked } from '../../schema/intelligence.ts';

/** An id follows from the name alone, so a private entry and the shared one that comes later are the same entity. */
const entityId = (type: EntityType, name: string) => derivedId('entity', type, nameKey(name));

const entitiesById = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('entities').selectAll().where('id', 'in', $.ids).orderBy('owner').orderBy('id');

/** The shared entry is preferred to the account's own. */
export async function readEntities(view: View, ids: string[]) {
  const rows = ids.length > 0 ? await view.all(entitiesById, { ids }) : [];
  return new Map(uniqueBy(rows, ({ id }) => id).map((entity) => [entity.id, entity]));
}

export const entityIdsOf = (linked: Linked) => [
  ...[...linked.actors, ...linked.malware, ...linked.vulnerabilities].map(({ id }) => id),
  ...linked.techniques.map(({ id }) => entityId('technique', id)),
];

/** Links a report to its entities. One that the library lacks becomes an entry of the report's owner. */
export async function linkEntities(
  change: Change,
  reportId: string,
  found: FoundEntity[],
): Promise<Linked<{ mentions: string[] }>> {
  const entities = found.map((entity) => ({ ...entity, id: entityId(entity.type, entity.externalId ?? entity.name) }));
  const known = await readEntities(
    change,
    entities.map(({ id }) => id),
  );
  await change.insert(
    'entities',
    entities
      .filter(({ id }) => !known.has(id))
      .map(({ id, type, name, externalId }) => {
        const stamp = change.stamp();
        return { id, type, name, external_id: externalId, created_at: stamp, updated_at: stamp };
      }),
  );
  await change.insert(
    'report_entities',
    entities.map(({ id }) => ({ entity_id: id, report_id: reportId })),
  );

  const references = (wanted: EntityType) =>
    entities
      .filter(({ type }) => type === wanted)
      .map(({ id, name, externalId, mentions }) => ({
        id: wanted === 'technique' ? (externalId ?? id) : id,
        name: known.get(id)?.name ?? name,
        mentions,
      }));
  return {
    actors: references('threat-actor'),
    malware: references('malware'),
    vulnerabilities: references('vulnerability'),
    techniques: references('technique'),
  };
}

const deleteLinks = (db: Builder, $: Slots<{ ids: string[]; reportId: string }>) =>
  db.deleteFrom('report_entities').where('entity_id', 'in', $.ids).where('report_id', '=', $.reportId);

const deleteUnlinked = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db
    .deleteFrom('entities')
    .where('id', 'in', $.ids)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('report_entities as link')
            .select('link.report_id')
            .whereRef('link.owner', '=', 'entities.owner')
            .whereRef('link.entity_id', '=', 'entities.id'),
        ),
      ),
    );

/** Also erases the owner's entries that only this report named. */
export async function unlinkEntities(change: Change, reportId: string, findings: Findings): Promise<void> {
  const ids = entityIdsOf(findings);
  await change.run(deleteLinks, { ids, reportId });
  await change.run(deleteUnlinked, { ids });
}
