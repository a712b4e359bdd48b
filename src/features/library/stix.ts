import * as stix from '../../formats/stix/objects.ts';
import { derivedId } from '../../platform/ids.ts';
import { type Owner, SHARED, type Tables } from '../../platform/store/schema.ts';

/** An account's version of something has an id of its own, so that it never stands in for the shared one. */
export const stixUuid = (row: { owner: Owner; id: string }, accountId: string) =>
  row.owner === SHARED ? row.id : derivedId(accountId, row.id);

export function entityToStix(entity: Tables['entities'], accountId: string): stix.StixObject {
  const version: stix.Version = {
    uuid: stixUuid(entity, accountId),
    created: entity.created_at,
    modified: entity.updated_at,
    tlp: entity.owner === SHARED ? 'TLP:CLEAR' : 'TLP:RED',
  };
  switch (entity.type) {
    case 'threat-actor':
      return stix.intrusionSet(version, entity.name);
    case 'malware':
      return stix.malware(version, entity.name);
    case 'vulnerability':
      return stix.vulnerability(version, entity.name, entity.external_id);
    case 'technique':
      return stix.attackPattern(version, entity.name, entity.external_id ?? entity.name);
  }
}
