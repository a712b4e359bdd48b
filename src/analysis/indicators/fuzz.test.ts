import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractIndicators } from './extract.ts';
import { fitsIndex, KINDS } from './kinds.ts';
import { readValue } from './read-value.ts';

const FRAGMENTS = [
  ...'. . [.] (dot) .. : :: / :// @ [at] ? = % %2F - _ , [ ] ( ) \\ # http:// hxxps[:]// ?u=http%3A%2F%2F'.split(' '),
  ...'a com example.com www xn-- 0 24 255 192.0.2.1 2001:db8: ffff 0123456789abcdef é пример 例 😀 legitimate'.split(
    ' ',
  ),
  ...[' ', '\n', '\r\n', '\t', '\0', '\u200b', '\ud83d', '\nIOCs\n'],
];
const texts = fc.oneof(
  {
    arbitrary: fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 60, size: 'max' }).map((parts) => parts.join('')),
    weight: 9,
  },
  { arbitrary: fc.string({ unit: 'binary' }), weight: 1 },
);
const RUNS = { seed: 1, numRuns: 2000 };

test('any text yields distinct, storable values in normal form', async () => {
  const property = fc.property(texts, (text) => {
    const { indicators, ignored } = extractIndicators({ title: '', text, source: text, url: text });
    const values = [...indicators, ...ignored];
    expect(new Set(values.map(({ kind, value }) => `${kind} ${value}`)).size).toBe(values.length);
    for (const { kind, value } of values) {
      expect(KINDS[kind].normalise(value)).toBe(value);
      expect(fitsIndex(value)).toBe(true);
    }
    for (const { evidence } of indicators) expect(text).toContain(evidence);
  });
  await fc.assert(property, RUNS);
});

test('anything typed into a lookup is refused or read in normal form', async () => {
  const property = fc.property(texts, (typed) => {
    const read = readValue(typed);
    if (read) expect(KINDS[read.kind].normalise(read.value)).toBe(read.value);
  });
  await fc.assert(property, RUNS);
});
