import { groupBy, unique } from '../../platform/collections.ts';
import { techniqueName } from '../identifiers/attack-ids.ts';
import { findCves, readCve } from '../identifiers/cves.ts';
import { findTechniques } from '../techniques/techniques.ts';
import type { Dictionary } from './dictionary.ts';
import { nameKey } from './name-key.ts';
import { MAX_MENTIONS } from './sightings.ts';
import { findThreatNames } from './threat-names.ts';
import type { FoundEntities, FoundEntity, Hint } from './types.ts';

function withCve(entity: FoundEntity): FoundEntity {
  const cve = entity.type === 'vulnerability' ? readCve(entity.name) : null;
  return cve ? { ...entity, name: cve, externalId: cve } : entity;
}

/** Each entity once, with the mentions of all its names. */
function merged(entities: FoundEntity[]): FoundEntity[] {
  const same = groupBy(entities, ({ type, name, id, externalId }) => `${type} ${externalId ?? id ?? nameKey(name)}`);
  return [...same.values()].map((group) => ({
    ...(group.find(({ id }) => id) ?? group[0]),
    mentions: unique(group.flatMap(({ mentions }) => mentions)).slice(0, MAX_MENTIONS),
  }));
}

export function findEntities(text: string, hints: Hint[], dictionary: Dictionary): FoundEntities {
  const { entities: named, possibleNames } = findThreatNames(
    text,
    hints.filter(({ type }) => type !== 'technique'),
    dictionary,
  );
  const hinted = hints.flatMap(({ type, name: id }) => (type === 'technique' ? { id, name: techniqueName(id) } : []));
  const entities: FoundEntity[] = [
    ...findCves(text).map(({ id, mentions }) => ({
      type: 'vulnerability' as const,
      name: id,
      externalId: id,
      mentions,
    })),
    ...[...hinted, ...findTechniques(text)].map(({ id, name }) => ({
      type: 'technique' as const,
      name,
      externalId: id,
      mentions: [],
    })),
    ...named.map(withCve),
  ];
  return { entities: merged(entities), possibleNames };
}
