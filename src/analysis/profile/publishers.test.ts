import { expect, it } from 'vitest';
import { publisherReliability } from './publishers.ts';

it.each([
  [null, 'https://alerts.example.gov.uk/1', 'A'],
  ['cisa', null, 'A'],
  ['Unit 42', null, 'B'],
  ['news.sophos.com', null, 'B'],
  ['Bleeping Computer', 'not an address', 'C'],
  ['CISA', 'https://www.reuters.com/a', 'C'],
  [null, 'https://cisa.gov.example.com/', 'F'],
  ['Daily Packet', null, 'F'],
  [null, null, 'F'],
])('grades %s at %s as %s', (source, url, grade) => {
  expect(publisherReliability(source, url)).toBe(grade);
});
