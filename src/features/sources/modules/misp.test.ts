import { expect, test } from 'vitest';
import { mockServer, REACH_MOCKS } from '../../../../test/support/mock-server.ts';
import { freshService } from '../../../../test/support/service.ts';
import { SHARED } from '../../../platform/store/schema.ts';
import { SECOND } from '../../../platform/time.ts';
import { addSource } from '../sources.ts';
import { misp } from './misp.ts';

const uuid = (number: number) => `00000000-0000-4000-8000-00000000000${number}`;
const timestamp = Math.floor(Date.now() / 1000) - 3600;
const event = (rest = {}) => JSON.stringify({ Event: { uuid: uuid(1), info: 'A campaign', timestamp, ...rest } });
const domain = { type: 'domain', value: 'a-wf.top', to_ids: true };

test('an export keeps what detects apart from context, and a deleted attribute is retracted', async () => {
  const service = await freshService();
  const account = await service.account();
  const verdictOf = async (value: string) => (await account.read(`/iocs/lookup/?value=${value}`)).results[0]?.verdict;
  const Attribute = [{ type: 'domain|ip', value: 'b-wf.top|45.9.1.1', to_ids: false }];
  const file = (rest = {}) => `{"response":[${event({ Attribute, Object: [{ Attribute: [domain], ...rest }] })}]}`;

  expect(await service.importAs(misp, file())).toMatchObject({ imported: 1 });
  expect(await Promise.all(['a-wf.top', 'b-wf.top', '45.9.1.1'].map(verdictOf))).toEqual([
    'MALICIOUS',
    'UNKNOWN',
    'UNKNOWN',
  ]);
  expect(await service.importAs(misp, file({ deleted: true }))).toMatchObject({ updated: 1 });
  expect(await verdictOf('a-wf.top')).not.toBe('MALICIOUS');
  await expect(service.importAs(misp, '{"a":1}')).rejects.toThrow('not a MISP event');
});

test('a tag or a distribution on any part keeps an event from being shared', async () => {
  const service = await freshService();
  for (const marks of [
    { Tag: { name: 'tlp:amber+strict' } },
    { Tag: { 0: { name: 'tlp:white' }, 1: { name: 'tlp:ex:chr' } } },
    { distribution: 0 },
    { Object: [{ distribution: '4' }] },
    { Object: [{ Attribute: [{ ...domain, Tag: [{ name: 'tlp:red' }] }] }] },
  ]) {
    expect((await service.importAs(misp, event(marks))).skips).toEqual([expect.stringContaining('cannot be shared')]);
  }
  expect(await service.importAs(misp, event({ Tag: [{ name: 'tlp:green' }] }))).toMatchObject({ imported: 1 });
});

test('a feed gives the events that grew, past one that is missing', async () => {
  const service = await freshService({ settings: REACH_MOCKS });
  const manifest = { [uuid(2)]: { timestamp }, [uuid(1)]: { timestamp } };
  const { url, requests } = await mockServer((request, response) => {
    if (request.url === '/feed/manifest.json') response.end(JSON.stringify(manifest));
    else if (request.url === `/feed/${uuid(1)}.json`) response.end(event({ Attribute: [domain] }));
    else response.writeHead(404).end();
  });
  await service.store.change(SHARED, (change) => addSource(change, `${url}/feed`, { module: 'misp' }, service.clock()));
  async function fetchesAfterPoll() {
    service.advance(86_400 * SECOND);
    await service.enrich();
    await service.enrich();
    return requests.filter((request) => request.url?.includes(uuid(1))).length;
  }

  expect([await fetchesAfterPoll(), await fetchesAfterPoll()]).toEqual([1, 1]);
  manifest[uuid(1)] = { timestamp: timestamp + 1 };
  expect(await fetchesAfterPoll()).toBe(2);
  expect((await (await service.account()).read('/iocs/lookup/?value=a-wf.top')).found).toBe(true);
});
