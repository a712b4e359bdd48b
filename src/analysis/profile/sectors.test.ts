import { expect, it } from 'vitest';
import { readSector, SECTORS, sectorName } from './sectors.ts';

it('reads every sector by its value and by its name, in any case', () => {
  for (const sector of SECTORS) {
    expect([readSector(sector.toUpperCase()), readSector(sectorName(sector))]).toEqual([sector, sector]);
  }
});

it('reads common synonyms and refuses anything else', () => {
  expect(['Finance', 'defence', 'wizardry', 'constructor'].map(readSector)).toEqual([
    'financial-services',
    'defense',
    null,
    null,
  ]);
});
