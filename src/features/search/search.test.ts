import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { by, CLUSTERS, catalogue, record } from '../../../test/support/library.ts';
import { breachOf, pluck } from '../../../test/support/reports.ts';
import { freshService, sharedService, type Tenant } from '../../../test/support/service.ts';
import { onPostgres } from '../../../test/support/stores.ts';
import { storeFile } from '../../platform/store/sqlite.ts';

const service = sharedService();

async function find(account: Tenant, criteria: object | string): Promise<string[]> {
  const { status, body } = await account.post(
    '/search/',
    typeof criteria === 'string' ? { free_text: criteria } : criteria,
  );
  expect(status, body.detail).toBe(200);
  return pluck(body.results, 'id');
}

const note = async (account: Tenant, text: string, more = {}): Promise<string> =>
  (await account.ingest({ title: randomUUID(), text, ...more })).threat_event_id;

test('words, phrases and values are found as typed, however the text spelled them', async () => {
  const account = await service.account();
  const hash = 'AB12'.repeat(16);
  const id = await note(
    account,
    `${'Filler comes first. '.repeat(300)}The Bank of Zürich's caches held CVE‑2024‑3400 exploits, 勒索软件 too.
    It called 203.0.113[.]45:8443, hxxps://cdn.bad-host[.]example/a/load.php?x=1 and 2001:DB8:0:0::7.
    Mail came from Ops.Desk[@]mailer.example and bücher.example. The file was ${hash}.`,
  );
  const found = [
    ...['zurich cache', '"bank of zurich"', '“Bank of Zürich', 'exploit -lockbit', 'bank -"zurich bank"', '勒索'],
    ...['cve-2024-3400', '203.0.113.45', '203[.]0[.]113[.]45', '203.0.113.45:8443', '2001:db8::7', hash.toLowerCase()],
    ...[
      'cdn.bad-host.example',
      'BAD-HOST[.]example',
      'https://cdn.bad-host.example/a/load.php?x=1',
      '"bad-host.example"',
    ],
    ...[
      'hxxp://cdn.bad-host[.]example/',
      'ops.desk@mailer.example',
      'mailer.example',
      'xn--bcher-kva.example',
      'bücher.example',
    ],
  ];
  const missed = [
    ...[
      '"zurich bank"',
      '"bank zurich"',
      'bank -zurich',
      'bank -"bank of zurich"',
      'zur',
      '索勒',
      '!!!',
      'cve-2024-340',
    ],
    ...['203.0.113.4', '3.0.113.45', '2001:db8::', 'host.example', 'bad.host.example', 'desk@mailer.example'],
    ...['https://cdn.bad-host.example/a/other.php', hash.slice(0, 32), 'bank -203.0.113[.]45'],
  ];
  for (const text of found) expect(await find(account, text), text).toEqual([id]);
  for (const text of missed) expect(await find(account, text), text).toEqual([]);
  expect(await find(await service.account(), 'zurich')).toEqual([]);
});

test('words must be in one report, an exclusion holds for all, and both follow merges, splits and erasure', async () => {
  const own = await freshService();
  const account = await own.account();
  const one = await account.ingest({ title: 'First', text: 'An aardvark.', published_at: '2026-01-01' });
  const other = await account.ingest({ title: 'Second', text: 'One zyzzyvaqua.', published_at: '2026-05-01' });
  await account.post(`/threat-events/${other.threat_event_id}/merge/`, { into: one.threat_event_id });
  expect(await find(account, 'zyzzyvaqua')).toEqual([one.threat_event_id]);
  for (const text of ['aardvark zyzzyvaqua', 'aardvark -zyzzyvaqua', '"first an"'])
    expect(await find(account, text), text).toEqual([]);

  await account.post(`/threat-events/${one.threat_event_id}/split/`, { report_ids: [other.id] });
  expect(await find(account, 'aardvark -zyzzyvaqua')).toEqual([one.threat_event_id]);
  expect(await find(account, 'zyzzyvaqua')).toEqual([(await account.read(`/events/${other.id}/`)).threat_event_id]);

  await account.delete(`/events/${other.id}/`);
  expect(await find(account, 'zyzzyvaqua')).toEqual([]);
  if (onPostgres) return;
  const { default: Database } = await import('better-sqlite3');
  const db = new Database(storeFile(own.dataDir));
  db.pragma('wal_checkpoint(truncate)');
  db.close();
  const file = readFileSync(storeFile(own.dataDir));
  expect([file.includes('ardvark'), file.includes('yzzyvaqua')]).toEqual([true, false]);
});

test('an alias that is learnt later finds its entity, and so does the id of a folded entry', async () => {
  const account = await service.account();
  const { threat_event_id: id, actors } = await account.ingest({ text: 'Nothing.', ...by('Zq Marsh') });
  const { body: cluster } = await account.post(CLUSTERS, { name: 'Ours', threat_actor_ids: [actors[0].id] });
  expect(await find(account, '"reed walker"')).toEqual([]);
  await catalogue(service, record('threat-actor', 'Quiet Lynx', { aliases: ['Zq Marsh', 'Reed Walker'] }));
  for (const criteria of ['"reed walker"', 'ReedWalker', 'lynx', 'zq marsh', { threat_actor_ids: [actors[0].id] }])
    expect(await find(account, criteria), JSON.stringify(criteria)).toEqual([id]);
  expect(await find(account, { threat_cluster_ids: [cluster.id] })).toEqual([id]);
  expect(await find(account, 'nothing -"reed walker"')).toEqual([]);
});

test('a region holds its countries, and a date finds an occurrence that an earlier report joined later', async () => {
  const account = await service.account();
  const id = await note(account, 'Russian state hackers targeted banks in Germany.', {
    published_at: '2026-03-05T18:00:00Z',
  });
  const breach = (await account.ingest({ ...breachOf('Northmoor Clinics'), published_at: '2026-02-10' }))
    .threat_event_id;
  await account.ingest({ ...breachOf('Northmoor Clinics'), published_at: '2026-02-07' });
  for (const [criteria, ids] of [
    [{ target_regions: ['Europe'] }, [id]],
    [{ target_regions: ['northern-europe', 'asia'] }, []],
    [{ target_countries: ['germany'], source_countries: ['ru'], target_sectors: ['Financial Services'] }, [id]],
    [{ date_from: '2026-03-05', date_to: '2026-03-05' }, [id]],
    [{ date_from: '2026-02-07', date_to: '2026-02-07' }, [breach]],
    [{ date_from: '2026-02-08', date_to: '2026-03-05T17:00:00Z' }, []],
    [{ date_from: '0001-01-01', date_to: '9999-12-31' }, [id, breach]],
    [{ free_text: ' ', techniques: [], relevant: null, query_tree: {}, match_logic: 'any' }, [id, breach]],
    [{ relevant: false }, [id, breach]],
    [{ relevant: true }, []],
  ] as const) {
    expect(await find(account, criteria), JSON.stringify(criteria)).toEqual(ids);
  }
});

test('bad criteria get 400 that names the cause, and no text gets 500', async () => {
  const account = await service.account();
  const leaf = { field: 'techniques', values: ['T1566'] };
  const nested = (depth: number): object => (depth > 1 ? { not: nested(depth - 1) } : leaf);
  await find(account, { query_tree: nested(8) });
  await find(account, { query_tree: { any: Array(199).fill(leaf) } });
  for (const [criteria, cause] of [
    [{ query_tree: nested(9) }, '8 levels'],
    [`{"query_tree":${'{"not":'.repeat(50_000)}1${'}'.repeat(50_001)}`, 'nested deeper'],
    [{ query_tree: { any: Array(200).fill(leaf) } }, '200 nodes'],
    [{ query_tree: { all: [leaf, { field: 'constructor', values: [] }] } }, 'query_tree.all[1].field'],
    [{ query_tree: { all: [leaf], any: [] } }, 'query_tree must be'],
    [{ query_tree: { ...leaf, values: [1] } }, 'strings'],
    [{ target_countries: ['Atlantis'] }, 'Atlantis'],
    [{ match_logic: 'some' }, 'match_logic'],
    [{ date_to: '2026-02-30' }, 'date_to'],
    [{ date_from: '2026-03-02', date_to: '2026-03-01' }, 'later than'],
    [{ free_text: 'w '.repeat(21) }, '20 words'],
  ] as const) {
    const { status, body } = await account.post('/search/', criteria);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(cause)]);
  }

  const foreign = (await (await service.account()).ingest(by('Pale Osprey'))).actors[0].id;
  const actor = (await account.ingest(by('Grey Tern'))).actors[0].id;
  const refusal = async (id: string) => (await account.post('/search/', { malware_ids: [id] })).text;
  expect(await refusal(randomUUID())).toContain('malware_ids must');
  for (const id of [foreign, actor, 'nonsense', '']) expect(await refusal(id)).toBe(await refusal(randomUUID()));

  const marks = fc.constantFrom(
    ...'"-*^:.@_+#\\\'%(){}[], \0\ud800'.split(''),
    'NEAR',
    'OR',
    'a',
    '1',
    '::',
    'é.fr',
    '://',
  );
  const texts = fc.oneof(fc.string({ unit: 'binary', maxLength: 12 }), fc.string({ unit: marks, maxLength: 16 }));
  for (const text of await fc.sample(texts, { seed: 6, numRuns: 150 })) await find(account, text);
  const saved = await account.post('/searches/', { name: 'Odd\0', criteria: { free_text: 'a\0b\ud800' } });
  expect(saved.body).toMatchObject({ name: 'Odd', criteria: { free_text: 'a b\ufffd' } });
});

test('next takes the same body again or a plain GET, and no other criteria', async () => {
  const account = await service.account();
  for (const text of ['Walrus one.', 'Two of walrus.', 'Then a third walrus came.', 'No.']) await note(account, text);
  const criteria = { free_text: 'walrus', relevant: false };
  const all = await find(account, criteria);
  expect(all).toHaveLength(3);
  const { next } = (await account.post('/search/?page_size=1', criteria)).body;
  expect(pluck(await account.all(next), 'id')).toEqual(all.slice(1));
  expect((await account.post(next, { relevant: false, free_text: 'walrus' })).body).toEqual(await account.read(next));
  expect((await account.post(next, { free_text: 'no' })).body.detail).toContain('other criteria');
  expect((await (await service.account()).get(next)).status).toBe(400);
  expect((await (await account.key({ scopes: ['threat-events.read'] })).get(next)).status).toBe(403);

  const noise = () => Array.from({ length: 25 }, () => randomUUID()).join('');
  const large = { ...criteria, query_tree: { not: { field: 'free_text', values: Array.from({ length: 20 }, noise) } } };
  const far = (await account.post('/search/?page_size=2', large)).body.next;
  expect((await account.get(far)).body.detail).toContain('POST');
  expect(pluck((await account.post(far, large)).body.results, 'id')).toEqual(all.slice(2));
});

test('a saved search runs, outlasts what it names, and stays while a rule uses it', async () => {
  const account = await service.account();
  const ids = [await note(account, 'A narwhal.'), await note(account, 'Narwhal calves were seen.')].reverse();
  const { body: cluster } = await account.post(CLUSTERS, { name: 'Brief' });
  const criteria = { free_text: 'narwhal', threat_cluster_ids: [cluster.id], match_logic: 'ANY' };
  const { body: saved } = await account.post('/searches/', { name: 'Whales', criteria });
  const path = `/searches/${saved.id}/`;
  expect(await account.all('/searches/')).toEqual([{ ...saved, name: 'Whales', criteria }]);
  await account.delete(`${CLUSTERS}${cluster.id}/`);
  const { body: page } = await account.post(`${path}run/?page_size=1`);
  expect(pluck([...page.results, ...(await account.all(page.next))], 'id')).toEqual(ids);

  const writer = await account.key({ scopes: ['search.write'] });
  expect((await writer.patch(path, { name: 'Calves' })).body).toEqual({ id: saved.id, name: 'Calves' });
  await account.patch(path, { criteria: { free_text: 'calves' } });
  expect(pluck((await account.post(`${path}run/`)).body.results, 'id')).toEqual(ids.slice(0, 1));

  const { body: rule } = await account.post('/alerts/', { name: 'Rule', saved_search_id: saved.id });
  expect((await account.delete(path)).body.detail).toContain('alert rule');
  await account.delete(`/alerts/${rule.id}/`);
  expect((await account.delete(path)).status).toBe(204);
  expect((await account.get(path)).status).toBe(404);
});
