import { expect, it } from 'vitest';
import { findCountries, readRegion, regionName } from './regions.ts';

it.each([
  ['de', 'DE'],
  [' GERMANY ', 'DE'],
  ['the U.K.', 'GB'],
  ['uk', 'GB'],
  ["cote d'ivoire", 'CI'],
  ['Turkey', 'TR'],
  ['Eastern-Europe', 'eastern-europe'],
  ['middle east', 'western-asia'],
  ['ZZ', null],
  ['Atlantis', null],
  ['', null],
])('reads "%s" as %s', (typed, code) => {
  expect(readRegion(typed)).toBe(code);
});

it('names countries and areas, and leaves an unknown code as it is', () => {
  expect(['NO', 'northern-europe', 'nowhere'].map(regionName)).toEqual(['Norway', 'Northern Europe', 'nowhere']);
});

it('finds countries by name, short form and nationality', () => {
  expect(findCountries('Ports in the UAE, North Korea and Britain. Two British ships left for the U.K.')).toEqual([
    { code: 'AE', mentions: ['UAE'] },
    { code: 'KP', mentions: ['North Korea'] },
    { code: 'GB', mentions: ['Britain', 'British', 'U.K.'] },
  ]);
});

it('is not misled by look-alikes', () => {
  expect(findCountries('Tell us of the turkey in New Mexico, China Chopper, en-US, US$5 or Latin America.')).toEqual(
    [],
  );
});
