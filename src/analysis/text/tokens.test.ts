import { expect, it } from 'vitest';
import { tokenize } from './tokens.ts';

it('keeps dotted and joined words whole and splits off a possessive', () => {
  const keys = tokenize('The U.S. didn’t see R&D’s C++ 1.4 café 😀.').map((token) => token.key);
  expect(keys).toEqual(['the', 'u.s.', "didn't", 'see', 'r&d', "'s", 'c++', '1.4', 'café', '😀', '.']);
});

it('marks a hyphen on the word after it, but keeps a dash', () => {
  const tokens = tokenize('U.S.-based state-backed - yes').map(({ text, hyphenated }) =>
    hyphenated ? `+${text}` : text,
  );
  expect(tokens).toEqual(['U.S.', '+based', 'state', '+backed', '-', 'yes']);
});
