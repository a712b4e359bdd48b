import { nameKey } from '../../analysis/entities/name-key.ts';
import type { CatalogueRecord } from '../../formats/catalogues/types.ts';
import { groupBy, remember, unique } from '../../platform/collections.ts';
import { derivedId } from '../../platform/ids.ts';
import type { LibraryRecord } from '../../schema/library.ts';
import { entityId } from './entries.ts';
import { byPrecedence } from './merge.ts';

export const assigned = (record: CatalogueRecord, entity_id: string): LibraryRecord => ({
  catalogue: record.catalogue,
  record_id: record.id,
  entity_id,
  record,
});

export const recordKey = ({ catalogue, id }: CatalogueRecord) => `${catalogue} ${id}`;

const attackIds = ({ externalIds }: CatalogueRecord) =>
  externalIds.filter(({ source }) => source === 'mitre-attack').map(({ id }) => id);

/** Which entries go by which names and ids, from the records placed so far. */
function createRegister() {
  const entries = new Map<string, Set<string>>();
  const records = new Map<string, CatalogueRecord[]>();
  const key = (role: string, { type }: CatalogueRecord, name: string) => `${role} ${type} ${nameKey(name)}`;
  return {
    recordsOf: (id: string) => records.get(id) ?? [],
    find: (role: 'attack' | 'name' | 'alias', record: CatalogueRecord, names: string[]) =>
      unique(names.flatMap((name) => [...(entries.get(key(role, record, name)) ?? [])])),
    add({ record, entity_id }: LibraryRecord): void {
      remember(records, entity_id, () => []).push(record);
      if (record.withdrawn) return;
      // A record that cites several ATT&CK entries is an umbrella over them, and stands for none.
      const attack = attackIds(record).length === 1 ? attackIds(record) : [];
      for (const [role, names] of Object.entries({ attack, name: [record.name], alias: record.aliases })) {
        for (const name of names) remember(entries, key(role, record, name), () => new Set<string>()).add(entity_id);
      }
    },
  };
}

type Register = ReturnType<typeof createRegister>;

const only = (ids: string[]) => (ids.length === 1 ? ids[0] : undefined);

const differ = (ours: string[], theirs: string[]) =>
  ours.length > 0 && theirs.length > 0 && !ours.some((one) => theirs.includes(one));

/** A catalogue that lists two things means two things, and so do two ATT&CK ids. */
const isOtherThan = (record: CatalogueRecord, other: CatalogueRecord) =>
  !other.withdrawn && (other.catalogue === record.catalogue || differ(attackIds(record), attackIds(other)));

function surely(register: Register, record: CatalogueRecord): string | undefined {
  const [named] = register
    .find('name', record, [record.name])
    .filter(
      (id) =>
        !register
          .recordsOf(id)
          .some((other) => record.catalogue === 'mitre-attack' && other.catalogue === 'mitre-attack'),
    );
  const cited = attackIds(record).length === 1 ? only(register.find('attack', record, attackIds(record))) : undefined;
  if (record.catalogue === 'mitre-attack') return cited ?? named;
  return named ?? (cited && !register.recordsOf(cited).some((other) => isOtherThan(record, other)) ? cited : undefined);
}

/** One's name is the other's alias. An alias that both merely share counts for nothing. */
function probably(register: Register, record: CatalogueRecord): string | undefined {
  const origin = (one: CatalogueRecord) => (one.facts.origin_country ? [one.facts.origin_country] : []);
  const [callsItSo, calledSo] = [
    register.find('alias', record, [record.name]),
    register.find('name', record, record.aliases),
  ];
  const id = only(callsItSo.filter((one) => calledSo.includes(one))) ?? only(unique([...callsItSo, ...calledSo]));
  const conflicts =
    id && register.recordsOf(id).some((other) => isOtherThan(record, other) || differ(origin(record), origin(other)));
  return conflicts ? undefined : id;
}

/** Decides which entry each actor or malware record belongs to. A record that was imported before stays where it is. */
export function assignRecords(incoming: CatalogueRecord[], stored: LibraryRecord[]): LibraryRecord[] {
  const register = createRegister();
  const placed = new Map(stored.map((row) => [recordKey(row.record), row]));
  const results: LibraryRecord[] = [];
  const fresh: CatalogueRecord[] = [];
  for (const record of incoming.toSorted(byPrecedence)) {
    const earlier = placed.get(recordKey(record));
    if (earlier) {
      const row = assigned(record, earlier.entity_id);
      placed.set(recordKey(record), row);
      results.push(row);
    } else if (!record.withdrawn) fresh.push(record);
  }
  for (const row of placed.values()) register.add(row);

  function place(record: CatalogueRecord, id: string | undefined): boolean {
    if (!id) return false;
    const row = assigned(record, id);
    register.add(row);
    results.push(row);
    return true;
  }
  function ownId(record: CatalogueRecord): string {
    const id = entityId(record.type, record.name);
    return register.recordsOf(id).length > 0 ? derivedId(id, recordKey(record)) : id;
  }

  // Within a catalogue the sure matches go first, so that a weaker one cannot take their place.
  for (const records of groupBy(fresh, ({ catalogue }) => catalogue).values()) {
    const unsure = records.filter((record) => !place(record, surely(register, record)));
    for (const record of unsure) place(record, surely(register, record) ?? probably(register, record) ?? ownId(record));
  }
  return results;
}
