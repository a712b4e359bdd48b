import { expect, it } from 'vitest';
import { findPhrases, indexLexicon } from './phrases.ts';
import { tokenize } from './tokens.ts';

it('finds the longest phrase in any case, hyphenated or not, with all its labels', () => {
  const index = indexLexicon({ short: ['zero'], flaw: ['zero day/days'], urgent: ['zero days'] });
  expect(findPhrases(index, tokenize('Zero-Days and zero luck'))).toEqual([
    { from: 0, to: 2, values: ['flaw', 'urgent'] },
    { from: 3, to: 4, values: ['short'] },
  ]);
});
