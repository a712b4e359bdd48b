import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attackObject, bundle, cveRecord, galaxy, kev, warningList } from '../../test/support/catalogues.ts';
import { watchfloor } from '../../test/support/command.ts';
import { ACTORS, FLAWS } from '../../test/support/library.ts';
import { mockServer, REACH_MOCKS } from '../../test/support/mock-server.ts';
import { freshService, startTestService, type TestService } from '../../test/support/service.ts';
import { DAY, MINUTE } from '../platform/time.ts';

const [EXPLOITED, PUBLIC, PRIVATE] = ['CVE-2039-1001', 'CVE-2039-1002', 'CVE-2039-1003'];
const epss = (score: number) => `cve,epss,percentile\n${EXPLOITED},${score},0.9\n`;
const written = (file: unknown) => (typeof file === 'string' ? file : JSON.stringify(file));

function folderOf({ dataDir }: TestService, files: Record<string, unknown>): string {
  const folder = join(dataDir, 'catalogues');
  mkdirSync(folder, { recursive: true });
  for (const [name, file] of Object.entries(files)) writeFileSync(join(folder, name), written(file));
  return folder;
}

test('a folder is imported beside a running service, and a second import changes nothing', async () => {
  const service = await freshService();
  const account = await service.account();
  const folder = folderOf(service, {
    a: kev(EXPLOITED),
    b: epss(0.1),
    c: epss(0.5),
    'tranco10k.json': warningList('example.com'),
    LICENSE: 'Words.',
  });
  const run = async () => JSON.parse((await service.command('library', 'import', folder, '--json')).stdout);

  expect(await run()).toMatchObject({ vulnerabilities: 1, warning_lists: 1, changed: 3, files: 4, passed_over: 1 });
  const entries = await account.all(`${FLAWS}?name=${EXPLOITED}`);
  expect(entries).toMatchObject([{ known_exploited: true, epss: 0.5 }]);
  expect(await run()).toMatchObject({ changed: 0 });
  expect(await account.all(`${FLAWS}?name=${EXPLOITED}`)).toEqual(entries);
});

test('each named file that cannot be used gets a line, and the rest arrive', async () => {
  const service = await freshService();
  const files = { broken: '{"a', notes: 'Words.', 'ours.json': warningList('example.com'), good: kev(EXPLOITED) };
  const folder = folderOf(service, files);
  const paths = ['missing', ...Object.keys(files)].map((name) => join(folder, name));
  const { code, stderr } = await service.command('library', 'import', ...paths);
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /missing: there is no such.*\n.*broken: it is not valid JSON.*\n.*notes: it is not ATT&CK.*\n.*"ours".*\n$/,
  );
  expect(await (await service.account()).all(`${FLAWS}?name=${EXPLOITED}`)).toHaveLength(1);
});

/** A mirror of every catalogue. Only the command is told of it, and the service has to remember. */
async function mirrored(start = freshService) {
  const state = { actor: 'Zarn Heron', failing: 'nothing', stalls: false };
  function fileAt(path: string) {
    const name = path.split('/').at(-1).replace('.json', '');
    if (path.includes('/clusters/')) return galaxy(name, {});
    if (path.includes('/lists/')) return warningList('example.com');
    if (path.includes('/api/cve/')) return cveRecord(name);
    if (path.includes('epss')) return epss(0.5);
    return path.includes('cisa.gov') ? kev(EXPLOITED) : bundle(attackObject('G9001', state.actor));
  }
  const mirror = await mockServer(({ url, headers }, response) => {
    if (state.stalls) return;
    const etag = `"${state.actor}"`;
    if (url.includes(state.failing)) response.writeHead(500).end();
    else if (headers['if-none-match'] === etag) response.writeHead(304).end();
    else response.writeHead(200, { etag }).end(written(fileAt(url)));
  });
  // Were the mirror forgotten, this proxy would keep the requests on this machine.
  const settings = { ...REACH_MOCKS, https_proxy: mirror.url, no_proxy: '127.0.0.1' };
  const service = await start({ settings });
  const sync = (...args: string[]) =>
    watchfloor({ ...service.env, WATCHFLOOR_LIBRARY_MIRROR: mirror.url }, 'library', 'sync', ...args);
  const asked = () => mirror.requests.splice(0).map(({ url }) => url);
  async function after(time: number) {
    asked();
    service.advance(time);
    await service.enrich();
    return asked();
  }
  return { service, account: await service.account(), state, mirror, sync, asked, after };
}

test('a sync outlasts a failing download, asks for no private CVE, and takes EPSS only when told to', async () => {
  const { service, account, state, sync, asked } = await mirrored();
  await service.share({ title: 'A flaw', text: `A patch is out for ${PUBLIC}.` });
  await account.ingest({ text: `They exploited ${PRIVATE}.` });
  state.failing = '/';
  expect(await sync()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: No catalogue could be downloaded.*HTTP 500.\n$/),
  });
  asked();

  state.failing = 'malpedia';
  expect(await sync()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/malpedia.json: the answer was HTTP 500.\n$/),
  });
  expect(asked().filter((path) => /CVE|epss/.test(path))).toEqual(
    [PUBLIC, EXPLOITED].map((cve) => `/cveawg.mitre.org/api/cve/${cve}`),
  );
  expect(await account.all(`${FLAWS}?name=${EXPLOITED}`)).toMatchObject([
    { cvss: 9.8, known_exploited: true, epss: null },
  ]);

  state.failing = 'nothing';
  expect((await sync('--epss')).code).toBe(0);
  expect(asked().filter((path) => path.includes('CVE'))).toEqual([]);
  expect(await account.all(`${FLAWS}?name=${EXPLOITED}`)).toMatchObject([{ epss: 0.5 }]);
});

test('the library refreshes daily only once synced, retries after a failure, and can be stopped', async () => {
  const { account, state, sync, after } = await mirrored();
  const actors = async () => (await account.all(`${ACTORS}?q=zarn`)).map(({ name }) => name);
  expect(await after(MINUTE)).toEqual([]);
  await sync();
  expect(await after(DAY / 2)).toEqual([]);

  Object.assign(state, { actor: 'Zarn Egret', failing: 'enterprise' });
  expect(await after(DAY / 2)).not.toEqual([]);
  expect(await actors()).toEqual(['Zarn Heron']);
  state.failing = 'nothing';
  expect(await after(MINUTE)).toEqual([]);
  await after(30 * MINUTE);
  expect(await actors()).toEqual(['Zarn Egret']);
  expect(await after(DAY / 2)).toEqual([]);

  await sync('--stop');
  expect(await after(2 * DAY)).toEqual([]);
});

test('a shutdown does not wait for a stalled download', async () => {
  const { service, state, mirror, sync, asked } = await mirrored(startTestService);
  await sync();
  asked();
  state.stalls = true;
  service.advance(DAY);
  const refreshing = service.enrich();
  await once(mirror.server, 'request');
  await Promise.all([service.stop(), refreshing]);
  expect(asked()).toHaveLength(1);
});
