import { expect, test } from 'vitest';
import { freshService } from '../../../../test/support/service.ts';
import { kev } from './kev.ts';

const entry = (cveID: string) => ({
  cveID,
  vendorProject: 'Quillon',
  product: 'Gateway',
  vulnerabilityName: 'Quillon Gateway Command Injection Vulnerability',
  dateAdded: '2025-03-04',
  shortDescription: 'Quillon Gateway lets a remote attacker run commands.',
  requiredAction: 'Update the product or stop using it.',
  knownRansomwareCampaignUse: 'Unknown',
});
const entries = ['CVE-2025-1001', 'CVE-2025-1002', 'pending'].map(entry);

test('each entry is a report of its own flaw, the same from JSON and from CSV', async () => {
  const service = await freshService();
  const reader = await service.account();
  const json = JSON.stringify({ catalogVersion: '1', vulnerabilities: entries });
  expect(await service.importAs(kev, json)).toMatchObject({ imported: 2, skipped: 1 });
  const csv = [Object.keys(entries[0]), ...entries.map(Object.values), ['cut short']].join('\r\n');
  expect(await service.importAs(kev, csv)).toMatchObject({ imported: 0, updated: 0, duplicates: 2, skipped: 4 });

  const events = await reader.all('/threat-events/');
  expect(events).toHaveLength(2);
  expect(JSON.stringify(events[0])).toMatch(/exploited-vulnerability/);
  expect(JSON.stringify(await reader.all('/events/'))).toContain('2025-03-04T00:00:00');
});

test('an entry whose date a spreadsheet has mangled is skipped, with the cause', async () => {
  const service = await freshService();
  const mangled = { ...entry('CVE-2025-1001'), dateAdded: '45720' };
  const outcome = await service.importAs(kev, [Object.keys(mangled), Object.values(mangled)].join('\n'));
  expect(outcome).toMatchObject({ imported: 0, skips: [expect.stringContaining('dateAdded')] });
});
