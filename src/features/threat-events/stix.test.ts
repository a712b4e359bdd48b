import { expect, test } from 'vitest';
import { by } from '../../../test/support/library.ts';
import { listing } from '../../../test/support/reports.ts';
import { sharedService } from '../../../test/support/service.ts';

const service = sharedService();

const ATTACK = {
  title: 'Northmoor Clinics hit by ransomware attack',
  text: `Northmoor Clinics was hit by a ransomware attack that exploited CVE-2021-44228. The attackers targeted hospitals in Germany.\n\n${listing('203.0.113[.]47').text}`,
  malwares: [{ name: 'Tidewrack' }],
};

async function linksIn(...reports: object[]): Promise<string[]> {
  const account = await service.account();
  for (const report of reports) await account.ingest(report);
  const [{ id }] = await account.all('/threat-events/');
  const objects: Record<string, string>[] = (await account.read(`/threat-events/${id}/stix/`)).objects;
  const nameOf = (ref?: string) => objects.find((object) => object.id === ref)?.name;
  return objects
    .filter(({ type }) => type === 'relationship')
    .map((link) => `${nameOf(link.source_ref)} ${link.relationship_type} ${nameOf(link.target_ref)}`);
}

test("a report's only actor is tied to all that it names, once however many reports say so", async () => {
  const report = { ...ATTACK, ...by('Glass Heron') };
  const links = await linksIn(report, { ...report, source: 'Lab B' });
  expect(links).toEqual(await linksIn(report));
  expect(links).toEqual(
    expect.arrayContaining([
      'Glass Heron uses Tidewrack',
      'Glass Heron targets CVE-2021-44228',
      'Glass Heron targets Northmoor Clinics',
      'Glass Heron targets Healthcare',
      '203.0.113.47 indicates Tidewrack',
    ]),
  );
});

test("targeted places are labels, as OASIS's bundle schema refuses a bundle with a location", async () => {
  const account = await service.account();
  const { threat_event_id } = await account.ingest(ATTACK);
  const { objects } = await account.read(`/threat-events/${threat_event_id}/stix/`);
  const labelled = expect.objectContaining({ labels: expect.arrayContaining(['targets:DE']) });
  expect(objects.filter(({ type }) => type === 'report')).toEqual([labelled, labelled]);
  expect(objects.map(({ type }) => type)).not.toContain('location');
});

test('with no actor the malware exploits the flaw, and with two actors nothing is put down to either', async () => {
  expect(await linksIn(ATTACK)).toContain('Tidewrack exploits CVE-2021-44228');
  expect(await linksIn({ ...ATTACK, ...by('Glass Heron', 'Quiet Lynx') })).toEqual([
    '203.0.113.47 indicates Tidewrack',
  ]);
});

test('a round-up ties nothing together', async () => {
  expect(await linksIn({ ...ATTACK, ...by('Glass Heron'), title: 'Weekly roundup: the week in security' })).toEqual([]);
});
