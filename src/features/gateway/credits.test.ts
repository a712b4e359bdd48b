import { beforeEach, describe, expect, test } from 'vitest';
import { creditsLeft, setClock } from '../../../test/support/access.ts';
import type { Answer } from '../../../test/support/client.ts';
import { sharedService } from '../../../test/support/service.ts';
import { SCOPES } from '../../platform/http/scopes.ts';
import { DAY, MINUTE, SECOND } from '../../platform/time.ts';

const service = sharedService();
const REPORT = { title: 'A note', text: 'Nothing happened.' };

beforeEach(() => setClock(service, '2040-12-30T12:00:00Z'));

const inParallel = (count: number, call: (index: number) => Promise<Answer>) =>
  Promise.all(Array.from({ length: count }, (_, index) => call(index)));

function tally(answers: Answer[]) {
  const counts: Record<number, number> = {};
  for (const { status } of answers) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

describe('credits', () => {
  test('are one pool of 1,000,000 for the keys of an account', async () => {
    const account = await service.account();
    await account.post('/events/ingest/', REPORT);
    expect((await (await account.key()).get('/events/')).headers).toMatchObject({
      'x-credits-limit': '1000000',
      'x-credits-remaining': '999989',
    });
  });

  test('stop a key at its cap or at the end of the pool, whichever comes first', async () => {
    const account = await service.account({ credits: 5 });
    const [first, second] = [await account.key({ creditCap: 3 }), await account.key({ creditCap: 3 })];
    expect(tally(await inParallel(5, () => first.get('/events/')))).toEqual({ 200: 3, 429: 2 });
    expect((await second.get('/usage/')).headers).toMatchObject({ 'x-credits-limit': '3', 'x-credits-remaining': '2' });
    expect(tally(await inParallel(5, () => second.get('/events/')))).toEqual({ 200: 2, 429: 3 });
  });

  test('that are too few give a 429 with the cost and the balance, and still buy a cheaper call', async () => {
    const account = await service.account({ credits: 7 });
    const answer = await account.post('/events/ingest/', REPORT);
    expect(answer).toMatchObject({ status: 429, headers: { 'x-credits-remaining': '0' } });
    expect(answer.body.detail).toMatch(/10 credits.* 7\b/);
    expect(await account.all('/events/')).toEqual([]);
  });

  test('come back, for the pool and the cap, when Retry-After reaches the next UTC month', async () => {
    const key = await (await service.account({ credits: 1 })).key({ creditCap: 1 });
    await key.read('/events/');
    const wait = Number((await key.get('/events/')).headers['retry-after']) * SECOND;
    expect(wait).toBeLessThanOrEqual(1.5 * DAY);
    service.advance(wait - MINUTE);
    expect((await key.get('/events/')).status).toBe(429);
    service.advance(MINUTE);
    expect(tally(await inParallel(2, () => key.get('/events/')))).toEqual({ 200: 1, 429: 1 });
  });

  test('are checked before existence, also when another key has just spent them', async () => {
    const account = await service.account({ credits: 2 });
    await account.read('/events/');
    await (await account.key()).read('/events/');
    expect((await account.get(`/events/${account.id}/`)).status).toBe(429);
  });
});

describe('200 parallel calls', () => {
  async function twoKeys(credits: number) {
    const account = await service.account({ credits });
    return [account, await account.key({ scopes: SCOPES })] as const;
  }

  test('on 50 credits give exactly 50 reads, each with a balance of its own', async () => {
    const keys = await twoKeys(50);
    const answers = await inParallel(200, (index) => keys[index % 2].get('/events/'));
    expect(tally(answers)).toEqual({ 200: 50, 429: 150 });
    const balances = answers
      .filter(({ status }) => status === 200)
      .map(({ headers }) => headers['x-credits-remaining']);
    expect(new Set(balances).size).toBe(50);
    expect(await creditsLeft(keys[0])).toBe(0);
  });

  test('on 500 credits store exactly 50 reports', async () => {
    const keys = await twoKeys(500);
    const answers = await inParallel(200, (index) => keys[index % 2].post('/events/ingest/', REPORT));
    expect(tally(answers)).toEqual({ 202: 50, 429: 150 });
    service.advance(2 * DAY);
    expect(await keys[0].all('/events/')).toHaveLength(50);
  });

  test('of reads, exports and ingests spend exactly what there is', async () => {
    const [key] = await twoKeys(150);
    const calls = [() => key.post('/events/ingest/', REPORT), () => key.get('/iocs/export/'), () => key.get('/iocs/')];
    const kindOf = (index: number) => Math.min(index % 20, 2);
    const answers = await inParallel(200, (index) => calls[kindOf(index)]());
    const spent = answers.reduce(
      (sum, { status }, index) => sum + (status === 429 ? 0 : [10, 10, 1][kindOf(index)]),
      0,
    );
    expect([spent, await creditsLeft(key)]).toEqual([150, 0]);
  });
});

test("usage shows the calling key's successes by day and endpoint, for this month or an earlier one", async () => {
  const account = await service.account({ credits: 100 });
  await account.post('/events/ingest/', REPORT);
  await account.get('/events/?colour=red');
  await (await account.key()).read('/iocs/');
  service.advance(DAY);
  await inParallel(2, () => account.get('/events/'));

  const days = [
    { date: '2040-12-30', calls: 1, credits: 10, endpoints: [{ endpoint: 'ingestReport', calls: 1, credits: 10 }] },
    { date: '2040-12-31', calls: 2, credits: 2, endpoints: [{ endpoint: 'listReports', calls: 2, credits: 2 }] },
  ];
  expect(await account.read('/usage/')).toEqual({
    scopes: SCOPES,
    month: '2040-12',
    credits_limit: 100,
    credits_used: 12,
    credits_remaining: 87,
    resets_at: '2041-01-01T00:00:00.000000Z',
    days,
  });
  service.advance(DAY);
  expect(await account.read('/usage/')).toMatchObject({ month: '2041-01', credits_remaining: 100, days: [] });
  expect(await account.read('/usage/?month=2040-12')).toMatchObject({ days });
  for (const month of ['2040-13', '0050-01', '9999-12']) {
    expect((await account.get(`/usage/?month=${month}`)).status).toBe(400);
  }
});
