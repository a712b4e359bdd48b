import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { adminKey, revoke } from '../../../test/support/access.ts';
import { send } from '../../../test/support/client.ts';
import { sharedService } from '../../../test/support/service.ts';
import { DAY, MINUTE, SECOND } from '../../platform/time.ts';

const service = sharedService();
const list = (headers: Record<string, string>, query = '') =>
  send('GET', `${service.url}/api/v1/events/${query}`, { headers });

describe('keys', () => {
  test.each([
    ['svc_live_', false],
    ['svc_test_', true],
  ])('a %s key works alike in both headers', async (prefix, isTest) => {
    const account = await service.account();
    const { id } = await account.ingest({});
    const { secret } = await account.key({ test: isTest });
    expect(secret).toMatch(new RegExp(`^${prefix}[0-9A-Za-z]+$`));
    for (const headers of [
      { 'X-API-Key': secret },
      { Authorization: `Bearer ${secret}` },
      { authorization: `bearer ${secret}` },
    ]) {
      expect((await list(headers)).body.results).toMatchObject([{ id }]);
    }
  });

  test('a key in the query, under another scheme or with another prefix opens nothing', async () => {
    const { secret } = await service.account();
    for (const answer of [
      await list({}, `?api_key=${secret}`),
      await list({ authorization: `Basic ${secret}` }),
      await list({ authorization: secret }),
      await list({ 'x-api-key': secret.replace('live', 'test') }),
    ]) {
      expect(answer).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
      expect(answer.text).not.toContain(secret.slice(-20));
    }
  });

  test('no answer lets a browser use a key, or a cache keep it', async () => {
    const account = await service.account();
    const origin = { origin: 'https://app.example.com', 'access-control-request-method': 'GET' };
    const preflight = await send('OPTIONS', `${service.url}/api/v1/events/`, { headers: origin });
    for (const { headers } of [preflight, await account.get('/events/', origin)]) {
      expect(Object.keys(headers).filter((name) => name.startsWith('access-control'))).toEqual([]);
      expect(headers['cache-control']).toBe('no-store');
    }
  });

  test('the store holds no secret', async () => {
    const { secret, keyId } = await service.account();
    const row = await service.store.unbound.first((db) =>
      db.selectFrom('api_keys').selectAll().where('id', '=', keyId),
    );
    expect(row).toMatchObject({ prefix: 'svc_live_', last_four: secret.slice(-4) });
    expect(JSON.stringify(row)).not.toContain(secret.slice(9, 20));
  });

  test('a key in steady use is refused within 30 seconds of its revocation, and its successor works', async () => {
    const account = await service.account();
    const successor = await account.key();
    expect((await account.get('/events/')).status).toBe(200);
    await revoke(service, account);
    for (let second = 0; second < 29; second++) {
      await account.get('/usage/');
      service.advance(SECOND);
    }
    expect(await account.get('/events/')).toMatchObject({ status: 401, text: expect.stringContaining('revoked') });
    expect((await successor.get('/events/')).status).toBe(200);
  });

  test('a key in use stops at its expiry', async () => {
    const key = await (await service.account()).key({ expires: service.clock() + DAY });
    service.advance(DAY - MINUTE);
    expect((await key.get('/events/')).status).toBe(200);
    service.advance(MINUTE);
    expect(await key.get('/events/')).toMatchObject({ status: 401, text: expect.stringContaining('expired') });
  });

  test("a creator's leaving stops their keys within 30 seconds, and no others", async () => {
    const account = await service.account();
    const key = await adminKey(service, account);
    expect((await key.get('/events/')).status).toBe(200);
    await key.leave();
    service.advance(29 * SECOND);
    expect(await key.get('/events/')).toMatchObject({ status: 409, text: expect.stringContaining('Rotate') });
    expect((await account.get('/events/')).status).toBe(200);
  });

  test('a 403 names every missing scope, and a write scope implies no read', async () => {
    const key = await (await service.account()).key({ scopes: ['events.write'] });
    expect((await key.get(`/events/${randomUUID()}/iocs/`)).body.detail).toBe('Missing scope: events.read, iocs.read');
  });
});

test('checks run in the order 401, 409, rate 429, 403, 400, credit 429, 404', async () => {
  const account = await service.account();
  const missing = `/events/${randomUUID()}/`;
  const invalid = `${missing}?colour=red`;
  const broke = await account.key({ creditCap: 0 });
  const worst = await adminKey(service, account, { scopes: ['orgs.read'], rateLimit: 1, creditCap: 0 });

  expect((await account.get(missing)).status).toBe(404);
  for (const path of [missing, '/events/nonsense/']) {
    expect(await broke.get(path)).toMatchObject({ status: 429, text: expect.stringContaining('credits') });
  }
  expect((await broke.get(invalid)).status).toBe(400);
  expect((await broke.get(`/events/?threat_event=${randomUUID()}`)).status).toBe(400);
  expect((await broke.post('/events/ingest/', '{')).status).toBe(403);
  expect((await worst.get(invalid)).status).toBe(403);
  expect(await worst.get(invalid)).toMatchObject({ status: 429, text: expect.stringContaining('Rate limit') });
  await worst.leave();
  service.advance(5 * SECOND);
  expect((await worst.get(invalid)).status).toBe(409);
  await revoke(service, worst);
  service.advance(5 * SECOND);
  expect((await worst.get(invalid)).status).toBe(401);
});

describe('the rate limit', () => {
  test('is 1,200 a minute unless set', async () => {
    const key = await adminKey(service, await service.account());
    expect((await key.get('/events/')).headers).toMatchObject({
      'x-ratelimit-limit': '1200',
      'x-ratelimit-remaining': '1199',
    });
  });

  test('counts each key apart, and lifts after Retry-After', async () => {
    const account = await service.account();
    const [key, sibling] = [await account.key({ rateLimit: 5 }), await account.key({ rateLimit: 5 })];
    const burst = await Promise.all(Array.from({ length: 12 }, () => key.get('/events/')));
    expect(burst.filter(({ status }) => status === 200)).toHaveLength(5);
    expect((await sibling.get('/events/')).headers['x-ratelimit-remaining']).toBe('4');

    service.advance(20 * SECOND);
    const { status, headers } = await key.get('/events/');
    const wait = Number(headers['retry-after']);
    expect(status).toBe(429);
    expect(wait).toBeLessThanOrEqual(40);
    expect(Math.abs(Number(headers['x-ratelimit-reset']) - service.clock() / SECOND - wait)).toBeLessThan(3);
    service.advance(wait * SECOND);
    expect((await key.get('/events/')).status).toBe(200);
  });
});
