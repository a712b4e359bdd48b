import { groupBy, unique, uniqueBy } from '../../platform/collections.ts';
import { findCves, readCve } from '../identifiers/cves.ts';
import { findTechniques } from '../techniques/techniques.ts';
import type { Dictionary } from './dictionary.ts';
import { nameKey } from './name-key.ts';
import type { FoundEntities, FoundEntity, Hint } from './types.ts';

const MAX_MENTIONS = 10;

/** Finds the names in any case, and with or without a space or hyphen between their parts. */
function spellingsOf(names: string[], text: string): Map<string, string[]> {
  const patterns = names.flatMap((name) => name.match(/\p{L}+|\p{N}+/gu)?.join('[ _.-]?') ?? []);
  if (patterns.length === 0) return new Map();
  patterns.sort((a, b) => b.length - a.length);
  const anyName = new RegExp(String.raw`(?<![\p{L}\p{N}])(?:${patterns.join('|')})(?![\p{L}\p{N}])`, 'giu');
  return groupBy(unique(text.match(anyName) ?? []), nameKey);
}

export function findEntities(text: string, hints: Hint[], _: Dictionary): FoundEntities {
  const spellings = spellingsOf(
    hints.map(({ name }) => name),
    text,
  );
  const entities: FoundEntity[] = [
    ...findCves(text).map(({ id, mentions }) => ({
      type: 'vulnerability' as const,
      name: id,
      externalId: id,
      mentions,
    })),
    ...findTechniques(text).map(({ id, name }) => ({
      type: 'technique' as const,
      name,
      externalId: id,
      mentions: [],
    })),
    ...hints.map(({ type, name, id }) => {
      const cve = type === 'vulnerability' ? readCve(name) : null;
      return {
        type,
        id,
        name: cve ?? name,
        externalId: cve,
        mentions: spellings.get(nameKey(name))?.slice(0, MAX_MENTIONS) ?? [],
      };
    }),
  ];
  return {
    entities: uniqueBy(entities, ({ type, name, externalId }) => `${type} ${nameKey(externalId ?? name)}`),
    possibleNames: [],
  };
}
