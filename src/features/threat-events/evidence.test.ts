import { expect, test } from 'vitest';
import { breachOf, pluck } from '../../../test/support/reports.ts';
import { freshService, sharedService, type TestService } from '../../../test/support/service.ts';

const service = sharedService();

const title = 'Northmoor Clinics hit by ransomware attack';
const WIRE =
  'Northmoor Clinics was hit by a ransomware attack on Monday that encrypted servers at all nine of its sites. Ambulances were sent elsewhere and operations were put off while staff went back to pen and paper. The police have been told.';
const STORIES = {
  wire: { title: `${title} - The Record`, text: WIRE },
  copy: { title, text: WIRE.replace('put off', 'postponed') },
  own: { title, text: 'Nurses told us that a ransomware attack on Northmoor Clinics has left wards without records.' },
  claim: { title, text: 'A ransomware gang claims to have stolen files in an attack on Northmoor Clinics.' },
  listing: { title, text: 'Northmoor Clinics appeared on a leak site after a ransomware attack, trackers show.' },
  denial: { title, text: 'Northmoor Clinics has found no evidence of a breach or a ransomware attack, it said.' },
  admission: { title, text: 'Northmoor Clinics has confirmed a ransomware attack in a letter to its patients.' },
};
const PUBLISHERS = ['The Record', 'BleepingComputer', 'SecurityWeek', 'Dark Reading'];

const told = (story: keyof typeof STORIES, day: number, source = PUBLISHERS[day - 1]) => ({
  ...STORIES[story],
  source,
  published_at: `2026-03-0${day}`,
});

async function onlyEvent(account: Awaited<ReturnType<TestService['account']>>) {
  const rows = await account.all('/threat-events/');
  expect(rows).toHaveLength(1);
  const event = await account.read(`/threat-events/${rows[0].id}/`);
  return { ...event, stances: pluck(event.sources, 'stance').reverse().join(' ') };
}

test.each([
  [['wire', 'copy', 'copy'], 'claims mentions mentions', 'auto', 3],
  [['wire', 'own'], 'claims corroborates', 'corroborated', 2],
  [['claim', 'listing'], 'claims claims', 'auto', 3],
  [['wire', 'own', 'denial'], 'claims corroborates disputes', 'disputed', 4],
  [['claim', 'denial', 'admission'], 'claims disputes corroborates', 'corroborated', 2],
  [['wire', 'denial', 'admission', 'denial'], 'claims disputes corroborates disputes', 'corroborated', 1],
] as const)('%j, arriving last first, are "%s": %s, grade %i', async (stories, stances, verification, credibility) => {
  const own = await freshService();
  await own.share(...stories.map((story, at) => told(story, at + 1)).reverse());
  expect(await onlyEvent(await own.account())).toMatchObject({ stances, verification, credibility });
});

test("an account's earlier report and denial change stances and grades for it alone, until they are deleted", async () => {
  const own = await freshService();
  const [account, other] = [await own.account(), await own.account()];
  await own.share(told('wire', 2, 'The Record'), told('own', 3, 'The Record'));
  const before = await onlyEvent(other);
  expect(before).toMatchObject({ title, stances: 'claims updates', verification: 'auto', source_count: 1 });

  const ours = [await account.ingest(told('listing', 1, 'Our desk')), await account.ingest(told('denial', 4))];
  expect(await onlyEvent(account)).toMatchObject({ stances: 'claims corroborates updates disputes', credibility: 4 });
  expect(await onlyEvent(other)).toEqual(before);

  for (const { id } of ours) await account.delete(`/events/${id}/`);
  expect(await onlyEvent(account)).toMatchObject({ stances: before.stances, credibility: before.credibility });
});

test('a victim is listed once, as most reports spell it, also in the bundle', async () => {
  const account = await service.account();
  for (const victim of ['Halvard Logistics Ltd', 'Halvard Logistics', 'Halvard Logistics']) {
    expect((await account.ingest(breachOf(victim))).victims).toMatchObject([{ name: victim }]);
  }
  const { id, victims } = await onlyEvent(account);
  const names = pluck((await account.read(`/threat-events/${id}/stix/`)).objects, 'name');
  expect(victims).toEqual([{ name: 'Halvard Logistics', role: 'victim' }]);
  expect(names).toContain('Halvard Logistics');
  expect(names).not.toContain('Halvard Logistics Ltd');
});

test("a person's judgement stands over the evidence", async () => {
  const account = await service.account();
  const { threat_event_id } = await account.ingest(told('claim', 1));
  await account.post(`/threat-events/${threat_event_id}/verification/`, { verification: 'verified' });
  await account.ingest(told('denial', 2));
  expect(await onlyEvent(account)).toMatchObject({ verification: 'verified', credibility: 1 });
});

test('the summary is no mere claim, the most named entity leads, and a list stops at 50 that filters see past', async () => {
  const account = await service.account();
  const malwares = Array.from({ length: 52 }, (_, at) => ({ name: `Wrack${at}x` }));
  const first = await account.ingest({ ...told('claim', 1), malwares });
  const last = first.malware.at(-1).name;
  await account.ingest({ ...told('own', 2), malwares: [{ name: last }] });
  const event = await onlyEvent(account);

  expect(event).toMatchObject({ summary: STORIES.own.text, victims: [{ name: 'Northmoor Clinics' }] });
  expect([event.malware.length, event.malware[0].name]).toEqual([50, last]);
  expect(await account.all(`/threat-events/?q=${first.malware.at(-2).name}`)).toHaveLength(1);
});
