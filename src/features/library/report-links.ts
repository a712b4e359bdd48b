import { nameKey } from '../../analysis/entities/name-key.ts';
import type { EntityType, FoundEntities, FoundEntity } from '../../analysis/entities/types.ts';
import type { Affected } from '../../analysis/relevance/types.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Micros } from '../../platform/time.ts';
import type { Findings, Linked, Mention, Report } from '../../schema/intelligence.ts';
import type { Entity } from '../../schema/library.ts';
import {
  entityId,
  entityIdsOf,
  eraseUnused,
  findBearers,
  meantBy,
  newEntry,
  readEntries,
  saveEntries,
} from './entries.ts';

export interface Mentioned extends Mention {
  entry: Pick<Entity, 'id' | 'type' | 'name' | 'external_id'>;
}

/** Each entry once, with all of its spellings. */
export function referencesTo(mentioned: Mentioned[]): Linked<Mention> {
  const merged = [...groupBy(mentioned, ({ entry }) => entry.id).values()];
  const references = (wanted: EntityType) =>
    merged
      .filter(([{ entry }]) => entry.type === wanted)
      .map((group) => {
        const [{ entry }] = group;
        const id = wanted === 'technique' ? (entry.external_id ?? entry.id) : entry.id;
        return {
          id,
          name: entry.name,
          mentions: unique(group.flatMap(({ mentions }) => mentions)),
          ...(group.every(({ recalled }) => recalled) && { recalled: true }),
        };
      });
  return {
    actors: references('threat-actor'),
    malware: references('malware'),
    vulnerabilities: references('vulnerability'),
    techniques: references('technique'),
  };
}

/** A vendor's patch day names hundreds of builds. */
const MAX_AFFECTED = 200;

/** Each product of these entries' flaws once, under an exploited flaw if it has one. */
export function affectedBy(entries: Pick<Entity, 'name' | 'external_id' | 'facts'>[]): Affected[] {
  const all = entries.flatMap(({ name, external_id, facts: { products = [], known_exploited = false } }) =>
    products.map(({ vendor, product }) => ({ vendor, product, cve: external_id ?? name, exploited: known_exploited })),
  );
  const byProduct = groupBy(all, ({ vendor, product }) => nameKey(`${vendor} ${product}`));
  return [...byProduct.values()]
    .map((flaws) => flaws.find(({ exploited }) => exploited) ?? flaws[0])
    .sort((a, b) => Number(b.exploited) - Number(a.exploited))
    .slice(0, MAX_AFFECTED);
}

/** Finds each entity's entry. One that the library lacks becomes a provisional entry of the report's owner. */
async function resolve(change: Change, { entities, possibleNames }: FoundEntities) {
  const unidentified = entities.filter(({ id, externalId }) => !id && !externalId);
  const names = [...unidentified, ...possibleNames].map(({ name }) => name);
  const bearers = groupBy(await findBearers(change, names), ({ name_key }) => name_key);
  const bearersOf = (name: string) => bearers.get(nameKey(name)) ?? [];

  function idOf({ id, type, name, externalId }: FoundEntity): string {
    if (id || externalId) return id ?? entityId(type, externalId ?? name);
    return (
      meantBy(
        name,
        bearersOf(name).filter((entry) => entry.type === type),
      )?.id ?? entityId(type, name)
    );
  }
  const identified = entities.map((entity) => ({ ...entity, id: idOf(entity) }));
  const known = await readEntries(
    change,
    identified.map(({ id }) => id),
  );
  const added = new Map<string, Entity>();
  const found = identified.map(({ id, type, name, externalId, mentions }) => {
    const entry = known.get(id) ?? added.get(id) ?? newEntry(id, type, name, externalId, change.stamp());
    if (!known.has(id)) added.set(id, entry);
    return { entry, mentions };
  });
  await saveEntries(change, [...added.values()]);

  const recalled = possibleNames.flatMap(({ name, mentions }) => {
    const [entry] = bearersOf(name)
      .filter(({ provisional }) => provisional)
      .sort((a, b) => a.created_at - b.created_at);
    return entry ? { entry, mentions, recalled: true } : [];
  });
  return [...found, ...recalled];
}

export type Linking = Pick<Report, 'id' | 'published_at' | 'ioc_count'> & { findings: Linked };

/** Files reports under their entries. Their sightings must be stored already. */
export const addLinks = (change: Change, reports: Linking[]) =>
  change.insert(
    'report_entities',
    reports.flatMap(({ id: report_id, published_at, ioc_count, findings }) => {
      const sighted_by = ioc_count > 0 ? change.stamp() : 0;
      return entityIdsOf(findings).map((entity_id) => ({ entity_id, published_at, report_id, sighted_by }));
    }),
  );

const deleteLinks = (db: Builder, $: Slots<{ ids: string[]; publishedAt: Micros; reportId: string }>) =>
  db
    .deleteFrom('report_entities')
    .where('entity_id', 'in', $.ids)
    .where('published_at', '=', $.publishedAt)
    .where('report_id', '=', $.reportId);

export const removeLinks = (change: Change, report: Report, linked: Linked) =>
  change.run(deleteLinks, { ids: entityIdsOf(linked), publishedAt: report.published_at, reportId: report.id });

export async function resolveEntities(change: Change, found: FoundEntities) {
  const mentioned = await resolve(change, found);
  return {
    ...referencesTo(mentioned),
    affected: affectedBy(mentioned.flatMap(({ entry }) => ('facts' in entry ? entry : []))),
  };
}

export async function unlinkEntities(change: Change, report: Report, findings: Findings): Promise<void> {
  await removeLinks(change, report, findings);
  // A shared entry stays, since any account's reports may name it.
  if (change.owner === SHARED) return;
  await eraseUnused(change, entityIdsOf(findings));
}
