import { expect, test } from 'vitest';
import { indicator } from './objects.ts';

test('quotes and backslashes in a value stay text in its pattern', () => {
  const value = String.raw`a\'] OR [file:name = 'b`;
  const { pattern } = indicator(
    { uuid: crypto.randomUUID(), created: 0, modified: 0, tlp: 'TLP:RED' },
    { path: 'file:name', value, type: 'unknown', confidence: null, validFrom: 0, validUntil: null, revoked: false },
  );
  expect(pattern).toBe(String.raw`[file:name = 'a\\\'] OR [file:name = \'b']`);
});
