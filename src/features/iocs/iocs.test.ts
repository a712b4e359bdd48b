import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { EVER, listing, pluck } from '../../../test/support/reports.ts';
import { freshService, sharedService } from '../../../test/support/service.ts';

const service = sharedService();
const SHA256 = hash('sha256', 'loader');

async function accountWith(...values: string[]) {
  const account = await service.account();
  await account.ingest(listing(...values));
  return account;
}

test('a row is the refanged value with what all its reports say of it', async () => {
  const account = await service.account();
  await account.ingest({ ...listing('Login.Example[.]COM'), published_at: '2026-03-05' });
  await account.ingest({ ...listing('login[.]example[.]com'), published_at: '2026-03-01' });

  expect(await account.all('/iocs/')).toEqual([
    {
      id: expect.any(String),
      kind: 'domain',
      value: 'login.example.com',
      tlp: 'TLP:RED',
      verdict: 'MALICIOUS',
      confidence: expect.any(Number),
      whitelisted: false,
      whitelist_reason: null,
      retracted: false,
      first_seen: '2026-03-01T00:00:00.000000Z',
      last_seen: '2026-03-05T00:00:00.000000Z',
      valid_until: '2027-03-05T00:00:00.000000Z',
      report_count: 2,
      created_at: expect.stringMatching(/Z$/),
      updated_at: expect.stringMatching(/Z$/),
    },
  ]);
});

test('a value known publicly and privately is two rows, and one for everyone else', async () => {
  const own = await freshService();
  const [account, other] = [await own.account(), await own.account()];
  await own.share({ title: 'Public', ...listing('203.0.113[.]47') });
  const shared = await other.all('/iocs/');
  await account.ingest(listing('203.0.113[.]47'));

  const rows = await account.all('/iocs/');
  expect(rows).toMatchObject([{ value: '203.0.113.47', tlp: 'TLP:RED', report_count: 1 }, ...shared]);
  expect((await account.read('/iocs/lookup/?value=203.0.113.47')).results).toEqual(rows);
  expect(await account.all('/iocs/?tlp=TLP:WHITE')).toEqual(shared);
  expect(await other.all('/iocs/')).toEqual(shared);
});

test('filters select rows, and a search takes its text literally', async () => {
  const [percent, underscore, plain] = ['a%20b', 'a_b', 'aXb!c'].map((path) => `http://203.0.113.9/${path}`);
  const account = await accountWith(SHA256, ...[percent, underscore, plain].map((url) => url.replace('tt', 'xx')));
  const all = await account.all('/iocs/');
  const [{ confidence }] = await account.all('/iocs/?kind=sha256');

  for (const [query, values] of Object.entries({
    'kind=SHA256': [SHA256],
    'kind=url&verdict=malicious': [plain, underscore, percent],
    'verdict=benign': [],
    'tlp=tlp:red&whitelisted=false': pluck(all, 'value'),
    'tlp=TLP:AMBER%2BSTRICT': [],
    'whitelisted=true': [],
    [`kind=sha256&min_confidence=${confidence}`]: [SHA256],
    [`kind=sha256&min_confidence=${confidence + 1}`]: [],
    'search=a_b': [underscore],
    'search=/a%25': [percent],
    'search=AxB!': [plain],
    'search=113[.]9/a_': [underscore],
    "search=' or 1=1 --": [],
  })) {
    expect(pluck(await account.all(`/iocs/?${query}`), 'value'), query).toEqual(values);
  }
  for (const query of ['kind=hash', 'verdict=bad', 'tlp=blue', 'search=ab', 'whitelisted=x', 'min_confidence=101']) {
    const { status, body } = await account.get(`/iocs/?${query}`);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(query.split('=')[0])]);
  }
});

describe('lookup', () => {
  test('finds a value in any case, defanged or not, and an address in its range, in the order asked', async () => {
    const url = 'https://files.example.net/Loader.bin';
    const account = await accountWith(SHA256, 'login.example[.]com', url.replace('tt', 'xx'), '198.51.100[.]0/25');
    const cases = [
      ['LOGIN[.]Example[.]com', 'login.example.com'],
      ['other.example.com'],
      [` ${SHA256.toUpperCase()} `, SHA256],
      ['hxxps://FILES.example[.]net/loader.bin', url],
      ['198.51.100[.]127', '198.51.100.0/25'],
      ['198.51.100.128'],
      ['198.51.100.0/25', '198.51.100.0/25'],
      ['198.51.100.0/24'],
      [''],
      ['login.example.com', 'login.example.com'],
    ];
    const { body } = await account.post('/iocs/lookup/', { values: pluck(cases, 0) });

    expect(body.results).toMatchObject(
      cases.map(([value, ...hits]) => ({ value, found: hits.length > 0, results: hits.map((value) => ({ value })) })),
    );
    expect(await account.read(`/iocs/lookup/?value=${encodeURIComponent(cases[0][0])}`)).toEqual(body.results[0]);
  });

  test('takes up to 1,000 values', async () => {
    const account = await service.account();
    const values = Array.from({ length: 1001 }, (_, at) => `10.${at >> 8}.${at & 255}.1`);

    expect((await account.post('/iocs/lookup/', { values: [] })).body).toEqual({ results: [] });
    expect((await account.post('/iocs/lookup/', { values: values.slice(1) })).body.results).toHaveLength(1000);
    expect((await account.post('/iocs/lookup/', { values })).body.detail).toMatch(/values.*1,000/);
    expect((await account.get('/iocs/lookup/')).body.detail).toBe('value is required.');
  });
});

describe('export', () => {
  test('holds every row past 1,000, in CSV and in STIX', async () => {
    const hashes = Array.from({ length: 2100 }, (_, at) => hash('sha256', String(at)));
    const account = await accountWith(...hashes, '203.0.113[.]47');
    const csv = await account.get('/iocs/export/?kind=sha256');
    const [header, ...lines] = csv.text.trimEnd().split('\r\n');

    expect(csv.headers['content-type']).toContain('text/csv');
    expect(header.split(',')).toEqual(Object.keys((await account.read('/iocs/')).results[0]));
    expect(lines.map((line) => line.split(',')[2])).toEqual(hashes.toReversed());
    expect(pluck((await account.read('/iocs/export/?kind=sha256&format=stix')).objects.slice(1), 'pattern')).toEqual(
      hashes.toReversed().map((value) => `[file:hashes.'SHA-256' = '${value}']`),
    );
  });

  test('of nothing is a header, or a bundle with no empty list', async () => {
    const account = await service.account();
    expect((await account.get('/iocs/export/')).text).toMatch(/^id,kind,value,.*\r\n$/);
    expect(Object.keys(await account.read('/iocs/export/?format=stix'))).toEqual(['type', 'id']);
    expect((await account.get('/iocs/export/?format=xml')).status).toBe(400);
  });

  test('keeps a value with a comma in one cell', async () => {
    const account = await accountWith('hxxp://203.0.113[.]9/a?b=1,2');
    expect((await account.get('/iocs/export/?kind=url')).text).toContain(',"http://203.0.113.9/a?b=1,2",');
  });
});

test('a filtered sync gets the retraction of a value that stopped passing the filter before it went', async () => {
  const account = await service.account();
  const named = await account.ingest(listing('files.example[.]net'));
  const hosting = await account.ingest(listing('hxxps://files.example[.]net/loader.bin'));
  const sync = '/iocs/?kind=domain&verdict=malicious&since=';
  const { rows, watermark } = await account.walk(sync + EVER);

  await account.delete(`/events/${named.id}/`);
  expect(await account.all('/iocs/?kind=domain')).toMatchObject([{ verdict: 'SUSPICIOUS' }]);
  await account.delete(`/events/${hosting.id}/`);

  expect(await account.all(sync + watermark)).toMatchObject([{ id: rows[0].id, retracted: true }]);
});
