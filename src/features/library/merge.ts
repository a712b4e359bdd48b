import { nameKey } from '../../analysis/entities/name-key.ts';
import { STARTER_RECORDS } from '../../formats/catalogues/starter.ts';
import type { CatalogueRecord, Facts } from '../../formats/catalogues/types.ts';
import { groupBy, unique, uniqueBy } from '../../platform/collections.ts';
import type { Entity } from '../../schema/library.ts';

// The most carefully kept first. The starter leads so that syncing renames nothing that users already know.
const PRECEDENCE = [
  'starter',
  'mitre-attack',
  'cve',
  'cisa-kev',
  'nvd',
  'misp-galaxy/threat-actor',
  'misp-galaxy/malpedia',
];

const rank = ({ catalogue }: CatalogueRecord) =>
  PRECEDENCE.includes(catalogue) ? PRECEDENCE.indexOf(catalogue) : PRECEDENCE.length;

export const byPrecedence = (a: CatalogueRecord, b: CatalogueRecord) =>
  rank(a) - rank(b) ||
  Number(a.catalogue > b.catalogue) - Number(a.catalogue < b.catalogue) ||
  Number(a.id > b.id) - Number(a.id < b.id);

const typedName = ({ type }: CatalogueRecord, name: string) => `${type} ${nameKey(name)}`;

const STARTER_BY_NAME = new Map(
  STARTER_RECORDS.flatMap((record) =>
    [record.name, ...record.aliases].map((name) => [typedName(record, name), record.id]),
  ),
);

/** Catalogues list Andariel among the names of Lazarus. A name that the starter gives to another entry stays that one's. */
function ownAliases(record: CatalogueRecord, siblings: CatalogueRecord[]): string[] {
  return record.aliases.filter((alias) => {
    const bearer = STARTER_BY_NAME.get(typedName(record, alias));
    return !bearer || siblings.some(({ id }) => id === bearer);
  });
}

/** Minor ransomware borrows famous names, such as Havoc, and what is said of it must not describe the original. */
function withoutNamesakes(records: CatalogueRecord[]): CatalogueRecord[] {
  const types = records[0]?.catalogue === 'starter' ? records[0].facts.malware_types : undefined;
  if (!types || types.includes('ransomware')) return records;
  return records.filter(({ catalogue }) => catalogue !== 'misp-galaxy/ransomware');
}

function mergeFacts(records: CatalogueRecord[]): Facts {
  const all = records.map(({ facts }) => facts);
  const types = unique(all.flatMap(({ malware_types = [] }) => malware_types));
  const products = uniqueBy(
    all.flatMap(({ products = [] }) => products),
    ({ vendor, product }) => nameKey(`${vendor} ${product}`),
  );
  const defined = all
    .toReversed()
    .flatMap(Object.entries)
    .filter(([, value]) => value !== undefined);
  return {
    ...Object.fromEntries(defined),
    ...(types.length > 0 && { malware_types: types }),
    ...(products.length > 0 && { products }),
  };
}

/** An entry as its catalogues describe it together. With none left it keeps its name, as reports may refer to it. */
export function mergeRecords(entry: Entity, all: CatalogueRecord[]): Entity {
  const records = withoutNamesakes(all.filter(({ withdrawn }) => !withdrawn).sort(byPrecedence));
  const name = records[0]?.name ?? entry.name;
  const given = records.flatMap((record) =>
    [record.name, ...ownAliases(record, records)].map((alias) => ({ alias, source: record.catalogue })),
  );
  const spellings = groupBy(given, ({ alias }) => alias.toLowerCase());
  spellings.delete(name.toLowerCase());
  const own = entry.external_id ? entry.external_ids.slice(0, 1) : [];
  return {
    ...entry,
    name,
    provisional: records.length === 0,
    folded_into: null,
    catalogues: unique(records.map(({ catalogue }) => catalogue)),
    aliases: [...spellings.values()].map((group) => ({
      name: group[0].alias,
      sources: unique(group.map(({ source }) => source)),
    })),
    description: records.find(({ description }) => description)?.description ?? '',
    external_ids: uniqueBy(
      [...own, ...records.flatMap(({ externalIds }) => externalIds)],
      ({ source, id }) => `${source} ${id}`,
    ),
    facts: mergeFacts(records),
  };
}
