import { expect, test } from 'vitest';
import { breachOf, listing, pluck } from '../../../test/support/reports.ts';
import { freshService, sharedService } from '../../../test/support/service.ts';

const service = sharedService();

test('the same text joins its occurrence however many later reports name its vulnerability', async () => {
  const account = await service.account();
  async function ingest(text: string, published_at: string): Promise<string> {
    return (await account.post('/events/ingest/', { title: 'A flaw', text, published_at })).body.event_instance_id;
  }
  const text = 'Attackers exploit CVE-2024-3400 in firewalls.';
  const first = await ingest(text, '2026-03-01');
  for (let note = 0; note < 55; note++) await ingest(`Note ${note} on CVE-2024-3400.`, '2026-04-30');
  const again = await ingest(text, '2026-03-01');
  await service.enrich();

  const { threat_event_id } = await account.read(`/events/${first}/`);
  expect(threat_event_id).not.toBeNull();
  expect(await account.read(`/events/${again}/`)).toMatchObject({ threat_event_id });
});

/** Ingests the reports for a new account, and numbers each one's occurrence in order of first appearance. */
async function grouping(reports: object[], inOneBatch = false) {
  const account = await service.account();
  const ids: string[] = [];
  for (const [at, report] of reports.entries()) {
    const body = { source: `Publisher ${at}`, published_at: '2026-03-01', ...report };
    ids.push((await account.post('/events/ingest/', body)).body.event_instance_id);
    if (!inOneBatch) await service.enrich();
  }
  await service.enrich();
  const events = pluck(await Promise.all(ids.map((id) => account.read(`/events/${id}/`))), 'threat_event_id');
  return { account, events, groups: events.map((id) => [...new Set(events)].indexOf(id)) };
}

const groupsOf = async (...reports: object[]) => (await grouping(reports)).groups;

const post = (gang: string, victim: string, published_at = '2026-03-01') => ({
  title: `${gang}: ${victim}`,
  text: `${gang} listed ${victim} on its leak site.`,
  published_at,
});

const HOSTS = ['203.0.113[.]47', '203.0.113[.]48', '203.0.113[.]49'];
const loader = {
  title: 'Notes on a new loader',
  text: `We took apart a loader that hides in printer drivers.\n\n${listing(...HOSTS).text}`,
};
const northmoor = breachOf('Northmoor Clinics');

test('reports in other words join on their rare names, and say so', async () => {
  const { account, events, groups } = await grouping([
    {
      title: 'Police dismantle Vexmarket forum',
      text: 'Officers seized the servers of Vexmarket, a bazaar for forged passports.',
    },
    { title: 'Police arrest a card skimming crew', text: 'Officers seized equipment from a garage on Monday.' },
    {
      title: 'Forged passport bazaar Vexmarket goes dark',
      text: 'A seizure banner has replaced Vexmarket after a police raid.',
    },
  ]);
  expect(groups).toEqual([0, 1, 0]);
  const reasons = pluck(await account.all(`/threat-events/${events[0]}/sources/`), 'match_reasons');
  expect(reasons.flat()).toContainEqual(expect.stringMatching(/^Rare words in common: .*Vexmarket/));
});

test('one victim joins reports that share no other wording', async () => {
  const notice = {
    title: 'Patients turned away as systems fail',
    text: 'Northmoor Clinics confirmed a cyberattack on Friday. Appointments are being rebooked by telephone.',
    published_at: '2026-03-06',
  };
  expect(await groupsOf(northmoor, notice)).toEqual([0, 0]);
});

test('indicators in common join reports, whose reasons name none of them', async () => {
  const alert = { title: 'Beacons seen from our finance network to 203.0.113.47', ...listing(...HOSTS.slice(0, 2)) };
  const { account, events, groups } = await grouping([loader, { ...alert, published_at: '2026-03-10' }]);
  expect(groups).toEqual([0, 0]);
  const reasons = pluck(await account.all(`/threat-events/${events[0]}/sources/`), 'match_reasons').join();
  expect(reasons).toContain('2 indicators in common');
  expect(reasons).not.toContain('113');
});

test("a leak-site post, a summary months later and a long write-up are one occurrence, apart from the gang's other victim", async () => {
  const writeUp = {
    title: 'Anatomy of an intrusion',
    text: `${northmoor.text} ${'The intruders moved from host to host and staged archives for upload. '.repeat(2000)}`,
    published_at: '2026-05-25',
  };
  const posts = [post('glassheron', 'northmoorclinics.com'), post('glassheron', 'Halvard Logistics Ltd')];
  expect(await groupsOf(...posts, { ...northmoor, published_at: '2026-05-20' }, writeUp)).toEqual([0, 1, 0, 0]);
});

test('a victim listed again a year later is another occurrence', async () => {
  const again = post('glassheron', 'Halvard Logistics', '2027-03-01');
  expect(await groupsOf(post('glassheron', 'Halvard Logistics'), again)).toEqual([0, 1]);
});

test('advisories in one wording join only on the same flaw', async () => {
  const advisory = (product: string, cve: string, published_at = '2026-03-01') => ({
    title: `Critical vulnerability in ${product} allows remote code execution`,
    text: `A vulnerability in ${product}, ${cve}, allows an unauthenticated attacker to execute code. Apply the patch.`,
    published_at,
  });
  const exploited = {
    title: 'Attackers now exploit gateway bug',
    text: 'Scans for the Quillgate flaw CVE-2026-11111 have given way to exploitation in the wild.',
    published_at: '2026-03-12',
  };
  const reports = [advisory('Quillgate', 'CVE-2026-11111'), advisory('Marrowdesk', 'CVE-2026-22222'), exploited];
  expect(await groupsOf(...reports)).toEqual([0, 1, 0]);
});

const bridge = breachOf('Northmoor Clinics', ...HOSTS);

test.each([false, true])('a report that tells of two occurrences merges them (one batch: %s)', async (inOneBatch) => {
  expect(await groupsOf(northmoor, loader)).toEqual([0, 1]);
  const { account, events, groups } = await grouping([northmoor, loader, bridge], inOneBatch);
  expect(groups).toEqual([0, 0, 0]);
  expect(await account.all('/threat-events/')).toMatchObject([{ id: events[0], report_count: 3 }]);
  expect(await account.all('/threat-events/?verification=merged')).toMatchObject([{ merged_into: events[0] }]);
});

test('a round-up stands alone and bridges nothing', async () => {
  const roundUp = { ...bridge, title: 'Weekly recap: Northmoor Clinics, a new loader and more' };
  expect(await groupsOf(northmoor, loader, roundUp)).toEqual([0, 1, 2]);
  expect(await groupsOf(roundUp, northmoor, loader)).toEqual([0, 1, 2]);
});

test('a private report joins one of two shared occurrences, and merges neither', async () => {
  const own = await freshService();
  const account = await own.account();
  await own.share({ ...northmoor, source: 'News A' }, { ...loader, source: 'Lab B' });
  await account.ingest(bridge);
  expect(pluck(await account.all('/threat-events/'), 'report_count').sort()).toEqual([1, 2]);
});

test('occurrences that a person has judged are not merged away, and a rejected one is not joined', async () => {
  const { account, events } = await grouping([northmoor, loader]);
  const later = { source: 'Lab C', published_at: '2026-03-02' };
  async function judgeBoth(verification: string) {
    for (const id of events) {
      expect((await account.post(`/threat-events/${id}/verification/`, { verification })).status).toBe(200);
    }
  }
  await judgeBoth('verified');
  await account.ingest({ ...bridge, ...later });
  expect(pluck(await account.all('/threat-events/'), 'report_count').sort()).toEqual([1, 2]);

  await judgeBoth('rejected');
  const { threat_event_id } = await account.ingest({ ...northmoor, ...later });
  expect([...events, null]).not.toContain(threat_event_id);
});

const note = (title: string, text: string, more = {}) => ({ title, text, source: undefined, ...more });
const login = (address: string, more = {}) => note('Suspicious login', `Login from ${address} to VPN.`, more);
const invoice = note('Phishing email reported by sales', 'A user reported a phishing email with a fake invoice.');
const cv = note('Phishing email reported by HR', 'A user reported a phishing email with a fake CV.');
const flagged = (address: string) => note('Zentrovia sign-in alert', `Zentrovia flagged a sign-in from ${address}.`);

test.each([
  ['other addresses', login('45.33.12.9'), login('91.200.14.77')],
  ['other addresses and sources', login('45.33.12.9', { source: 'SIEM' }), login('91.200.14.77', { source: 'Desk' })],
  ['other addresses and one product', flagged('45.33.12.9'), flagged('91.200.14.77')],
  ['only ordinary words in common', invoice, cv],
  ['only ordinary words in common, from two desks', { ...invoice, source: 'Sales' }, { ...cv, source: 'HR' }],
  ['other incident numbers', note('Zentrovia outage', 'See INC-1042.'), note('Zentrovia outage', 'See INC-1043.')],
])('notes in like wording with %s stay apart', async (_, first, second) => {
  expect(await groupsOf(first, second)).toEqual([0, 1]);
});

test.each([
  ['address', login('45.33.12.9'), note('Account locked', 'We reset the password after the login from 45.33.12.9.')],
  ['incident number', note('INC-1042: lost laptop', 'Left on a train.'), note('Device wiped', 'Closing ticket #1042.')],
  ['victim', { ...northmoor, source: undefined }, note('Update', 'Northmoor Clinics confirmed a cyberattack.')],
])("a note's follow-up with the same %s joins it", async (_, first, second) => {
  expect(await groupsOf(first, login('91.200.14.77'), { ...second, published_at: '2026-03-04' })).toEqual([0, 1, 0]);
});

const published = (report: object, at: number) => ({ ...report, url: `https://news.example.com/${at}` });

test("a victim's second breach weeks later is another occurrence, while a late follow-up joins the first", async () => {
  const later = (title: string, text: string) => ({ title, text, published_at: '2026-04-18' });
  const second = later('Northmoor Clinics hit by ransomware attack through Quillgate', northmoor.text);
  expect(await groupsOf(...[northmoor, second].map(published))).toEqual([0, 1]);
  const followUp = later('Northmoor Clinics notifies patients of ransomware attack', northmoor.text);
  expect(await groupsOf(...[northmoor, followUp].map(published))).toEqual([0, 0]);
});

const flaw = (title: string) => ({
  title,
  text: 'Attackers exploit CVE-2026-11111, a vulnerability in the Quillgate gateway.',
});
const coverage = ['Quillgate flaw exploited', 'Patch Quillgate now', 'Quillgate under attack', 'Quillgate bug abused'];

test.each([
  ['a digest that mentions it', flaw('A long way to Friday'), 1],
  ['a report headed by another flaw', flaw('Quillgate flaw CVE-2026-22222 exploited'), 1],
  ['one more report of it', flaw('Thousands of Quillgate gateways exposed'), 0],
])('a much-reported flaw is joined only by its own news: %s', async (_, report, group) => {
  const reports = [...coverage.map((title) => flaw(title)), report];
  expect(await groupsOf(...reports.map(published))).toEqual([0, 0, 0, 0, group]);
});

test('reasons show names, and no numbers or everyday words', async () => {
  const text = 'Officers seized the servers of Vexmarket, a bazaar for forged passports.';
  const { account, events } = await grouping([
    { title: 'Dark Web Shop Vexmarket Seized, Around 30 Held', text },
    { title: 'Around 30 Arrests As Dark Web Shop Vexmarket Falls', text },
  ]);
  const reasons = pluck(await account.all(`/threat-events/${events[0]}/sources/`), 'match_reasons');
  expect(reasons.flat().sort()).toEqual(['First report of this occurrence', 'Rare words in common: Vexmarket']);
});
