import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { freshService } from './support/service.ts';

const example = JSON.parse(readFileSync(new URL('../examples/report.json', import.meta.url), 'utf8'));

test('the example report is read back as intelligence', async () => {
  const account = await (await freshService()).account();
  const report = await account.ingest(example);

  expect(report).toMatchObject({
    enrichment_status: 'complete',
    actors: [{ name: 'Glass Heron' }],
    malware: [{ name: 'Tidewrack' }],
    vulnerabilities: [{ name: 'CVE-2021-44228' }],
    victims: [{ name: 'Northmoor Clinics' }],
  });
  const iocs = await account.all(`/threat-events/${report.threat_event_id}/iocs/?verdict=malicious&page_size=2`);
  expect(iocs.map(({ value }) => value).sort()).toEqual([
    '198.51.100.23',
    '203.0.113.47',
    '9f2b6c1e7a4d4f0b8c3e5a61d7b90e24c8f1a35b6d0e7c92a4b8f3d15e6c7a09',
    'https://files.example.net/update/loader.bin',
    'portal-login.example.com',
  ]);
  const bundle = await account.read(`/threat-events/${report.threat_event_id}/stix/`);
  expect(bundle.objects.map(({ pattern }) => pattern)).toContain("[ipv4-addr:value = '203.0.113.47']");
});
