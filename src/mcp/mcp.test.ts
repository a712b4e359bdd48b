import { expect, onTestFinished, test } from 'vitest';
import { watchfloor } from '../../test/support/command.ts';
import { connectAssistant } from '../../test/support/mcp.ts';
import { breachOf, pluck } from '../../test/support/reports.ts';
import { sharedService } from '../../test/support/service.ts';
import { TOOLS } from './tools.ts';

const service = sharedService();

async function assistantOf({ secret }: { secret: string }) {
  const client = await connectAssistant(service.url, secret);
  onTestFinished(() => client.close());
  async function use(name: string, input = {}) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  }
  return { use, tools: (await client.listTools()).tools };
}

async function whileEnriching<T>(work: Promise<T>): Promise<T> {
  const jobs = setInterval(service.enrich, 20);
  return work.finally(() => clearInterval(jobs));
}

test('an assistant ingests, searches, reads and looks up, and the account pays for each call', async () => {
  const account = await service.account();
  const { use, tools } = await assistantOf(account);
  expect(pluck(tools, 'name')).toEqual(Object.keys(TOOLS));
  expect(
    pluck(
      tools.filter(({ annotations }) => !annotations.readOnlyHint),
      'name',
    ),
  ).toEqual(['ingest_report']);

  const report = await whileEnriching(use('ingest_report', breachOf('Northmoor Clinics', '203.0.113[.]9')));
  expect(report).toMatchObject({ enrichment_status: 'complete', ioc_count: 1 });
  const id = report.threat_event_id;
  const before = (await account.read('/usage/')).credits_used;
  expect(await use('search_threat_events', { free_text: 'northmoor' })).toMatchObject({ results: [{ id }] });
  const { sources } = await use('get_threat_event', { id });
  expect((await use('look_up_indicators', { values: ['203.0.113[.]9'] })).results).toMatchObject([{ found: true }]);
  expect((await account.read('/usage/')).credits_used - before).toBe(2 + 2 + 5);

  expect((await use('get_report', { id: sources[0].report_id })).content).toContain('encrypted its servers');
  expect((await use('list_threat_event_indicators', { id })).results).toMatchObject([{ value: '203.0.113.9' }]);
  expect((await use('get_threat_event_relevance', { id })).results).toEqual([]);
  expect((await use('find_threat_actors', { alias: 'cozy bear' })).results).toMatchObject([{ name: 'APT29' }]);
  const first = await use('find_malware', { page_size: 1 });
  const second = await use('find_malware', { page_size: 1, cursor: first.next_cursor });
  expect([...first.results, ...second.results]).toEqual((await use('find_malware', { page_size: 2 })).results);

  const long = await account.ingest({ text: 'A long story. '.repeat(5000) });
  const { content, omitted_characters } = await use('get_report', { id: long.id });
  expect(content.length + omitted_characters).toBe(long.content.length);
  expect(content).toHaveLength(40_000);
});

test("a key is offered only what its scopes allow, sees nothing of another account's, and is told why a call failed", async () => {
  const theirs = await (await service.account()).ingest(breachOf('Quillon Bank', '198.51.100[.]77'));
  const account = await service.account({ credits: 8 });
  const { use, tools } = await assistantOf(
    await account.key({ scopes: ['threat-events.read', 'search.read', 'iocs.read'] }),
  );
  expect(pluck(tools, 'name')).toEqual([
    'search_threat_events',
    'get_threat_event',
    'list_threat_event_indicators',
    'look_up_indicators',
  ]);
  expect(await use('get_threat_event', { id: theirs.threat_event_id })).toEqual({ error: 'Not found.' });
  expect((await use('search_threat_events', { free_text: 'quillon' })).results).toEqual([]);
  expect((await use('look_up_indicators', { values: ['198.51.100.77'] })).results).toMatchObject([{ found: false }]);
  expect((await use('search_threat_events', { target_countries: ['Atlantis'] })).error).toContain('target_countries');
  expect((await use('get_threat_event', { id: '../../usage' })).error).toContain('id');
  expect((await use('search_threat_events')).error).toContain('credits exhausted');
});

test('a report that is stored but cannot be waited for is no error, which would have it sent again', async () => {
  const account = await service.account();
  const { use } = await assistantOf(await account.key({ scopes: ['events.write', 'events.read'], creditCap: 10 }));
  const { id, note } = await use('ingest_report', breachOf('Quillon Bank'));
  expect(pluck(await account.all('/events/'), 'id')).toEqual([id]);
  expect(note).toContain('get_report');
});

test.each([
  ['', 'set WATCHFLOOR_KEY'],
  ['svc_live_wrong', 'The API key is not valid.'],
])('with the key "%s" the command ends with one line that names the cause', async (key, cause) => {
  const { code, stdout, stderr } = await watchfloor({ WATCHFLOOR_URL: service.url, WATCHFLOOR_KEY: key }, 'mcp');
  expect([code, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(cause)]]);
});
