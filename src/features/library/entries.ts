import { nameKey } from '../../analysis/entities/name-key.ts';
import { uniqueBy } from '../../platform/collections.ts';
import { derivedId } from '../../platform/ids.ts';
import type { Change, View } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import type { Tables } from '../../platform/store/schema.ts';
import type { Linked } from '../../schema/intelligence.ts';
import type { Entity, EntryType } from '../../schema/library.ts';

/** An id follows from the first name, so a private entry and the shared one that comes later are the same entity. */
export const entityId = (type: EntryType, name: string) => derivedId('entity', type, nameKey(name));

export const entityIdsOf = (linked: Linked) => [
  ...[...linked.actors, ...linked.malware, ...linked.vulnerabilities].map(({ id }) => id),
  ...linked.techniques.map(({ id }) => entityId('technique', id)),
];

export const namesOf = ({ name, aliases }: Entity) => [name, ...aliases.map((alias) => alias.name)];

export function newEntry(id: string, type: EntryType, name: string, externalId: string | null, stamp: number): Entity {
  return {
    id,
    type,
    name,
    external_id: externalId,
    sort_key: nameKey(externalId ?? name),
    provisional: type !== 'cluster',
    catalogues: [],
    aliases: [],
    description: '',
    external_ids: externalId ? [{ source: type === 'technique' ? 'mitre-attack' : 'cve', id: externalId }] : [],
    facts: {},
    folded_into: null,
    created_at: stamp,
    updated_at: stamp,
  };
}

export const entriesById = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('entities').selectAll().where('id', 'in', $.ids);

/** The entries by the ids asked for. The id of a provisional entry that was folded gives the real one. */
export async function readEntries(view: View, ids: string[]): Promise<Map<string, Tables['entities']>> {
  if (ids.length === 0) return new Map();
  const rows = await view.all(entriesById, { ids });
  const foldedInto = rows.flatMap(({ folded_into }) => folded_into ?? []);
  const targets = await readEntries(view, foldedInto);
  return new Map(rows.map((row) => [row.id, targets.get(row.folded_into ?? '') ?? row]));
}

const deleteNames = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.deleteFrom('entity_names').where('entity_id', 'in', $.ids);

const deleteEntries = (db: Builder, $: Slots<{ ids: string[] }>) => db.deleteFrom('entities').where('id', 'in', $.ids);

export async function removeEntries(change: Change, ids: string[]): Promise<void> {
  await change.run(deleteNames, { ids });
  await change.run(deleteEntries, { ids });
}

const unusedOwnEntries = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db
    .selectFrom('entities')
    .select('id')
    .where('owner', '=', VIEWER)
    .where('id', 'in', $.ids)
    .where('provisional', '=', true)
    .where(({ not, exists, or, selectFrom }) =>
      not(
        or([
          exists(selectFrom('report_entities').select('entity_id').whereRef('entity_id', '=', 'entities.id')),
          exists(selectFrom('tracked_entities').select('entity_id').whereRef('entity_id', '=', 'entities.id')),
          exists(selectFrom('entity_links').select('to_id').whereRef('to_id', '=', 'entities.id')),
        ]),
      ),
    );

/** An account's provisional entry lasts only while a report names it, or it is tracked or in a cluster. */
export async function eraseUnused(change: Change, ids: string[]): Promise<void> {
  const unused = (await change.all(unusedOwnEntries, { ids })).map(({ id }) => id);
  await removeEntries(change, unused);
}

/** Writes entries with their names. An account's entry gives way to a shared one of the same id. */
export async function saveEntries(change: Change, entries: Entity[]): Promise<void> {
  if (entries.length === 0) return;
  const ids = entries.map(({ id }) => id);
  await change.put('entities', entries);
  await change.run(deleteNames, { ids });
  await change.insert(
    'entity_names',
    entries
      .filter(({ type, folded_into }) => type !== 'technique' && !folded_into)
      .flatMap((entry) =>
        uniqueBy(namesOf(entry), (name) => name.toLowerCase()).map((name) => ({
          type: entry.type,
          name_key: nameKey(name),
          entity_id: entry.id,
          name: name.toLowerCase(),
          is_primary: name === entry.name,
        })),
      ),
  );
  await change.eachOverlay('entities', ids, removeEntries);
}

const bearersOf = (db: Builder, $: Slots<{ keys: string[] }>) =>
  db
    .selectFrom('entity_names')
    .innerJoin('entities', (join) =>
      join.onRef('entities.owner', '=', 'entity_names.owner').onRef('entities.id', '=', 'entity_id'),
    )
    .selectAll('entities')
    .select('name_key')
    .where('entity_names.type', 'in', ['threat-actor', 'malware', 'vulnerability'])
    .where('name_key', 'in', $.keys);

/** Every entry that goes by one of these names, with the key of the name that it answers to. */
export const findBearers = async (view: View, names: string[]) =>
  names.length > 0 ? view.all(bearersOf, { keys: names.map(nameKey) }) : [];

/** The entry that a name means: the one so called, or else the only one with that alias. A shared alias means none. */
export function meantBy<T extends Entity>(name: string, bearers: T[]): T | undefined {
  const distinct = uniqueBy(bearers, ({ id }) => id);
  const real = distinct.filter(({ provisional }) => !provisional);
  const key = nameKey(name);
  return (
    // Of two namesakes, the one that came first has the id that follows from the name.
    real.find(({ id, type }) => id === entityId(type, name)) ??
    real.find((entry) => nameKey(entry.name) === key) ??
    (real.length === 1 ? real[0] : distinct.find(({ provisional }) => provisional))
  );
}
