import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { entityId } from '../src/features/library/entries.ts';
import { fromParts } from './parts/parts.ts';
import { creditsLeft, setClock } from './support/access.ts';
import { asAccount } from './support/curation.ts';
import { pdfOf, upload } from './support/files.ts';
import { ACTORS, by, CLUSTERS, catalogue, record } from './support/library.ts';
import { mockServer, REACH_MOCKS } from './support/mock-server.ts';
import { QUESTIONS, SECRET_VALUES, SHARED_VALUES, TODAY } from './support/questions.ts';
import { recordAnswers } from './support/recording.ts';
import { pluck } from './support/reports.ts';
import { freshService, type TestService } from './support/service.ts';
import { create, organizationWith } from './support/watching.ts';
import { attackOn, createWorld, HINTS, OWN_VALUES, pathWith, WORLD_OPTIONS, type World } from './support/world.ts';

// A new feature joins through a part in test/parts.

const SHARED_STORY = attackOn('Eastvale Logistics', SHARED_VALUES, { source: 'A Daily', published_at: '2040-01-05' });
const SECRET_STORY = attackOn('Quillon Bank', SECRET_VALUES, {
  title: 'Quillon Bank hit by ransomware attack through CVE-2023-4966',
  published_at: '2040-01-03',
});
const KEYED = { 'idempotency-key': 'the-same-in-both-accounts' };

const KEYED_REPORT = { title: 'A note', text: 'Nothing happened.', published_at: '2040-01-02' };

/** Shared reports, and an account with data of its own that watches for any trace of another. */
async function scene() {
  const service = await freshService({ ...WORLD_OPTIONS, settings: REACH_MOCKS });
  setClock(service, `${TODAY}T12:00:00Z`);
  await service.share(SHARED_STORY);
  await service.share(
    attackOn('Eastvale Logistics', ['192.0.2.62'], { source: 'A Vendor', published_at: '2040-01-06' }),
  );
  const watcher = await createWorld(service, { published_at: '2040-01-07' });
  await watcher.tenant.post('/events/ingest/', KEYED_REPORT, KEYED);
  await service.enrich();
  return { service, watcher };
}

/** What the other account does, in order. Each step checks that it really overlapped. */
const CHANGES: Record<string, (other: World, service: TestService) => Promise<void>> = {
  async 'ingests the same values, names and texts, and joins a shared occurrence'({ tenant, report }) {
    expect(report).toMatchObject({ ioc_count: OWN_VALUES.length, victims: [{ name: 'Northmoor Clinics' }] });
    const copy = await tenant.ingest({ ...SHARED_STORY, ...HINTS });
    const earlier = await tenant.ingest(attackOn('Eastvale Logistics', SECRET_VALUES, { published_at: '2040-01-01' }));
    expect(earlier.threat_event_id).toBe(copy.threat_event_id);
    expect(await tenant.read(`/threat-events/${copy.threat_event_id}/`)).toMatchObject({ report_count: 4 });
    await tenant.ingest({ ...SECRET_STORY, ...HINTS });
  },

  async 'tracks and clusters every entry that its reports name'({ tenant }) {
    const members: string[][] = [];
    for (const [list, reported] of Object.entries(QUESTIONS.catalogues)) {
      const ids = pluck(await tenant.all(list + reported), 'id');
      for (const id of ids) expect((await tenant.patch(`${list}${id}/`, { tracked: true })).body.tracked).toBe(true);
      members.push(ids);
    }
    const [threat_actor_ids, malware_ids, vulnerability_ids] = members;
    const cluster = { name: 'Ours', threat_actor_ids, malware_ids, vulnerability_ids, tracked: true };
    const { body } = await tenant.post(CLUSTERS, cluster);
    expect(pluck(body.threat_actors, 'name')).toContain('Glass Heron');
  },

  async 'merges into, splits from and rejects a shared occurrence, and undoes some of it'({ tenant, report }) {
    const shared = (await tenant.all('/events/')).find(({ tlp }) => tlp !== 'TLP:RED').threat_event_id;
    const curator = asAccount(tenant);
    expect([
      await curator.merge(report.threat_event_id, shared),
      await curator.split(shared, [report.id]),
      await curator.undo(shared),
      await curator.judge(shared, 'rejected'),
    ]).toEqual([200, 200, 200, 200]);
  },

  async 'uploads a file with the same values'({ tenant }, service) {
    const { body } = await upload(tenant, ['report.pdf', pdfOf([['Indicators of compromise', ...OWN_VALUES]])]);
    await service.enrich();
    expect(await tenant.read(`/events/${body.event_instance_id}/`)).toMatchObject({ ioc_count: OWN_VALUES.length });
  },

  async 'has a source of its own polled, which tells of a shared occurrence'({ tenant }, service) {
    const story = attackOn('Eastvale Logistics', SECRET_VALUES, { source: 'Licensed', published_at: '2040-01-08' });
    const feed = await mockServer((_, response) => response.end(JSON.stringify(story)));
    await service.command('sources', 'add', feed.url, '--module', 'upload', '--account', tenant.id);
    await service.enrich();
    const polled = (await tenant.all('/events/')).filter(({ event }) => event.source === 'Licensed');
    expect(pluck(polled, 'tlp')).toEqual(['TLP:RED']);
  },

  async 'imports, edits and retracts stated and listed values that others also have'({ tenant, report }, service) {
    const channel = { owner: tenant.row.owner, publisher: 'A Daily' };
    const values = (more = {}) =>
      [...SHARED_VALUES.slice(0, 2), SECRET_VALUES[0]].map((value) => ({
        kind: 'ip',
        value,
        verdict: 'MALICIOUS',
        ...more,
      }));
    const items = (title: string, more?: object) => [
      {
        place: 'a report',
        report: { identity: 'licensed', title, text: report.title, stated: { indicators: values(more) } },
      },
      ...values(more).map((listed) => ({ place: 'a row', listed })),
    ];
    expect(await service.collect(items('A licensed report'), channel)).toMatchObject({ imported: 4 });
    expect(await service.collect(items('A correction', { retracted: true }), channel)).toMatchObject({
      updated: 1,
      withdrawn: 3,
    });
  },

  ...fromParts('changes'),

  async 'has a report fail, retries it, and reuses an Idempotency-Key'({ tenant, failedReport }) {
    const failed = await failedReport();
    expect(failed.enrichment_status).toBe('failed');
    expect((await tenant.post(`/events/${failed.id}/retry/`)).status).toBe(202);
    expect((await tenant.post('/events/ingest/', SECRET_STORY, KEYED)).status).toBe(202);
  },

  async 'tries to delete every report it can see'({ tenant, exhaustAttempts }) {
    await exhaustAttempts();
    for (const { id, tlp } of await tenant.all('/events/')) {
      expect((await tenant.delete(`/events/${id}/`)).status).toBe(tlp === 'TLP:RED' ? 204 : 404);
    }
  },

  async 'is deleted'({ tenant }, service) {
    expect((await service.command('accounts', 'delete', tenant.id, '--confirm', tenant.row.name)).code).toBe(0);
  },
};

test("nothing that one account does changes any of another's answers", async () => {
  const { service, watcher } = await scene();
  const before = await recordAnswers(watcher, QUESTIONS);
  let credits = await creditsLeft(watcher.tenant);
  const other = await createWorld(service, { published_at: '2040-01-07' });

  for (const [what, change] of Object.entries(CHANGES)) {
    await change(other, service);
    expect(await creditsLeft(watcher.tenant), what).toBe(credits);
    expect(await recordAnswers(watcher, QUESTIONS), `after the other account ${what}`).toEqual(before);
    credits = await creditsLeft(watcher.tenant);
  }
  const repeat = await watcher.tenant.post('/events/ingest/', KEYED_REPORT, KEYED);
  expect(await creditsLeft(watcher.tenant)).toBe(credits);
  expect((await watcher.tenant.read(`/events/${repeat.body.event_instance_id}/`)).title).toBe(KEYED_REPORT.title);
});

test("another account's ids in a filter or a hint are answered as missing ones are", async () => {
  const { service, watcher } = await scene();
  const secret = await (await service.account()).ingest({ ...SECRET_STORY, threat_actors: [{ name: 'Quiet Lynx' }] });
  const ask = async (eventId: string, actorId: string) =>
    [
      await watcher.tenant.get(`/events/?threat_event=${eventId}`),
      await watcher.tenant.post('/events/ingest/', { ...KEYED_REPORT, threat_actors: [{ id: actorId }] }),
    ].map(({ status, text }) => ({ status, text }));

  const foreign = await ask(secret.threat_event_id, secret.actors[0].id);
  expect(foreign.map(({ status }) => status)).toEqual([400, 404]);
  expect(foreign).toEqual(await ask(randomUUID(), randomUUID()));
});

test("another account's ids in criteria, or all through a path, are answered as missing ones are", async () => {
  const { service, watcher } = await scene();
  const { ids, cluster, tenant } = await createWorld(service, { published_at: '2040-01-07' });
  const foreign = {
    organization_ids: ids['/organizations/'],
    supplier_ids: ids['/entities/supplier/'],
    asset_technology_ids: ids['/entities/asset/'],
    threat_cluster_ids: cluster.id,
  };
  for (const [field, id] of Object.entries(foreign)) {
    const ask = async (value: string) => (await watcher.tenant.post('/search/', { [field]: [value] })).body;
    expect((await tenant.post('/search/', { [field]: [id] })).status).toBe(200);
    expect(await ask(id)).toEqual({ detail: expect.stringContaining(field) });
    expect(await ask(id)).toEqual(await ask(randomUUID()));
  }
  // The guard test changes one id at a time, which the link between parent and child refuses by itself.
  const nested = Object.entries(ids).filter(([collection]) => collection.includes(':'));
  expect(nested).not.toEqual([]);
  for (const [collection, id] of nested) {
    const path = `${pathWith(collection, [ids[collection.split(':')[0]]])}${id}/`;
    expect([(await tenant.get(path)).status, (await watcher.tenant.get(path)).status], path).toEqual([200, 404]);
  }
});

/** Two installations differ in their address, their random ids and the moment of each change, and in nothing else. */
function withoutChance(answers: object[], url: string): object[] {
  const ids = new Map<string, number>();
  const text = JSON.stringify(answers)
    .replaceAll(url, '')
    .replace(/cursor=[\w.-]+/g, 'cursor')
    // A feed's ETag stands for such a moment.
    .replace(/"etag":"W\/\\"[\w-]+/g, '"etag":"W/\\"')
    // The starter catalogue is stored before the clock is set.
    .replace(new RegExp(`(${TODAY}|20[23]\\d-\\d\\d-\\d\\d)T[\\d:.]+Z`, 'g'), 'today')
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, (id) => `id${ids.getOrInsertComputed(id, () => ids.size)}`);
  return JSON.parse(text);
}

test('shared reports and catalogues that follow private data give exactly what they give without it', async () => {
  async function answersAfter(privateReports: object[]) {
    const { service, watcher } = await scene();
    const other = await service.account();
    const chosen: string[] = [];
    for (const report of privateReports)
      chosen.push(...pluck<{ id: string }, 'id'>((await other.ingest(report)).actors, 'id'));
    for (const id of chosen) await other.patch(`${ACTORS}${id}/`, { tracked: true });
    await other.post(CLUSTERS, { name: 'Ours', threat_actor_ids: chosen });
    if (privateReports.length > 0) {
      // A shared change reads every account's suppliers and rules at once.
      await organizationWith(other, { name: 'Quillon Bank' }, { name: 'Eastvale Logistics', criticality: 'critical' });
      await create(other, '/alerts/', { name: 'Ours', criteria: { relevant: true } });
    }
    await service.share({ ...SECRET_STORY, source: 'A Daily' });
    const pointers = await other.all('/threat-events/?verification=merged');
    expect(pointers, 'the private occurrence joined the shared one').toHaveLength(Math.sign(privateReports.length));
    await service.share({
      title: 'Glass Heron used Tidewrack against Eastvale Logistics',
      text: `${SHARED_STORY.text}\n192.0.2.63\n\nQuiet Lynx and Glass Heron used Tidewrack.`,
      published_at: '2040-01-08',
    });
    await catalogue(service, record('threat-actor', 'Quiet Lynx', { aliases: ['Zq Marsh'] }));
    const folded = await other.all(`${ACTORS}?alias=Zq+Marsh&tracked=true`);
    expect(pluck(folded, 'name')).toEqual(privateReports.length > 0 ? ['Quiet Lynx'] : []);
    // Which ids answer must not show what was folded for someone else.
    const asked = await watcher.tenant.get(`${ACTORS}${entityId('threat-actor', 'Zq Marsh')}/`);
    expect(asked.status).toBe(404);
    // MISP's files are in the order of random ids. They follow from the entries, which the other forms show.
    const answers = (await recordAnswers(watcher, QUESTIONS)).filter(({ call }) => !call.includes('/misp/'));
    return withoutChance(answers, service.url);
  }

  const privateReports = [
    { ...SECRET_STORY, ...by('QUIET LYNX', 'Zq Marsh') },
    attackOn('Eastvale Logistics', ['192.0.2.63', ...SECRET_VALUES], { ...HINTS, published_at: '2040-01-01' }),
  ];
  const [afterPrivate, without] = await Promise.all([answersAfter(privateReports), answersAfter([])]);
  expect(afterPrivate).toEqual(without);
});
