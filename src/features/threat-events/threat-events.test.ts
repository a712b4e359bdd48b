import { describe, expect, test } from 'vitest';
import { breachOf, EVER, pluck } from '../../../test/support/reports.ts';
import { freshService, sharedService } from '../../../test/support/service.ts';

const service = sharedService();
const RED = 'marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed';
const heron = { threat_actors: [{ name: 'Glass Heron' }] };

describe('matching', () => {
  test('own reports of one breach share an occurrence that only their account sees', async () => {
    const [account, other] = [await service.account(), await service.account()];
    const { title, text } = breachOf('Northmoor Clinics');
    const first = await account.ingest({ title, text, ...heron, source: 'Lab A', published_at: '2026-03-01' });
    const second = await account.ingest({
      title,
      text: 'Northmoor Clinics was hit by a ransomware attack on Monday, and staff are back to pen and paper.',
      source: 'Lab B',
      published_at: '2026-03-03',
    });
    const id = first.threat_event_id;
    const [row, ...others] = await account.all('/threat-events/');

    expect([second.threat_event_id, others]).toEqual([id, []]);
    expect(row).toEqual({
      id,
      title,
      summary: expect.stringContaining('Northmoor Clinics'),
      event_class: 'security-incident',
      event_type: expect.any(String),
      criticality: expect.toBeOneOf([first.criticality, second.criticality]),
      tlp: 'TLP:RED',
      verification: 'corroborated',
      merged_into: null,
      credibility: 3,
      credibility_label: 'Possibly True',
      report_count: 2,
      source_count: 2,
      first_reported_at: first.event.timestamp,
      last_reported_at: second.event.timestamp,
      updated_at: expect.stringMatching(/Z$/),
      sectors: first.event.sectors,
      regions: [],
      source_countries: [],
      actors: [{ id: first.actors[0].id, name: 'Glass Heron', from_private_source: true }],
      malware: [],
      vulnerabilities: [],
      techniques: [{ id: 'T1486', name: 'Data Encrypted for Impact', from_private_source: true }],
      victims: first.victims,
      relevant: false,
      retracted: false,
    });
    const sources = await account.all(`/threat-events/${id}/sources/?page_size=1`);
    expect(sources).toEqual([
      {
        report_id: second.id,
        event_id: second.event.id,
        title,
        url: second.event.url,
        source_name: 'Lab B',
        module: 'upload',
        published_at: second.event.timestamp,
        stance: 'corroborates',
        reliability: 'F',
        reliability_label: 'Cannot be judged',
        match_reasons: ['Same victim: Northmoor Clinics'],
      },
      expect.objectContaining({ report_id: first.id, stance: 'claims' }),
    ]);
    expect(await account.read(`/threat-events/${id}/`)).toEqual({ ...row, sources });

    expect(await other.all('/threat-events/')).toEqual([]);
    expect((await other.get(`/threat-events/${id}/`)).status).toBe(404);
    expect((await other.ingest({ title, text, published_at: '2026-03-01' })).threat_event_id).not.toBe(id);
  });

  test('two victims of one gang stay apart, even with the same indicators', async () => {
    const account = await service.account();
    for (const victim of ['Northmoor Clinics', 'Halvard Logistics']) {
      await account.ingest({ ...breachOf(victim, '203.0.113[.]47', '203.0.113[.]48'), ...heron });
    }
    expect(pluck(await account.all('/threat-events/'), 'report_count')).toEqual([1, 1]);
  });

  test('one company hit again a year later is another occurrence', async () => {
    const account = await service.account();
    for (const published_at of ['2025-03-01', '2026-03-01']) {
      await account.ingest({ ...breachOf('Northmoor Clinics'), published_at });
    }
    expect(await account.all('/threat-events/')).toHaveLength(2);
  });

  test("a private report joins a shared occurrence in its account's view alone, which follows later changes", async () => {
    const own = await freshService();
    const [account, other] = [await own.account(), await own.account()];
    await own.share({ ...breachOf('Northmoor Clinics', '203.0.113[.]47'), source: 'News A' });
    const [shared] = await other.all('/threat-events/');
    const path = `/threat-events/${shared.id}/`;
    const sharedBundle = await other.read(`${path}stix/`);

    const report = await account.ingest({
      ...breachOf('Northmoor Clinics', '203.0.113[.]48'),
      ...heron,
      title: 'Ours',
    });
    expect(report.threat_event_id).toBe(shared.id);
    const { rows, watermark } = await account.walk(`/threat-events/?updated_since=${EVER}`);
    expect(rows).toMatchObject([
      { title: shared.title, tlp: 'TLP:RED', report_count: 2, actors: [{ from_private_source: true }] },
    ]);
    expect(pluck(await account.all(`${path}iocs/`), 'tlp')).toEqual(['TLP:RED', 'TLP:CLEAR']);
    expect(await other.all('/threat-events/')).toEqual([shared]);
    expect((await other.read(`${path}stix/`)).objects).toEqual(sharedBundle.objects);
    const sharedIds = pluck(sharedBundle.objects, 'id');
    for (const object of (await account.read(`${path}stix/`)).objects) {
      if (sharedIds.includes(object.id)) expect(sharedBundle.objects).toContainEqual(object);
      else expect(object.object_marking_refs ?? [object.id]).toEqual([RED]);
    }

    await own.share({ ...breachOf('Northmoor Clinics'), source: 'News B' });
    expect(await account.all(`/threat-events/?updated_since=${watermark}`)).toMatchObject([{ report_count: 3 }]);
    expect(await other.read(path)).toMatchObject({ report_count: 2, actors: [], tlp: 'TLP:CLEAR' });

    await account.delete(`/events/${report.id}/`);
    const [restored] = await account.all('/threat-events/');
    expect([restored]).toEqual(
      (await other.all('/threat-events/')).map((row) => ({ ...row, updated_at: restored.updated_at })),
    );
  });
});

test('the list is ordered by the report that opened each occurrence, and takes filters', async () => {
  const account = await service.account();
  const ingest = async (report: object, published_at: string) =>
    (await account.ingest({ ...report, published_at })).threat_event_id;
  const flaw = await ingest(
    { title: 'Patch for vulnerability CVE-2024-3400', text: 'The vendor patched the vulnerability CVE-2024-3400.' },
    '2026-03-05',
  );
  const breach = await ingest(breachOf('Northmoor Clinics'), '2026-03-01');
  await ingest(
    { ...breachOf('Northmoor Clinics'), text: 'Its wards turned patients away all day.', source: 'Lab B' },
    '2026-03-10',
  );
  const { event_type } = await account.read(`/threat-events/${breach}/`);

  for (const [query, ids] of Object.entries({
    'page_size=1': [flaw, breach],
    'verification=AUTO': [flaw],
    'verification=corroborated': [breach],
    'min_credibility=3': [breach],
    'min_credibility=2': [],
    'event_class=vulnerability': [flaw],
    [`event_type=${event_type}`]: [breach],
    'occurred_after=2026-03-05': [flaw],
    'occurred_before=2026-03-05': [breach],
    'last_reported_after=2026-03-06': [breach],
    'last_reported_before=2026-03-06': [flaw],
  })) {
    expect(pluck(await account.all(`/threat-events/?${query}`), 'id'), query).toEqual(ids);
  }
  for (const query of ['verification=true', 'min_credibility=7', 'event_class=x', 'occurred_after=2026-13-01']) {
    expect((await account.get(`/threat-events/?${query}`)).status, query).toBe(400);
  }
});

test('the detail holds the newest 25 sources, and the list of sources all of them', async () => {
  const own = await freshService();
  const account = await own.account();
  const days = Array.from({ length: 27 }, (_, at) => `2026-03-${String(27 - at).padStart(2, '0')}T00:00:00.000000Z`);
  await own.share(...days.map((published_at) => ({ ...breachOf('Northmoor Clinics'), published_at })));
  const [{ id }] = await account.all('/threat-events/');

  expect(pluck((await account.read(`/threat-events/${id}/`)).sources, 'published_at')).toEqual(days.slice(0, 25));
  expect(pluck(await account.all(`/threat-events/${id}/sources/`), 'published_at')).toEqual(days);
});

test('an occurrence lists and exports its own indicators, each once', async () => {
  const account = await service.account();
  await account.ingest(breachOf('Halvard Logistics', '203.0.113[.]99'));
  await account.ingest(breachOf('Northmoor Clinics', '203.0.113[.]47'));
  const report = await account.ingest(breachOf('Northmoor Clinics', '203.0.113[.]47', 'login.example[.]com'));
  const path = `/threat-events/${report.threat_event_id}/iocs/`;

  expect(pluck(await account.all(path), 'value')).toEqual(['login.example.com', '203.0.113.47']);
  expect((await account.get(`${path}export/?kind=ip`)).text.match(/203\.0\.113\.\d+/g)).toEqual(['203.0.113.47']);
  expect(pluck((await account.read(`${path}export/?format=stix`)).objects, 'name')).toEqual([
    'TLP:RED',
    'login.example.com',
    '203.0.113.47',
  ]);
});

test.each([
  ['nothing', { title: 'Notes', text: 'Nothing happened.' }, ['identity', 'marking-definition', 'report']],
  [
    'every kind of entity',
    {
      ...breachOf('Northmoor Clinics', '203.0.113[.]47'),
      title: 'CVE-2021-44228 exploited (T1190)',
      ...heron,
      malwares: [{ name: 'Tidewrack' }],
      url: 'https://lab.example.com/',
    },
    'attack-pattern identity indicator intrusion-set malware marking-definition relationship report vulnerability'.split(
      ' ',
    ),
  ],
])('the bundle of a report that names %s is whole, and the same each time', async (_, report, types) => {
  const account = await service.account();
  const path = `/threat-events/${(await account.ingest(report)).threat_event_id}/stix/`;
  const { body, text, headers } = await account.get(path);
  const ids = pluck(body.objects, 'id');

  expect(headers['content-type']).toContain('application/stix+json');
  expect(Object.keys(body)).toEqual(['type', 'id', 'objects']);
  expect([...new Set(pluck(body.objects, 'type'))].sort()).toEqual(types);
  expect(new Set(text.match(/[a-z-]+--[\da-f-]{36}/g))).toEqual(new Set([body.id, ...ids]));
  expect(new Set(ids).size).toBe(ids.length);
  expect(text).not.toMatch(/\[\]|:null|:""/);
  service.advance(1_000_000);
  expect((await account.read(path)).objects).toEqual(body.objects);
});
