import { nameKey } from '../../analysis/entities/name-key.ts';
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
  const records = all.filter(({ withdrawn }) => !withdrawn).sort(byPrecedence);
  const name = records[0]?.name ?? entry.name;
  const given = records.flatMap((record) =>
    [record.name, ...record.aliases].map((alias) => ({ alias, source: record.catalogue })),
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
