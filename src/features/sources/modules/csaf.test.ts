import { expect, test } from 'vitest';
import { mockServer, REACH_MOCKS } from '../../../../test/support/mock-server.ts';
import { freshService } from '../../../../test/support/service.ts';
import { DAY } from '../../../platform/time.ts';
import { csaf } from './csaf.ts';

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

const advisory = (n: number, { tlp = 'WHITE', released = '2025-03-04', remedy = 'Update to 2.1.' } = {}) =>
  JSON.stringify({
    document: {
      csaf_version: '2.0',
      title: 'Quillon Gateway',
      distribution: { tlp: { label: tlp } },
      publisher: { name: 'Quillon PSIRT', namespace: 'https://quillon.example' },
      notes: [{ category: 'legal_disclaimer', text: 'No warranty.' }],
      tracking: { id: `QA-${n}`, initial_release_date: '2025-03-04', current_release_date: released },
    },
    product_tree: { branches: [{ branches: [{ product: { product_id: 'p', name: 'Gateway 2.0' } }] }] },
    vulnerabilities: [
      {
        cve: `CVE-2025-${1000 + n}`,
        product_status: { known_affected: ['p'] },
        scores: [{ cvss_v3: { baseScore: 9.8 } }],
        remediations: [{ details: remedy }],
      },
    ],
  });

test('an advisory names its products, flaws, scores and remedies, and only a later release replaces it', async () => {
  const service = await freshService();
  const reader = await service.account();
  await service.importAs(csaf, advisory(1));
  const revised = advisory(1, {
    released: '2025-04-01',
    remedy: 'Update to 2.2. An attacker could send an HTTP GET request.',
  });
  expect(await service.importAs(csaf, revised)).toMatchObject({ updated: 1 });
  expect(await service.importAs(csaf, advisory(1))).toMatchObject({ updated: 0, duplicates: 1 });
  const [{ id }] = await reader.all('/events/');
  const report = await reader.read(`/events/${id}/`);
  expect(report.event).toMatchObject({ source: 'Quillon PSIRT', report_type: 'advisory' });
  expect(report).toMatchObject({ vulnerabilities: [{ name: 'CVE-2025-1001' }], techniques: [] });
  for (const part of ['Gateway 2.0', 'CVE-2025-1001', 'CVSS score 9.8', 'Update to 2.2.'])
    expect(JSON.stringify(report)).toContain(part);
});

test('advisories alike in all but their flaws stay apart, and a restricted one is not shared', async () => {
  const service = await freshService();
  for (const file of [advisory(1), advisory(2), advisory(3, { tlp: 'AMBER' })]) await service.importAs(csaf, file);
  const reader = await service.account();
  expect(await reader.all('/events/')).toHaveLength(2);
  expect(await reader.all('/threat-events/')).toHaveLength(2);
});

test('an index gives no items, and another kind of file is refused', async () => {
  const service = await freshService();
  for (const index of ['{"feed":{}}', '"2025/a.json","2025-03-04"\n', '2025/a.json\n', `${'a'.repeat(128)}  a.json`])
    expect(await service.importAs(csaf, index)).toMatchObject({ imported: 0, skipped: 0 });
  await expect(service.importAs(csaf, '{"type":"bundle"}')).rejects.toThrow('not a CSAF advisory');
});

test.each(['rolie', 'directory'])('a %s provider is asked only for recent changes, past a broken one', async (kind) => {
  const changes = { 1: daysAgo(1), 2: daysAgo(2), 3: daysAgo(3), 4: daysAgo(400) };
  let broken = '3';
  const { url, requests } = await mockServer(({ url: path }, response) => {
    const listed = Object.entries(changes).map(([n, updated]) => ({ content: { src: `2025/${n}.json` }, updated }));
    const distribution =
      kind === 'rolie' ? { rolie: { feeds: [{ url: 'white/feed.json' }] } } : { directory_url: 'white' };
    const indexes = {
      '/provider-metadata.json': JSON.stringify({ distributions: [distribution] }),
      '/white/feed.json': JSON.stringify({ feed: { entry: listed } }),
      '/white/changes.csv': listed.map(({ content, updated }) => `white/${content.src},${updated}`).join('\n'),
    };
    const n = /^\/white\/2025\/(\d)/.exec(path)?.[1];
    response.end(indexes[path] ?? (n && n !== broken ? advisory(Number(n)) : '{"docum'));
  });
  const service = await freshService({ settings: REACH_MOCKS });
  async function poll() {
    service.advance(DAY);
    await service.enrich();
    return requests.splice(0).flatMap((request) => /(\d)\.json/.exec(request.url)?.[1] ?? []);
  }
  await service.command('sources', 'add', `${url}/provider-metadata.json`, '--module', 'csaf');
  expect(await poll()).toEqual(['3', '2', '1']);

  Object.assign(changes, { 1: daysAgo(0), 5: daysAgo(5) });
  broken = '';
  expect(await poll()).toEqual(['5', '1', '3']);
  expect(await poll()).toEqual([]);
  expect(await (await service.account()).all('/events/')).toHaveLength(4);
});
