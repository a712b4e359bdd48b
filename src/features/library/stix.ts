import * as stix from '../../formats/stix/objects.ts';
import { derivedId } from '../../platform/ids.ts';
import { type Owner, SHARED, type Tables } from '../../platform/store/schema.ts';

/** An account's version of something has an id of its own, so that it never stands in for the shared one. */
export const stixUuid = (row: { owner: Owner; id: string }, accountId: string) =>
  row.owner === SHARED ? row.id : derivedId(accountId, row.id);

export const versionOf = (entry: Tables['entities'], accountId: string): stix.Version => ({
  uuid: stixUuid(entry, accountId),
  created: entry.created_at,
  modified: entry.updated_at,
  tlp: entry.owner === SHARED ? 'TLP:CLEAR' : 'TLP:RED',
});

export function entityToStix(entry: Tables['entities'], accountId: string): stix.StixObject {
  const version = versionOf(entry, accountId);
  const named = {
    name: entry.name,
    description: entry.description,
    aliases: entry.aliases.map(({ name }) => name),
    references: entry.external_ids.map(({ source, id }) => ({ source_name: source, external_id: id })),
  };
  const types = entry.facts.malware_types ?? [];
  switch (entry.type) {
    case 'threat-actor':
      return stix.intrusionSet(version, named);
    // A tool is given as malware too: an entry can gain that label later, and an object's type may never change.
    case 'malware':
      return stix.malware(version, named, types);
    case 'vulnerability':
      return stix.vulnerability(version, named);
    case 'technique':
      return stix.attackPattern(version, named, entry.facts.tactics ?? []);
    case 'cluster':
      throw new Error('A cluster is a report that refers to its members, and no object by itself.');
  }
}
