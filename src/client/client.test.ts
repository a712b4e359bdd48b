import { execFile } from 'node:child_process';
import { request } from 'node:http';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { mockServer } from '../../test/support/mock-server.ts';
import { breachOf, listing, pluck } from '../../test/support/reports.ts';
import { freshService, sharedService } from '../../test/support/service.ts';
import { ApiError, ConnectionError, CreditsExhaustedError, createClient, EnrichmentFailedError } from './client.ts';

const service = sharedService();

const clientOf = ({ secret }, url = service.url, retries?: number) => createClient({ url, key: secret, retries });

const addresses = (count: number, from = 1) => Array.from({ length: count }, (_, at) => `203.0.113.${from + at}`);

/** Stands before the service. `meddle` gets each of its answers, and returns true if it has dealt with the call. */
const proxyTo = (url: string, meddle = (_response, _count: number): unknown => false) => {
  let count = 0;
  return mockServer((incoming, response) => {
    const { method, headers } = incoming;
    const passed = request(url + incoming.url.replace('/behind', ''), { method, headers }, async (answer) => {
      if (await meddle(response, count++)) answer.resume();
      else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(passed);
  });
};

const enriching = (own) => proxyTo(own.url, () => own.enrich().then(() => false));

test('a list is one page when awaited, and every row when iterated, also where it is posted', async () => {
  const account = await service.account();
  await account.ingest(listing(...addresses(30)));
  for (const victim of ['Northmoor Clinics', 'Quillon Bank', 'Pellam Energy']) await account.ingest(breachOf(victim));
  // Behind a path that the links do not have.
  const client = clientOf(account, `${(await proxyTo(service.url)).url}/behind/`);

  expect((await client.listIocs()).results).toHaveLength(25);
  expect(await Array.fromAsync(client.listIocs({ kind: 'ip' }))).toEqual(await account.all('/iocs/?kind=ip'));
  expect(await Array.fromAsync(client.search({ free_text: 'ransomware', page_size: 2 }))).toHaveLength(3);
  const csv = await (await client.exportIocs({ format: 'csv' })).text();
  expect(csv.trim().split('\n')).toHaveLength(31);
});

test('ingestAndWait gives the complete report of a text or a file, and throws for one that fails', async () => {
  const own = await freshService({
    beforeAnalysis([{ title }]) {
      if (title === 'Broken') throw new Error('It cannot be analysed.');
    },
  });
  const client = clientOf(await own.account(), (await enriching(own)).url);
  expect(await client.ingestAndWait(breachOf('Quillon Bank', '192.0.2[.]7'))).toMatchObject({ ioc_count: 1 });
  const file = new File([listing('192.0.2.8', '192.0.2.9').text], 'notes.txt');
  expect(await client.ingestAndWait({ file, title: 'Notes', url: null, malwares: [{ name: 'Emotet' }] })).toMatchObject(
    {
      title: 'Notes',
      ioc_count: 2,
      malware: [{ name: 'Emotet' }],
    },
  );

  const hurried = await proxyTo(own.url, () => own.enrich().then(() => own.advance(20_000_000)));
  const failing = clientOf(await own.account(), hurried.url).ingestAndWait({ title: 'Broken', text: 'Some text.' });
  await expect(failing).rejects.toThrow(EnrichmentFailedError);
});

test('a sync that is broken off after any page goes on from its checkpoint and misses nothing', async () => {
  const account = await service.account();
  const client = clientOf(account);
  const first = await account.ingest(listing(...addresses(12)));
  const held = new Map();
  let since: string | undefined;
  async function takeOnePage() {
    const { value } = await client.syncIocs({ since, page_size: 5, verdict: 'MALICIOUS' }).next();
    for (const ioc of value.iocs) ioc.retracted ? held.delete(ioc.id) : held.set(ioc.id, ioc.value);
    since = value.checkpoint;
    return value.iocs.length;
  }

  await takeOnePage();
  expect(held.size).toBe(5);
  await account.ingest(listing(...addresses(7, 10)));
  await takeOnePage();
  await client.deleteReport({ id: first.id });
  while (await takeOnePage());
  expect([...held.values()].sort()).toEqual(addresses(7, 10).sort());
  expect(await Array.fromAsync(client.syncIocs({ since }))).toEqual([{ iocs: [], checkpoint: since }]);
});

test.each([
  ['a text', () => breachOf('Quillon Bank')],
  ['a file', () => ({ file: new File(['Some text.'], 'notes.txt') })],
])('an ingest of %s whose answers are lost is stored and charged once', async (_, report) => {
  const account = await service.account();
  const proxy = await proxyTo(service.url, (response, count) => {
    if (count === 0) return response.destroy();
    return count === 1 && response.writeHead(503, { 'retry-after': '0' }).end('<h1>Down</h1>');
  });
  const receipt = await clientOf(account, proxy.url).ingestReport(report());
  expect(proxy.requests).toHaveLength(3);
  expect((await account.read('/usage/')).credits_used).toBe(10);
  expect(pluck(await account.all('/events/'), 'id')).toEqual([receipt.event_instance_id]);
});

test('a call that fails after its write was saved gives what is needed not to write twice', async () => {
  const account = await service.account({ credits: 10 });
  const proxy = await proxyTo(service.url, (response) => response.writeHead(504).end());
  const report = breachOf('Quillon Bank');
  const { idempotencyKey } = await clientOf(account, proxy.url, 0)
    .ingestReport(report)
    .catch((error) => error);
  // The repeat is free, and no credit is left to look at the report.
  await expect(clientOf(account).ingestAndWait(report, { idempotencyKey })).rejects.toMatchObject({
    name: 'WaitEndedError',
    reportId: expect.any(String),
    cause: expect.any(CreditsExhaustedError),
  });
});

test('a deletion whose answer was lost has succeeded, while one of nothing is refused', async () => {
  const account = await service.account();
  const { id } = await account.ingest({});
  const proxy = await proxyTo(
    service.url,
    (response, count) => count === 0 && response.writeHead(502, { 'retry-after': '0' }).end(),
  );
  const client = clientOf(account, proxy.url);
  await client.deleteReport({ id });
  await expect(client.deleteReport({ id })).rejects.toMatchObject({ status: 404, requestId: expect.any(String) });
});

test('Retry-After sets the wait, and exhausted credits are not waited for', async () => {
  const account = await service.account({ credits: 1 });
  const limitedFor = (seconds: string) =>
    proxyTo(service.url, (response, count) => {
      const headers = { 'retry-after': seconds, 'x-credits-remaining': '1' };
      return count < 20 && response.writeHead(429, headers).end('{"detail": "Slow down."}');
    });
  // Left to itself, the client would wait minutes between so many tries.
  const brief = await limitedFor('0');
  expect(await clientOf(account, brief.url, 20).getUsage()).toMatchObject({ credits_remaining: 1 });
  const long = await limitedFor('3600');
  await expect(clientOf(account, long.url).getUsage()).rejects.toMatchObject({ name: 'ApiError', status: 429 });
  expect(long.requests).toHaveLength(1);

  const lookup = clientOf(account, brief.url).lookUpIocs({ values: ['192.0.2.1'] });
  const error = await lookup.catch((error) => error);
  expect(error).toBeInstanceOf(CreditsExhaustedError);
  expect(error.resetsAt.getUTCDate()).toBe(1);
  expect(brief.requests).toHaveLength(22);
});

test('mistakes are named, and the key follows no redirect', async () => {
  const account = await service.account();
  const client = clientOf(account);
  await expect(client.listIocs({ knid: 'ip' })).rejects.toThrow(/knid/);
  await expect(Array.fromAsync(client.listIocs({ kind: 'nothing' }))).rejects.toThrow(ApiError);
  await expect(client.getReport({ id: '..' })).rejects.toThrow('id must be an id.');
  expect(() => createClient({ url: 'localhost:8080', key: 'k' })).toThrow('http://');

  const elsewhere = await mockServer((_, response) => response.end('{}'));
  const moved = await mockServer((_, response) => response.writeHead(307, { location: elsewhere.url }).end());
  await expect(clientOf(account, moved.url).getUsage()).rejects.toThrow(`pointing to ${elsewhere.url}`);
  expect(elsewhere.requests).toEqual([]);
  const deaf = await mockServer((_, response) => response.destroy());
  await expect(clientOf(account, deaf.url, 0).getUsage()).rejects.toThrow(ConnectionError);
});

test.each([
  ['client', /dist\/client\//],
  ['extract', /dist\/(extract|analysis|formats)\/|dist\/platform\/\w+\.js|node_modules\/(tldts|ipaddr|wordlist)/],
])('importing watchfloor/%s loads none of the server', async (name, allowed) => {
  const script = `import { registerHooks } from 'node:module';
    registerHooks({ load: (url, context, next) => (url.startsWith('file:') && console.log(url), next(url, context)) });
    await import('watchfloor/${name}');`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', script]);
  const loaded = stdout.trim().split('\n');
  expect(loaded[0]).toContain(`dist/${name}/${name}.js`);
  expect(loaded.filter((url) => !allowed.test(url))).toEqual([]);
});
