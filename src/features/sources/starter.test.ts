import { expect, test } from 'vitest';
import { publisherReliability } from '../../analysis/profile/publishers.ts';
import starter from './data/starter.json' with { type: 'json' };

test('a known publisher has the same grade in the starter set as when its report is ingested', () => {
  const known = starter
    .map(({ publisher, url, reliability }) => ({ publisher, reliability, usual: publisherReliability(publisher, url) }))
    .filter(({ usual }) => usual !== 'F');
  expect(known.length).toBeGreaterThan(20);
  expect(known.filter(({ reliability, usual }) => reliability !== usual)).toEqual([]);
});
