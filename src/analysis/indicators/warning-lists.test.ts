import { expect, test } from 'vitest';
import { extractIndicators } from './extract.ts';
import { buildWarningLists, neverBlockReason, roleOfMispList } from './warning-lists.ts';

const lists = structuredClone(
  buildWarningLists([
    { name: 'ranking', role: 'popular', type: 'hostname', entries: ['Busy.example', 'dyn.example', 'example.com'] },
    { name: 'dynamic DNS', role: 'shared', type: 'hostname', entries: ['.dyn.example'] },
    {
      name: 'resolvers',
      role: 'benign',
      type: 'cidr',
      entries: ['192.0.2.0/25', '192.0.2.8/30', '2001:DB8:1::/48', '?'],
    },
    { name: 'CDN', role: 'shared', type: 'cidr', entries: ['198.51.100.0/24'] },
    { name: 'cloud', role: 'hosting', type: 'cidr', entries: ['203.0.113.0/24'] },
  ]),
);

function verdictOf(value: string): string | undefined {
  return extractIndicators({ title: '', text: `The implant beaconed to ${value} daily.` }, lists).indicators[0]
    ?.verdict;
}

test.each(['busy.example', 'www.busy.example', 'dyn.example', '192.0.2.127', '2001:db8:1::9', 'google.com'])(
  '%s is never an indicator',
  (value) => expect(verdictOf(value)).toBeUndefined(),
);

test.each(['tenant.dyn.example', 'https://busy.example/u/run.ps1', '192.0.2.128', '2001:db8:2::9', '203.0.113.9'])(
  '%s can still be malicious',
  (value) => expect(verdictOf(value)).toBe('MALICIOUS'),
);

test.each(['example.com', 'relay.example.com'])('%s stays an ordinary value when a ranking lists it', (value) => {
  const report = { title: '', text: `The config names ${value} as its fallback.` };
  const { indicators } = extractIndicators(report, lists);
  expect(indicators).toMatchObject([{ value }]);
  expect(indicators).toEqual(extractIndicators(report, buildWarningLists([])).indicators);
});

test('an address that many sites share is only suspicious', () => {
  expect(verdictOf('198.51.100.9')).toBe('SUSPICIOUS');
});

test('values from structured feeds can be checked with no lists loaded', () => {
  expect(neverBlockReason({ kind: 'cidr', value: '0.0.0.0/0' })).toMatch(/reserved/);
  expect(neverBlockReason({ kind: 'domain', value: 'co.uk' })).toMatch(/public suffix/);
  expect(neverBlockReason({ kind: 'domain', value: 'x.duckdns.org' })).toBeNull();
});

test('open resolvers are not treated as harmless, since malware runs some', () => {
  expect(roleOfMispList('public-dns-v4')).toBe('hosting');
  expect(roleOfMispList('tlds')).toBeNull();
});
