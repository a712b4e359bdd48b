import { randomUUID } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { describe, expect, test, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { creditsLeft } from '../../../test/support/access.ts';
import { by, catalogue, record } from '../../../test/support/library.ts';
import { download, generate, pdfText } from '../../../test/support/packages.ts';
import { breachOf, listing, pluck } from '../../../test/support/reports.ts';
import { freshService, sharedService } from '../../../test/support/service.ts';
import { create, organizationWith } from '../../../test/support/watching.ts';
import { attackOn } from '../../../test/support/world.ts';
import { StoreUnavailable } from '../../platform/errors.ts';
import { DAY, MINUTE } from '../../platform/time.ts';
import { MOST_OCCURRENCES } from './limits.ts';

const service = sharedService();
const GENERATE = '/reports/generate/';
const rowsOf = (csv: string) => parse(csv, { columns: true }) as Record<string, string>[];

describe('ordering', () => {
  test('each package costs 50 credits, and an order that cannot be paid in full costs and makes nothing', async () => {
    const account = await service.account({ credits: 152 });
    const [a, b] = [
      await organizationWith(account, { name: 'Alder' }),
      await organizationWith(account, { name: 'Birch' }),
    ];
    const order = { organization_ids: [a.id, b.id, a.id.toUpperCase()] };
    const { body, status } = await account.post(GENERATE, order);
    expect([status, pluck(body.results, 'organization_id'), await creditsLeft(account)]).toEqual([
      202,
      [a.id, b.id],
      50,
    ]);
    expect((await account.post(GENERATE, order)).status).toBe(429);
    expect(await creditsLeft(account)).toBe(50);
    expect(await account.all('/reports/?status=generating')).toHaveLength(2);
    expect(pluck(await account.all(`/reports/?organization_id=${b.id}`), 'id')).toEqual([body.results[1].id]);
    const early = await account.get(`/reports/${body.results[0].id}/download/`);
    expect([early.status, early.body.detail]).toEqual([400, expect.stringContaining('GENERATING')]);
  });

  test('a foreign, missing or malformed id is a free 404', async () => {
    const [account, other] = [await service.account(), await service.account()];
    const report = await other.ingest(breachOf('Northmoor Clinics'));
    const foreign = {
      event_instance_ids: report.id,
      threat_event_ids: report.threat_event_id,
      organization_ids: (await organizationWith(other, { name: 'Alder' })).id,
    };
    const credits = await creditsLeft(account);
    for (const [field, id] of Object.entries(foreign)) {
      for (const one of [id, randomUUID(), 'no\u0000ne'])
        expect((await account.post(GENERATE, { [field]: [one] })).status).toBe(404);
    }
    expect(await creditsLeft(account)).toBe(credits);
  });

  test.each([
    [{ chapters: ['weather'] }, /"weather".*key_judgements, relevance/],
    [{ date_from: '2026-02-30' }, /date_from/],
    [{ date_to: '9999-12-31' }, /date_to/],
    [{ date_from: '2026-03-02', date_to: '2026-03-01' }, /later than date_to/],
  ])('%j is refused', async (order, detail) => {
    const { status, body } = await (await service.account()).post(GENERATE, order);
    expect([status, body.detail]).toEqual([400, expect.stringMatching(detail)]);
  });

  test('a bare date_to includes its day, chapters are read in any case, and an empty brief says so', async () => {
    const account = await service.account();
    await account.ingest({ ...breachOf('Northmoor Clinics', '203.0.113.47'), published_at: '2020-03-01T23:30:00Z' });
    const made = await generate(service, account, { date_to: '2020-03-01', chapters: ['Executive Summary', 'IOCs'] });
    expect(made).toMatchObject({ title: 'Threat brief, 2020-02-24 to 2020-03-01', occurrence_count: 1 });
    const brief = await download(account, made, 'md');
    expect(brief).toMatch(/^## Key judgements[\s\S]*^## Indicators/m);
    expect(brief).not.toMatch(/^## Occurrences/m);
    const empty = await generate(service, account, { date_to: '2020-02-29' });
    expect(await download(account, empty, 'md')).toContain('nothing to report');
  });

  test('a package waits for a report that it names', async () => {
    const account = await service.account();
    const { body } = await account.post('/events/ingest/', breachOf('Northmoor Clinics'));
    const { id } = await generate(service, account, { event_instance_ids: [body.event_instance_id] });
    service.advance(MINUTE);
    await service.enrich();
    expect(await account.read(`/reports/${id}/`)).toMatchObject({ status: 'DRAFT', occurrence_count: 1 });
  });

  test('a merge is followed, and a rejected occurrence is left out', async () => {
    const account = await service.account();
    const ids: string[] = [];
    for (const victim of ['Northmoor Clinics', 'Quillon Bank', 'Eastvale Logistics'])
      ids.push((await account.ingest(breachOf(victim))).threat_event_id);
    await account.post(`/threat-events/${ids[0]}/merge/`, { into: ids[1] });
    await account.post(`/threat-events/${ids[2]}/verification/`, { verification: 'rejected' });
    for (const order of [{}, { threat_event_ids: [ids[0], ids[2]] }]) {
      const made = await generate(service, account, order);
      const brief = await download(account, made, 'md');
      expect([made.occurrence_count, brief.includes('Quillon'), brief.includes('Eastvale')]).toEqual([1, true, false]);
    }
  });

  test.each([
    [
      'keeps failing ends FAILED',
      new Error('Broken'),
      { status: 'FAILED', failure_reason: expect.stringContaining('3 times') },
    ],
    ['keeps meeting an outage is generated after it', new StoreUnavailable('gone'), { status: 'DRAFT' }],
  ])('a package that %s', async (_, error, outcome) => {
    const account = await service.account();
    const { id } = (await account.post(GENERATE, {})).body.results[0];
    const view = service.store.view;
    const broken = vi
      .spyOn(service.store, 'view')
      .mockImplementation((owner) => ({ ...view(owner), all: () => Promise.reject(error) }));
    for (let round = 0; round < 4; round++) {
      await service.enrich();
      service.advance(MINUTE);
    }
    broken.mockRestore();
    await service.enrich();
    expect(await account.read(`/reports/${id}/`)).toMatchObject(outcome);
  });
});

describe('the forms', () => {
  test('nothing later changes a download, but erasing a report erases the packages that drew on it', async () => {
    const own = await freshService();
    const account = await own.account();
    const report = await account.ingest(attackOn('Northmoor Clinics', ['203.0.113.47']));
    const made = await generate(own, account);
    const forms = () =>
      Promise.all(
        ['md', 'pdf', 'csv', 'sigma', 'stix'].map(async (type) =>
          (await download(account, made, type)).replace(/bundle--[\w-]+/, ''),
        ),
      );
    const before = await forms();
    const later = await account.ingest(attackOn('Northmoor Clinics', ['203.0.113.48']));
    await create(account, '/iocs/allowlist/', { value: '203.0.113.47', reason: 'Ours' });
    expect(pluck(rowsOf(await download(account, await generate(own, account), 'csv')), 'value')).toEqual([
      '203.0.113.48',
    ]);
    own.advance(400 * DAY);
    await own.enrich();
    await account.delete(`/events/${later.id}/`);
    expect(await forms()).toEqual(before);

    await account.delete(`/events/${report.id}/`);
    expect(await account.read(`/reports/${made.id}/`)).toMatchObject({
      status: 'FAILED',
      failure_reason: expect.stringContaining('deleted'),
    });
    expect((await account.get(`/reports/${made.id}/download/`)).status).toBe(400);
    expect(await own.store.unbound.all((db) => db.selectFrom('package_parts').selectAll())).toEqual([]);
  });

  test('a key sees no IOC value without iocs.read, and no name of its own without orgs.read', async () => {
    const account = await service.account();
    const hash = '9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08';
    const { id } = await organizationWith(
      account,
      { name: 'Alder Bank' },
      { name: 'Our Carrier', aliases: ['Eastvale Logistics'] },
    );
    await account.ingest(
      attackOn('Eastvale Logistics', ['portal-login.example.com', '203.0.113.47', hash], {
        title: `Eastvale Logistics hit by ransomware attack from Portal-Login[.]example.com (203.0.113.47), ${hash}`,
        url: 'https://lab.example.org/lookup?q=portal-login%2Eexample.com',
        organization_id: id,
      }),
    );
    const made = await generate(service, account, { organization_ids: [id] });
    const narrow = await account.key({ scopes: ['reports.read'] });
    const secrets = [/portal-login/i, /203.{1,9}113/, /9f86d081/, /Alder/, /Our Carrier/];
    for (const read of [(key = narrow) => download(key, made, 'md'), (key = narrow) => pdfText(key, made)]) {
      const [whole, narrowed] = [await read(await account.key()), await read()];
      for (const secret of secrets)
        expect([secret.test(whole), secret.test(narrowed)], String(secret)).toEqual([true, false]);
      expect(narrowed.replace(/\s+/g, ' ')).toContain('One of your suppliers is named as a victim');
    }
    expect((await narrow.read(`/reports/${made.id}/`)).title).not.toContain('Alder');
    for (const type of ['csv', 'STIX', '%20sigma'])
      expect((await narrow.get(`/reports/${made.id}/download/?type=${type}`)).status).toBe(403);
  });

  test('hostile text stays text, only current malicious values reach Sigma, and STIX is whole', async () => {
    const account = await service.account();
    const [title, url] = [`=cmd|"x" <img src=x> [a](javascript:b) \\ '*'`, 'http://portal-login.example.com/its*?a=1'];
    const fresh = await account.ingest({ title, ...listing(url), ...by('Glass Heron') });
    const old = await account.ingest({ ...breachOf('Quillon Bank', '203.0.113.99'), published_at: '2016-01-01' });
    const made = await generate(service, account, { event_instance_ids: [fresh.id, old.id] });

    expect(await download(account, made, 'md')).not.toMatch(/(?<!\\)<img|(?<!\\)\]\(javascript/);
    expect(await pdfText(account, made)).toContain('<img src=x>');
    expect(rowsOf(await download(account, made, 'csv'))).toMatchObject([
      { value: url, verdict: 'MALICIOUS', actionable: 'true' },
      { value: '203.0.113.99', actionable: 'false' },
      { value: 'portal-login.example.com', verdict: 'SUSPICIOUS' },
    ]);
    const rules = parseAllDocuments(await download(account, made, 'sigma')).map((rule) =>
      JSON.stringify(rule.toJS().detection),
    );
    expect(rules).toEqual([expect.stringContaining(String.raw`its\\*\\?a=1`)]);

    const bundle = await download(account, made, 'stix');
    const objects: { id: string; name?: string }[] = JSON.parse(bundle).objects;
    const referred = new Set(JSON.stringify(objects).match(/[a-z-]+--[\da-f-]{36}/g));
    expect(pluck(objects, 'id').sort()).toEqual([...referred].sort());
    expect(objects.at(-1)).toMatchObject({ id: `report--${made.id}`, name: made.title });
    expect(pluck(objects, 'name')).toContain(title);
  });

  test("an organization's view of an object never has the id of the account's", async () => {
    const account = await service.account();
    const { id } = await organizationWith(account, { name: 'Alder Bank' });
    const told = attackOn('Northmoor Clinics', ['203.0.113.47'], by('Glass Heron'));
    await account.ingest({ ...told, published_at: '2020-01-01' });
    const own = await account.ingest({ ...told, organization_id: id });
    const bundles = [
      await account.read(`/threat-events/${own.threat_event_id}/stix/`),
      JSON.parse(await download(account, await generate(service, account, { organization_ids: [id] }), 'stix')),
      JSON.parse(await download(account, await generate(service, account), 'stix')),
    ];
    const objects = bundles.flatMap((bundle) => bundle.objects);
    expect(new Set(objects.map((object) => JSON.stringify(object))).size).toBe(new Set(pluck(objects, 'id')).size);
  });
});

test('a brief leads with what touches its reader, then its requirement, and says what a limit left out', async () => {
  const own = await freshService();
  const account = await own.account();
  await catalogue(
    own,
    record('vulnerability', 'CVE-2039-1001', { facts: { cvss: 9.8 } }),
    record('vulnerability', 'CVE-2039-1002', { facts: { cvss: 5, known_exploited: true } }),
  );
  const notes = Array.from({ length: MOST_OCCURRENCES }, () => ({ title: randomUUID(), text: randomUUID() }));
  await own.share(
    { title: 'A lantern maker opens', text: 'It sells lanterns.', source: 'A Daily' },
    { ...breachOf('Eastvale Logistics'), source: 'A Daily' },
    { title: 'Two flaws patched', text: 'Patches fix CVE-2039-1001 and CVE-2039-1002.', source: 'A Vendor' },
    ...notes.map((note) => ({ ...note, source: 'A Daily' })),
  );
  const { id } = await organizationWith(account, { name: 'Alder Bank' }, { name: 'Eastvale Logistics' });
  const made = await generate(own, account, {
    organization_ids: [id],
    intelligence_requirement: 'What about lanterns?',
  });
  expect(made).toMatchObject({ tlp: 'TLP:AMBER', occurrence_count: MOST_OCCURRENCES });
  const brief = await download(account, made, 'md');
  expect(brief).toContain('What matters most to Alder Bank is “Eastvale Logistics hit by ransomware attack”');
  expect(brief).toMatch(/^#+ .*2.*A lantern maker opens/m);
  expect(brief).toContain('CVE-2039-1002 is known to be exploited');
  expect(brief).toMatch(/^\| \**CVE-2039-1002[\s\S]*^\| \**CVE-2039-1001/m);
  expect(brief).toContain('Of 203 occurrences');
  expect(
    (
      await generate(own, account, {
        threat_event_ids: [(await account.read('/threat-events/?q=lantern')).results[0].id],
      })
    ).tlp,
  ).toBe('TLP:CLEAR');
});

test('a brief for an account with several organizations says whose supplier was hit, if the key may know', async () => {
  const own = await freshService();
  const account = await own.account();
  await organizationWith(account, { name: 'Alder Bank' }, { name: 'Eastvale Logistics' });
  await organizationWith(account, { name: 'Pellam Energy' }, { name: 'Tarnwick Steel' });
  await account.ingest(breachOf('Eastvale Logistics'));
  const made = await generate(own, account, {});
  const brief = await download(account, made, 'md');
  expect(brief).toContain('For Alder Bank: The supplier Eastvale Logistics');
  expect(brief).not.toContain('Pellam');
  const scopes = ['reports.read', 'threat-events.read', 'events.read', 'iocs.read'];
  expect(await download(await account.key({ scopes }), made, 'md')).not.toContain('Alder');
});
