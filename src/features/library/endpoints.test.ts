import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { ACTORS, by, CLUSTERS, catalogue, entryNamed, FLAWS, MALWARE, record } from '../../../test/support/library.ts';
import { breachOf, pluck } from '../../../test/support/reports.ts';
import { sharedService, type Tenant } from '../../../test/support/service.ts';
import { importLibrary } from './import.ts';

const CVE = 'CVE-2039-1001';
const service = sharedService();
let reader: Tenant;
const ids = { heron: '', lynx: '', tidewrack: '', flaw: '' };

beforeAll(async () => {
  await catalogue(
    service,
    record('threat-actor', 'Glass Heron', {
      aliases: ['Zq-Marsh 7', 'Zq Twin'],
      description: 'Spies on ports.',
      externalIds: [{ source: 'mitre-attack', id: 'G9001' }],
      facts: { origin_country: 'AQ' },
      uses: ['S9001', 'T1566.001'],
    }),
    record('threat-actor', 'Quiet Lynx', { aliases: ['Zq Twin'], uses: ['T1486'] }),
    record('malware', 'Tidewrack', { id: 'S9001', facts: { malware_types: ['backdoor'] }, uses: ['T1105'] }),
    record('vulnerability', CVE, {
      aliases: ['ZqBleed'],
      facts: { cvss: 9.8, known_exploited: true, products: [{ vendor: 'Example', product: 'Gateway' }] },
    }),
  );
  await importLibrary(service.store, [{ epss: [[CVE, 0.94321]] }]);
  const story = breachOf('Eastvale Logistics', '192.0.2.61');
  await service.share({ ...story, text: `They exploited ${CVE} (T1190). ${story.text}`, published_at: '2024-03-05' });
  reader = await service.account();
  ids.heron = (await entryNamed(reader, ACTORS, 'Glass Heron')).id;
  ids.lynx = (await entryNamed(reader, ACTORS, 'Quiet Lynx')).id;
  ids.tidewrack = (await entryNamed(reader, MALWARE, 'Tidewrack')).id;
  ids.flaw = (await entryNamed(reader, FLAWS, CVE)).id;
});

/** An account whose first report joins the shared occurrence, and whose second opens one of its own. */
async function reporter() {
  const account = await service.account();
  const joined = await account.ingest({
    ...breachOf('Eastvale Logistics', '198.51.100.23'),
    ...by('Glass Heron'),
    vulnerabilities: [{ name: CVE }],
    published_at: '2024-03-07',
  });
  const own = await account.ingest({
    ...breachOf('Northmoor Clinics', '203.0.113.47'),
    ...by('Glass Heron'),
    malwares: [{ name: 'Tidewrack' }],
    published_at: '2024-03-09',
  });
  const members = { threat_actor_ids: [ids.heron], vulnerability_ids: [ids.flaw] };
  const { body: cluster } = await account.post(CLUSTERS, { name: 'Ports', ...members });
  const paths = {
    actor: `${ACTORS}${ids.heron}/`,
    malware: `${MALWARE}${ids.tidewrack}/`,
    flaw: `${FLAWS}${ids.flaw}/`,
    cluster: `${CLUSTERS}${cluster.id}/`,
  };
  return { account, joined, own, paths };
}

describe('rows', () => {
  test('an actor has its aliases with their sources, and its origin', async () => {
    const row = await reader.read(`${ACTORS}${ids.heron}/`);
    expect(row).toEqual({
      id: ids.heron,
      name: 'Glass Heron',
      aliases: ['Zq-Marsh 7', 'Zq Twin'],
      alias_sources: ['Zq-Marsh 7', 'Zq Twin'].map((name) => ({ name, sources: ['mitre-attack'] })),
      description: 'Spies on ports.',
      external_ids: [{ source: 'mitre-attack', id: 'G9001' }],
      catalogues: ['mitre-attack'],
      provisional: false,
      tracked: false,
      threat_event_count: 0,
      last_reported_at: null,
      origin_country: 'AQ',
    });
    expect(await entryNamed(reader, ACTORS, 'Glass Heron')).toEqual(row);
    expect(await reader.read(`${ACTORS}${ids.heron.toUpperCase()}/`)).toEqual(row);
  });

  test('malware has its types, and a vulnerability its scores and products', async () => {
    expect((await reader.read(`${MALWARE}${ids.tidewrack}/`)).malware_types).toEqual(['backdoor']);
    expect(await reader.read(`${FLAWS}${ids.flaw}/`)).toMatchObject({
      name: CVE,
      external_ids: [{ source: 'cve', id: CVE }],
      cvss: 9.8,
      epss: 0.94321,
      known_exploited: true,
      affected_products: [{ vendor: 'Example', product: 'Gateway' }],
    });
  });

  test.each([
    ['name=gLASS+heron', ['Glass Heron']],
    ['name=GlassHeron', []],
    ['name=Zq+Twin', []],
    ['alias=zq+TWIN', ['Glass Heron', 'Quiet Lynx']],
    ['alias=Quiet+Lynx', ['Quiet Lynx']],
    ['alias=Zq', []],
    ['q=zq+marsh7', ['Glass Heron']],
    ['q=%25', []],
    ['q=Tidewrack', []],
    ['q=zq+twin&include_empty=true&page_size=1', ['Glass Heron', 'Quiet Lynx']],
    ['q=zq+twin&include_empty=false', []],
  ])('?%s lists %j', async (query, names) => {
    expect(pluck(await reader.all(`${ACTORS}?${query}`), 'name')).toEqual(names);
  });

  test('an id of another type is 404', async () => {
    for (const rest of ['', 'related/', 'techniques/', 'threat-events/', 'iocs/', 'iocs/export/', 'stix/']) {
      for (const list of [MALWARE, FLAWS, CLUSTERS]) {
        expect((await reader.get(`${list}${ids.heron}/${rest}`)).status).toBe(404);
      }
    }
    expect((await reader.patch(`${MALWARE}${ids.heron}/`, { tracked: true })).status).toBe(404);
    expect((await reader.delete(`${CLUSTERS}${ids.heron}/`)).status).toBe(404);
  });

  test('count each occurrence that the viewer can see once, and forget a deleted report', async () => {
    const { account, joined, own, paths } = await reporter();
    async function figures(viewer: Tenant, path: string) {
      const row = await viewer.read(path);
      expect(await viewer.all(`${path}threat-events/`)).toHaveLength(row.threat_event_count);
      return [row.threat_event_count, row.last_reported_at?.slice(0, 10)];
    }
    expect(await figures(account, paths.actor)).toEqual([2, '2024-03-09']);
    expect(await figures(account, paths.flaw)).toEqual([1, '2024-03-07']);
    expect(await figures(account, paths.cluster)).toEqual([2, '2024-03-09']);
    expect(await figures(reader, paths.actor)).toEqual([0, undefined]);
    expect(await figures(reader, paths.flaw)).toEqual([1, '2024-03-05']);
    expect(pluck(await account.all(`${ACTORS}?include_empty=false`), 'id')).toEqual([ids.heron]);
    expect(await account.all(`${CLUSTERS}?include_empty=false`)).toHaveLength(1);

    await account.delete(`/events/${own.id}/`);
    expect(await figures(account, paths.actor)).toEqual([1, '2024-03-07']);
    await account.delete(`/events/${joined.id}/`);
    expect(await figures(account, paths.actor)).toEqual([0, undefined]);
    expect(await figures(account, paths.cluster)).toEqual([1, '2024-03-05']);
  });
});

describe('sub-resources', () => {
  let world: Awaited<ReturnType<typeof reporter>>;
  beforeAll(async () => {
    world = await reporter();
  });
  const relations = async (viewer: Tenant, path: string, key: string) =>
    Object.fromEntries((await viewer.all(`${path}?page_size=1`)).map((row) => [row[key], row.relationships.join()]));

  test("related entries come from the catalogues and from the viewer's occurrences", async () => {
    const { account, paths } = world;
    const related = (viewer: Tenant, path: string) => relations(viewer, `${path}related/`, 'name');
    expect(await related(reader, paths.actor)).toEqual({ Tidewrack: 'uses' });
    expect(await related(reader, paths.flaw)).toEqual({});
    expect(await related(account, paths.actor)).toEqual({ Tidewrack: 'uses,reported-with', [CVE]: 'reported-with' });
    expect(await related(account, paths.malware)).toEqual({ 'Glass Heron': 'used-by,reported-with' });
    expect(await related(account, paths.flaw)).toEqual({ 'Glass Heron': 'reported-with' });
    expect(await related(account, paths.cluster)).toEqual({ Tidewrack: 'uses,reported-with' });
  });

  test('so do techniques', async () => {
    const { account, paths } = world;
    const techniques = (viewer: Tenant, path: string) => relations(viewer, `${path}techniques/`, 'id');
    expect(await reader.all(`${paths.actor}techniques/`)).toEqual([
      {
        id: 'T1566.001',
        name: expect.stringContaining('Attachment'),
        tactics: ['initial-access'],
        relationships: ['uses'],
      },
    ]);
    expect(await techniques(reader, paths.malware)).toEqual({ T1105: 'uses' });
    expect(await techniques(reader, paths.flaw)).toMatchObject({ T1190: 'reported-with' });
    expect(await techniques(account, paths.cluster)).toMatchObject({ 'T1566.001': 'uses', T1190: 'reported-with' });
  });

  test.each([
    ['actor', ['own', 'joined'], ['203.0.113.47', '198.51.100.23']],
    ['malware', ['own'], ['203.0.113.47']],
    ['flaw', ['joined'], ['198.51.100.23', '192.0.2.61']],
    ['cluster', ['own', 'joined'], ['203.0.113.47', '198.51.100.23', '192.0.2.61']],
  ] as const)('the %s has the occurrences and indicators of its reports', async (type, reports, values) => {
    const { account, paths } = world;
    const read = (rest: string) => account.all(`${paths[type]}${rest}`);
    const events = reports.map((report) => world[report].threat_event_id);
    expect(pluck(await read('threat-events/?page_size=1'), 'id')).toEqual(events);
    expect(await read('threat-events/?occurred_before=2020-01-01')).toEqual([]);
    expect(pluck(await read('iocs/?page_size=1'), 'value')).toEqual(values);
    expect(await read('iocs/?kind=domain')).toEqual([]);
    for (const rest of ['iocs/export/', 'iocs/export/?format=stix', 'stix/']) {
      const { text } = await account.get(paths[type] + rest);
      expect(values.filter((value) => !text.includes(value))).toEqual([]);
    }
    expect((await account.get(`${paths[type]}iocs/export/`)).text.trim().split('\n')).toHaveLength(values.length + 1);
  });

  test('a bundle holds each object once, with all that it refers to and no empty list', async () => {
    const { account, paths } = world;
    const { body: empty } = await account.post(CLUSTERS, { name: 'Empty' });
    for (const path of [...Object.values(paths), `${ACTORS}${ids.lynx}/`, `${CLUSTERS}${empty.id}/`]) {
      const { text, body } = await account.get(`${path}stix/`);
      const held = pluck<{ id: string }, 'id'>(body.objects ?? [], 'id');
      const named = new Set(text.match(/[a-z-]+--[\da-f-]{36}/g));
      expect([body.id, ...held].sort()).toEqual([...named].sort());
      expect(text).not.toMatch(/\[]|:null/);
    }
  });

  test("a cluster's bundle groups its members, and says what they use", async () => {
    const { objects } = await world.account.read(`${world.paths.cluster}stix/`);
    const ofType = (wanted: string) => objects.filter(({ type }: { type: string }) => type === wanted);
    const members = [`vulnerability--${ids.flaw}`, `intrusion-set--${ids.heron}`];
    const red = ofType('marking-definition').find(({ name }: { name: string }) => name === 'TLP:RED');
    expect(ofType('report').filter(({ labels }: { labels: string[] }) => labels.includes('cluster'))).toMatchObject([
      { name: 'Ports', object_refs: members, object_marking_refs: [red.id] },
    ]);
    expect(ofType('relationship')).toContainEqual(
      expect.objectContaining({ source_ref: members[1], target_ref: `malware--${ids.tidewrack}` }),
    );
  });
});

describe('tracking', () => {
  test("is the account's own, and can be set twice and undone", async () => {
    const account = await service.account();
    const track = async (body: object) => (await account.patch(`${ACTORS}${ids.lynx}/`, body)).body;
    await track({ tracked: true });
    expect(await track({ tracked: true })).toMatchObject({ tracked: true, aliases: ['Zq Twin'] });
    expect((await track({})).tracked).toBe(true);
    expect(pluck(await account.all(`${ACTORS}?tracked=true`), 'id')).toEqual([ids.lynx]);
    expect(pluck(await account.all(`${ACTORS}?tracked=false&alias=zq+twin`), 'id')).toEqual([ids.heron]);
    expect(await reader.all(`${ACTORS}?tracked=true`)).toEqual([]);

    expect((await track({ tracked: false })).tracked).toBe(false);
    expect(await account.all(`${ACTORS}?tracked=true`)).toEqual([]);
  });

  test('tells a key that may not read the library only what it changed', async () => {
    const key = await (await service.account()).key({ scopes: ['threats.write'] });
    const { body } = await key.patch(`${ACTORS}${ids.heron}/`, { tracked: true });
    expect(body).toEqual({ id: ids.heron, name: 'Glass Heron', tracked: true });
  });
});

describe('a cluster', () => {
  test('is created, changed field by field, and deleted without its members', async () => {
    const account = await service.account();
    const created = await account.post(CLUSTERS, {
      name: ' Port  raiders ',
      description: 'Ours.',
      threat_actor_ids: [ids.heron, ids.heron.toUpperCase()],
      malware_ids: [ids.tidewrack],
    });
    const path = `${CLUSTERS}${created.body.id}/`;
    expect(created.headers.location).toContain(path);
    expect(created.body).toMatchObject({ name: 'Port raiders', tracked: false, vulnerabilities: [] });
    expect(created.body.threat_actors).toEqual([{ id: ids.heron, name: 'Glass Heron' }]);

    const { body } = await account.patch(path, { name: 'Raiders', threat_actor_ids: [ids.lynx], tracked: true });
    const threat_actors = [{ id: ids.lynx, name: 'Quiet Lynx' }];
    expect(body).toEqual({ ...created.body, name: 'Raiders', threat_actors, tracked: true });
    expect(await account.all(`${CLUSTERS}?name=raiders&tracked=true`)).toEqual([body]);
    expect(await account.all(`${CLUSTERS}?q=port`)).toEqual([]);
    expect(await reader.all(CLUSTERS)).toEqual([]);

    expect((await account.delete(path)).status).toBe(204);
    expect((await account.get(path)).status).toBe(404);
    expect((await account.get(`${ACTORS}${ids.lynx}/`)).status).toBe(200);
  });

  test('with no members has nothing under it', async () => {
    const { account } = await reporter();
    const { body } = await account.post(CLUSTERS, { name: 'Empty' });
    for (const rest of ['related/', 'techniques/', 'threat-events/', 'iocs/']) {
      expect(await account.all(`${CLUSTERS}${body.id}/${rest}`)).toEqual([]);
    }
  });

  test('refuses a blank name, and a foreign, missing, malformed or mistyped member, changing nothing', async () => {
    const foreign = (await (await service.account()).ingest(by('Hidden Stoat'))).actors[0].id;
    const account = await service.account();
    const { body: cluster } = await account.post(CLUSTERS, { name: 'Kept', threat_actor_ids: [ids.heron] });
    expect((await account.post(CLUSTERS, { name: ' \n' })).status).toBe(400);
    const answers = new Set<string>();
    for (const id of [foreign, randomUUID(), 'nonsense', ids.flaw, cluster.id]) {
      const change = { name: 'Lost', threat_actor_ids: [], malware_ids: [id] };
      for (const { status, text } of [
        await account.patch(`${CLUSTERS}${cluster.id}/`, change),
        await account.post(CLUSTERS, { name: 'Lost', threat_actor_ids: [id] }),
      ]) {
        answers.add(`${status} ${text}`);
      }
    }
    expect([...answers]).toEqual([expect.stringMatching(/^404 /)]);
    expect(await account.all(CLUSTERS)).toEqual([cluster]);
  });
});

describe('a hint', () => {
  test('finds an entry by its name or an alias in any spelling, or by its id', async () => {
    const account = await service.account();
    for (const hint of [{ name: 'GLASS-HERON' }, { name: 'zq marsh7' }, { id: ids.heron }]) {
      const { actors } = await account.ingest({ threat_actors: [hint] });
      expect(actors).toMatchObject([{ id: ids.heron, name: 'Glass Heron' }]);
    }
    for (const hint of [{ name: 'zqbleed' }, { name: CVE.toLowerCase() }, { id: ids.flaw }]) {
      const { vulnerabilities } = await account.ingest({ vulnerabilities: [hint] });
      expect(vulnerabilities).toMatchObject([{ id: ids.flaw, name: CVE }]);
    }
  });

  test('with an alias that two actors share chooses neither', async () => {
    const account = await service.account();
    const { actors } = await account.ingest(by('Zq Twin'));
    expect(pluck(actors, 'name')).toEqual(['Zq Twin']);
    expect((await account.read(`${ACTORS}${actors[0].id}/`)).provisional).toBe(true);
  });
});
