import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { mockServer, REACH_MOCKS } from '../../../test/support/mock-server.ts';
import { readSettings } from '../settings.ts';
import { mayReach, readRanges } from './addresses.ts';
import { createOutbound, type Resolver } from './client.ts';

const toLoopback: Resolver = async () => ['127.0.0.1'];

function client(env: Record<string, string> = REACH_MOCKS, resolve = toLoopback) {
  const outbound = createOutbound(readSettings(env).outbound, resolve);
  onTestFinished(outbound.close);
  return outbound;
}

const redirecting = (location: string) => mockServer((_, response) => response.writeHead(302, { location }).end());

test('only public addresses and the listed ranges may be reached', () => {
  const inner = ['127.0.0.1', '0.0.0.0', '10.1.2.3', '172.16.0.1', '192.168.1.1', '169.254.1.1', '100.64.0.1'];
  const inner6 = [
    '::',
    '::1',
    'fe80::1',
    'fd00::1',
    'ff02::1',
    '::ffff:10.0.0.1',
    '::a00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
  ];
  const outer = ['11.0.0.1', '2a00::1', '::ffff:11.0.0.1', '64:ff9b::b00:1'];
  const all = [...inner, ...inner6, ...outer];
  expect(all.filter((address) => mayReach(address, []))).toEqual(outer);
  expect(all.filter((address) => mayReach(address, readRanges('10.1.0.0/16, fd00::1')))).toEqual([
    '10.1.2.3',
    'fd00::1',
    ...outer,
  ]);
  expect(() => readSettings({ WATCHFLOOR_OUTBOUND_ALLOW: 'intranet' })).toThrow(/OUTBOUND_ALLOW must be/);
});

test.each(['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'feed.test'])('%s is refused by default', async (host) => {
  const mock = await mockServer((_, response) => response.end());
  await expect(client({}).fetch(`http://${host}:${mock.port}/?key=secret`)).rejects.toMatchObject({
    reason: 'refused',
    message: expect.not.stringContaining('secret'),
  });
  expect(mock.requests).toEqual([]);
});

test('an https address is refused before any connection is made', async () => {
  const { server, port } = await mockServer((_, response) => response.end());
  let connections = 0;
  server.on('connection', () => connections++);
  await expect(client({}).fetch(`https://feed.test:${port}/`)).rejects.toMatchObject({ reason: 'refused' });
  expect(connections).toBe(0);
});

test('a name is resolved once, and the connection goes to that answer', async () => {
  const mock = await mockServer((request, response) => response.end(request.headers.host));
  const asked: string[] = [];
  const outbound = client(REACH_MOCKS, (host) => {
    asked.push(host);
    return toLoopback(host);
  });
  expect(String((await outbound.fetch(`http://feed.test:${mock.port}/`)).body)).toBe(`feed.test:${mock.port}`);
  expect(asked).toEqual(['feed.test']);
});

test('a redirect is checked like the first address, also when just one address of its host is barred', async () => {
  const inner = await mockServer((_, response) => response.end());
  const outbound = client(REACH_MOCKS, async () => ['127.0.0.1', '127.0.0.2']);
  for (const location of [`http://inner.test:${inner.port}/`, 'data:,text']) {
    await expect(outbound.fetch((await redirecting(location)).url)).rejects.toMatchObject({ reason: 'refused' });
  }
  expect(inner.requests).toEqual([]);
});

test('credentials follow a redirect within their origin and no further', async () => {
  const other = await mockServer((_, response) => response.end('arrived'));
  const first = await mockServer(({ url }, response) =>
    response.writeHead(307, { location: url === '/' ? '/moved' : other.url }).end(),
  );
  const answer = await client().fetch(first.url.replace('//', '//me:p%40ss@'), { headers: { 'Auth-Key': 'secret' } });
  expect([String(answer.body), answer.url]).toEqual(['arrived', `${other.url}/`]);
  expect(first.requests[1].headers).toMatchObject({ 'auth-key': 'secret', authorization: `Basic ${btoa('me:p@ss')}` });
  expect(JSON.stringify(other.requests[0].headers)).not.toMatch(/secret|Basic/);
});

test('a loop of redirects ends, and a POST follows none', async () => {
  const { url } = await redirecting('/');
  await expect(client().fetch(url)).rejects.toMatchObject({ reason: 'redirects' });
  expect((await client().fetch(url, { method: 'POST', body: '{}' })).status).toBe(302);
});

test('validators make the next request conditional', async () => {
  const { url } = await mockServer(({ headers }, response) =>
    headers['if-none-match'] === '"1"'
      ? response.writeHead(304).end()
      : response.writeHead(200, { etag: '"1"', 'content-encoding': 'gzip' }).end(gzipSync('news')),
  );
  const { body, validators } = await client().fetch(url);
  expect([String(body), (await client().fetch(url, { validators })).status]).toEqual(['news', 304]);
});

test.each([
  ['streamed', {}, Buffer.alloc(2000)],
  ['declared', { 'content-length': 2000 }, Buffer.alloc(1)],
  [
    'packed',
    { 'content-encoding': 'gzip', 'content-length': gzipSync(Buffer.alloc(2000)).length },
    gzipSync(Buffer.alloc(2000)),
  ],
])('a body past the limit is refused: %s', async (_, headers, bytes) => {
  const { url } = await mockServer((_, response) => response.writeHead(200, headers).write(bytes));
  await expect(client().fetch(url, { megabytes: 0.001 })).rejects.toMatchObject({ reason: 'too-large' });
});

test('a stalled body and a stalled resolver both run out of time', async () => {
  const { url, port } = await mockServer((_, response) => response.write('half'));
  const outbound = client(REACH_MOCKS, () => new Promise(() => {}));
  for (const address of [url, `http://feed.test:${port}`]) {
    await expect(outbound.fetch(address, { seconds: 0.05 })).rejects.toMatchObject({ reason: 'timeout' });
  }
});

test('the caller can cancel a request', async () => {
  const { url, server } = await mockServer(() => {});
  const stopping = new AbortController();
  once(server, 'request').then(() => stopping.abort(new Error('stopping')));
  await expect(client().fetch(url, { signal: stopping.signal })).rejects.toThrow('stopping');
});

test('a proxy is asked for public names, and never for inner or unknown ones', async () => {
  const proxy = await mockServer((_, response) => response.end('proxied'));
  const tunnels: string[] = [];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 7\r\n\r\nproxied'));
  });
  const outbound = client({ HTTP_PROXY: proxy.url }, (host) =>
    host === 'inner.example.com' ? toLoopback(host) : Promise.reject(new Error('no such name')),
  );
  expect(String((await outbound.fetch('http://feed.example.com/')).body)).toBe('proxied');
  await expect(outbound.fetch('http://inner.example.com/')).rejects.toMatchObject({ reason: 'refused' });
  await expect(outbound.fetch('http://intranet/')).rejects.toThrow('no such name');
  expect(tunnels.length + proxy.requests.length).toBe(1);
});
