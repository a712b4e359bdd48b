import { nameKey } from '../../analysis/entities/name-key.ts';
import type { CatalogueRecord } from '../../formats/catalogues/types.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { derivedId } from '../../platform/ids.ts';
import type { LibraryRecord } from '../../schema/library.ts';
import suffixes from './data/name-suffixes.json' with { type: 'json' };
import { entityId } from './entries.ts';
import { byPrecedence } from './merge.ts';

export const assigned = (record: CatalogueRecord, entity_id: string): LibraryRecord => ({
  catalogue: record.catalogue,
  record_id: record.id,
  entity_id,
  record,
});

export const recordKey = ({ catalogue, id }: CatalogueRecord) => `${catalogue} ${id}`;

/** These list nothing twice, and their ATT&CK ids can be relied on. */
const isCurated = ({ catalogue }: CatalogueRecord) => catalogue === 'starter' || catalogue === 'mitre-attack';

const attackIds = ({ externalIds }: CatalogueRecord) =>
  externalIds.filter(({ source }) => source === 'mitre-attack').map(({ id }) => id);

/** A record that cites several ATT&CK entries is an umbrella over them, and stands for none. */
const soleAttackId = (record: CatalogueRecord) => (attackIds(record).length === 1 ? attackIds(record) : []);

const SUFFIXES = new Map<string, string[]>(Object.entries(suffixes));

/** "Ryuk ransomware" has the stem "Ryuk", and says what type of malware it is. */
function splitName(name: string): { stem: string; types: string[] } {
  const cut = name.lastIndexOf(' ');
  const types = cut > 0 && SUFFIXES.get(name.slice(cut + 1).toLowerCase());
  return types ? { stem: name.slice(0, cut), types } : { stem: name, types: [] };
}

/** A bare name takes its type from an alias that spells it out, as "Anubis" does from "Anubis Stealer". */
function typesOf({ name, aliases, facts }: CatalogueRecord): string[] {
  const spelt = aliases.map(splitName).filter(({ stem }) => nameKey(stem) === nameKey(name));
  return [...(facts.malware_types ?? []), ...[splitName(name), ...spelt].flatMap(({ types }) => types)];
}

const originOf = ({ facts }: CatalogueRecord) => (facts.origin_country ? [facts.origin_country] : []);

const differ = (ours: string[], theirs: string[]) =>
  ours.length > 0 && theirs.length > 0 && !ours.some((one) => theirs.includes(one));

/** `other` only says "no ransomware", so having it in common does not make a stealer a backdoor. */
function differInType(ours: string[], theirs: string[]): boolean {
  const stated = (types: string[]) => types.filter((type) => type !== 'other');
  return differ(ours, theirs) || differ(stated(ours), stated(theirs));
}

const only = (ids: string[]) => (ids.length === 1 ? ids[0] : undefined);

type Role = 'attack' | 'name' | 'vouched' | 'stem' | 'alias';

/** Which entries go by which names and ids, from the records placed so far. */
function createRegister() {
  const entries = new Map<string, Set<string>>();
  const records = new Map<string, CatalogueRecord[]>();
  const key = (role: Role, { type }: CatalogueRecord, name: string) => `${role} ${type} ${nameKey(name)}`;
  const recordsOf = (id: string) => records.get(id) ?? [];

  // Only the starter can unite two ATT&CK entries, as it does for the versions of LockBit.
  const isRuledOut = (role: Role, record: CatalogueRecord, other: CatalogueRecord) =>
    (role !== 'vouched' || other.catalogue === 'starter') &&
    isCurated(record) &&
    isCurated(other) &&
    (record.catalogue === other.catalogue || differ(attackIds(record), attackIds(other)));

  return {
    recordsOf,
    isTaken: (id: string) => records.has(id),
    /** The entries that this record could join. */
    find: (role: Role, record: CatalogueRecord, names: string[]) =>
      unique(names.flatMap((name) => [...(entries.get(key(role, record, name)) ?? [])])).filter(
        (id) => !recordsOf(id).some((other) => isRuledOut(role, record, other)),
      ),
    add({ record, entity_id }: LibraryRecord): void {
      const siblings = records.getOrInsert(entity_id, []);
      if (record.withdrawn) return;
      siblings.push(record);
      // Unlike anyone else's, the starter's aliases were chosen to mean one thing each.
      const vouched = record.catalogue === 'starter' ? record.aliases : [];
      const roles: [Role, string[]][] = [
        ['attack', soleAttackId(record)],
        ['name', [record.name]],
        ['vouched', vouched],
        ['stem', [record.name, ...vouched].map((name) => splitName(name).stem)],
        ['alias', record.aliases],
      ];
      for (const [role, names] of roles) {
        for (const name of names)
          entries.getOrInsertComputed(key(role, record, name), () => new Set<string>()).add(entity_id);
      }
    },
  };
}

type Register = ReturnType<typeof createRegister>;

/** Gives the entry that a record belongs to, if this kind of evidence tells. */
type Rule = (record: CatalogueRecord, register: Register) => string | undefined;

/** A catalogue that lists two things means two things, and so do two ATT&CK ids or two countries of origin. */
const contradicts = (record: CatalogueRecord, others: CatalogueRecord[]) =>
  others.some(
    (other) =>
      other.catalogue === record.catalogue ||
      differ(attackIds(record), attackIds(other)) ||
      differ(originOf(record), originOf(other)),
  );

const byOwnAttackId: Rule = (record, { find, recordsOf }) =>
  isCurated(record) ? find('attack', record, attackIds(record)).find((id) => recordsOf(id).some(isCurated)) : undefined;

const byName: Rule = (record, { find, recordsOf }) => {
  const ids = [...find('name', record, [record.name]), ...find('vouched', record, [record.name])];
  const ours = typesOf(record);
  const theirs = (id: string) => recordsOf(id).flatMap(typesOf);
  // Catalogues disagree on whether a family is a bot or a trojan, but hardly on whether it is ransomware.
  // A curated entry still takes its obscure namesakes, so that a well-known name means one thing.
  const mayBeSame = (id: string) =>
    ours.includes('ransomware') === theirs(id).includes('ransomware') || [record, ...recordsOf(id)].some(isCurated);
  return ids.find((id) => !differInType(ours, theirs(id))) ?? ids.find(mayBeSame);
};

/** "Ryuk ransomware" is Ryuk, and "Ryuk Stealer" is not. ATT&CK's ransomware is marked, so the rest of it is none. */
const byStem: Rule = (record, { find, recordsOf }) => {
  const kinds = (records: CatalogueRecord[]) =>
    records.flatMap((one) => (isCurated(one) && typesOf(one).length === 0 ? ['other'] : typesOf(one)));
  const agrees = (others: CatalogueRecord[]) =>
    record.type === 'malware'
      ? !differInType(kinds([record]), kinds(others))
      : !differ(originOf(record), others.flatMap(originOf));
  return only(find('stem', record, [splitName(record.name).stem]).filter((id) => agrees(recordsOf(id))));
};

const byCitedAttackId: Rule = (record, { find }) => only(find('attack', record, soleAttackId(record)));

const byMutualAlias: Rule = (record, { find }) =>
  only(find('alias', record, [record.name]).filter((id) => find('name', record, record.aliases).includes(id)));

/** One's name is the other's alias. An alias that both merely share counts for nothing. */
const byAlias: Rule = (record, { find }) =>
  only(unique([...find('alias', record, [record.name]), ...find('name', record, record.aliases)]));

const SURE_RULES = [byOwnAttackId, byName, byStem];
const LIKELY_RULES = [byCitedAttackId, byMutualAlias, byAlias];

/** Places the new records of one catalogue, the strongest evidence first, so that a weaker match cannot get ahead. */
function placeCatalogue(records: CatalogueRecord[], register: Register): LibraryRecord[] {
  const rows: LibraryRecord[] = [];
  const waiting = new Set(records);
  function place(record: CatalogueRecord, id: string | undefined): void {
    if (!id) return;
    const row = assigned(record, id);
    register.add(row);
    rows.push(row);
    waiting.delete(record);
  }

  for (const rule of SURE_RULES) for (const record of waiting) place(record, rule(record, register));
  for (const rule of LIKELY_RULES) {
    // Where two records lay claim to one entry, it is an umbrella over both and is neither.
    for (const [id, [record, rival]] of groupBy(waiting, (one) => rule(one, register))) {
      if (id && !rival && !contradicts(record, register.recordsOf(id))) place(record, id);
    }
  }
  for (const record of waiting) {
    const own = entityId(record.type, record.name);
    const twin = byName(record, register) ?? byStem(record, register);
    place(record, twin ?? (register.isTaken(own) ? derivedId(own, recordKey(record)) : own));
  }
  return rows;
}

/** Decides which entry each actor or malware record belongs to. A record that was imported before stays where it is. */
export function assignRecords(incoming: CatalogueRecord[], stored: LibraryRecord[]): LibraryRecord[] {
  const placed = new Map(stored.map((row) => [recordKey(row.record), row]));
  const known: LibraryRecord[] = [];
  const fresh: CatalogueRecord[] = [];
  for (const record of incoming.toSorted(byPrecedence)) {
    const earlier = placed.get(recordKey(record));
    if (earlier) known.push(assigned(record, earlier.entity_id));
    else if (!record.withdrawn) fresh.push(record);
  }
  if (fresh.length === 0) return known;

  for (const row of known) placed.set(recordKey(row.record), row);
  const register = createRegister();
  for (const row of [...placed.values()].sort((a, b) => byPrecedence(a.record, b.record))) register.add(row);
  const catalogues = [...groupBy(fresh, ({ catalogue }) => catalogue).values()];
  return [...known, ...catalogues.flatMap((records) => placeCatalogue(records, register))];
}
