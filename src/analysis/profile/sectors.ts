import { findPhrases, indexPhrases } from '../text/phrases.ts';
import type { Token } from '../text/tokens.ts';
import data from './data/sectors.json' with { type: 'json' };
import { nameReader } from './vocabulary.ts';

interface Sector {
  name: string;
  /** Kinds of organisation, which name the sector by themselves: "hospitals". */
  members: string[];
  /** Fields of business, which name it only beside a word such as "sector" or "firm": "energy". */
  fields: string[];
}

export interface SectorMention {
  sector: string;
  from: number;
  to: number;
  standsAlone: boolean;
}

const SECTOR_DATA = new Map<string, Sector>(Object.entries(data));

/** The STIX 2.1 `industry-sector-ov` values. */
export const SECTORS: readonly string[] = [...SECTOR_DATA.keys()];

const PHRASES = indexPhrases<Pick<SectorMention, 'sector' | 'standsAlone'>>(
  [...SECTOR_DATA].flatMap(([sector, { members, fields }]) => [
    [{ sector, standsAlone: true }, members],
    [{ sector, standsAlone: false }, fields],
  ]),
);

/** The sector that a filter means by a STIX value or a plain name, in any letter case. */
export const readSector = nameReader([
  ...[...SECTOR_DATA].map(([sector, { name }]): [string, string[]] => [sector, [sector, name]]),
  ...[...SECTOR_DATA].map(([sector, { fields }]): [string, string[]] => [sector, fields]),
]);

export function sectorName(value: string): string {
  return SECTOR_DATA.get(value)?.name ?? value;
}

export function findSectors(tokens: readonly Token[]): SectorMention[] {
  return findPhrases(PHRASES, tokens).flatMap(({ from, to, values }) =>
    values.map((value) => ({ ...value, from, to })),
  );
}
