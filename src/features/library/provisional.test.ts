import { describe, expect, test } from 'vitest';
import { ACTORS, by, CLUSTERS, catalogue, entryNamed, FLAWS, MALWARE, record } from '../../../test/support/library.ts';
import { breachOf, EVER, pluck } from '../../../test/support/reports.ts';
import { freshService } from '../../../test/support/service.ts';

const CVE = 'CVE-2039-1001';

/** An account whose one report has entered an actor, which it tracks and has put in a cluster. */
async function scene(name = 'Glass Heron') {
  const service = await freshService();
  const account = await service.account();
  const report = await account.ingest({ ...breachOf('Northmoor Clinics', '203.0.113.47'), ...by(name) });
  const { id } = report.actors[0];
  await account.patch(`${ACTORS}${id}/`, { tracked: true });
  const { body: cluster } = await account.post(CLUSTERS, { name: 'Ours', threat_actor_ids: [id] });
  return { service, account, report, id, path: `${ACTORS}${id}/`, clusterPath: `${CLUSTERS}${cluster.id}/` };
}

describe('a provisional entry', () => {
  test("is its owner's alone", async () => {
    const { service, account, path } = await scene();
    const other = await service.account();
    expect(await account.read(path)).toMatchObject({ name: 'Glass Heron', provisional: true, threat_event_count: 1 });
    expect((await other.get(path)).status).toBe(404);
    expect(await other.all(`${ACTORS}?q=glassheron`)).toEqual([]);
  });

  test('becomes shared, under the same id, when a shared report names it', async () => {
    const service = await freshService();
    const [account, other] = [await service.account(), await service.account()];
    const { vulnerabilities } = await account.ingest({ text: `They exploited ${CVE}.`, published_at: '2020-01-01' });
    const path = `${FLAWS}${vulnerabilities[0].id}/`;
    await account.patch(path, { tracked: true });
    await service.share({ title: 'A flaw', text: `A patch is out for ${CVE}.`, published_at: '2024-01-01' });

    expect(await other.read(path)).toMatchObject({ provisional: true, tracked: false, threat_event_count: 1 });
    expect(await account.all(`${FLAWS}?name=${CVE}`)).toMatchObject([{ tracked: true, threat_event_count: 2 }]);
  });

  test("is recalled where its owner's later reports use the name without explaining it", async () => {
    const service = await freshService();
    const [account, other] = [await service.account(), await service.account()];
    const { malware } = await account.ingest({ malwares: [{ name: 'TideWrack' }] });
    const later = { text: 'On Monday we saw TideWrack again, on two more laptops.' };
    expect((await account.ingest(later)).malware).toMatchObject([{ id: malware[0].id, mentions: ['TideWrack'] }]);
    expect((await other.ingest(later)).malware).toEqual([]);
  });

  test('is erased with the last report that names it', async () => {
    const account = await (await freshService()).account();
    const first = await account.ingest({ ...by('Glass Heron'), malwares: [{ name: 'Tidewrack' }] });
    const second = await account.ingest({ text: 'More.', ...by('glass-heron') });
    await account.delete(`/events/${first.id}/`);
    expect((await account.get(`${MALWARE}${first.malware[0].id}/`)).status).toBe(404);
    expect(await entryNamed(account, ACTORS, 'Glass Heron')).toMatchObject({ threat_event_count: 1 });
    await account.delete(`/events/${second.id}/`);
    expect(await entryNamed(account, ACTORS, 'Glass Heron')).toBeUndefined();
  });

  const RELEASES = ['untrack', 'empty the cluster', 'delete the cluster'] as const;

  test.each(RELEASES)('outlives its reports while it is chosen, and no longer: %s', async (last) => {
    const { account, report, path, clusterPath } = await scene();
    const release = {
      untrack: () => account.patch(path, { tracked: false }),
      'empty the cluster': () => account.patch(clusterPath, { threat_actor_ids: [] }),
      'delete the cluster': () => account.delete(clusterPath),
    };
    await account.delete(`/events/${report.id}/`);
    await release[last === 'untrack' ? 'delete the cluster' : 'untrack']();
    expect(await account.read(path)).toMatchObject({ threat_event_count: 0 });
    expect((await release[last]()).status).toBeLessThan(300);
    expect((await account.get(path)).status).toBe(404);
  });
});

describe('folding', () => {
  const HERON = record('threat-actor', 'Glass Heron', { aliases: ['Zq Marsh'] });

  test.each([
    ['its name', 'GLASS-HERON'],
    ['an alias', 'Zq Marsh'],
  ])('into a real entry by %s moves all that referred to it, and reaches the syncs', async (_, name) => {
    const { service, account, report, path, clusterPath } = await scene(name);
    const syncs = ['/events/?updated_since=', '/threat-events/?updated_since='];
    const runs = await Promise.all(syncs.map((sync) => account.walk(sync + EVER)));
    await catalogue(service, HERON);

    const real = await entryNamed(account, ACTORS, 'Glass Heron');
    const reference = [{ id: real.id, name: 'Glass Heron' }];
    expect(real).toMatchObject({ provisional: false, tracked: true, threat_event_count: 1 });
    expect(await account.all(`${ACTORS}?include_empty=false`)).toEqual([real]);
    expect(await account.all(`${ACTORS}?alias=Zq+Marsh`)).toEqual([real]);
    expect((await account.read(`/events/${report.id}/`)).actors).toMatchObject(reference);
    expect((await account.read(clusterPath)).threat_actors).toEqual(reference);
    const [reports, events] = await Promise.all(
      syncs.map((sync, index) => account.all(sync + encodeURIComponent(runs[index]?.watermark ?? ''))),
    );
    expect(reports).toMatchObject([{ id: report.id }]);
    expect(events).toMatchObject([{ id: report.threat_event_id, actors: reference }]);

    expect(await account.read(path)).toEqual(real);
    expect(pluck(await account.all(`${path}iocs/`), 'value')).toEqual(['203.0.113.47']);
    expect((await account.ingest({ threat_actors: [{ id: report.actors[0].id }] })).actors).toMatchObject(reference);
    expect((await account.patch(path, { tracked: false })).body).toMatchObject({ id: real.id, tracked: false });
  });

  test('makes one entry of two that a report and a cluster both hold', async () => {
    const { service, account, id, clusterPath } = await scene('Zq Marsh');
    const both = await account.ingest(by('Glass Heron', 'Zq Marsh'));
    await account.patch(clusterPath, { threat_actor_ids: pluck(both.actors, 'id') });
    await catalogue(service, HERON);
    expect(pluck((await account.read(`/events/${both.id}/`)).actors, 'name')).toEqual(['Glass Heron']);
    expect(pluck((await account.read(clusterPath)).threat_actors, 'name')).toEqual(['Glass Heron']);
    expect((await account.read(`${ACTORS}${id}/`)).threat_event_count).toBe(2);
  });

  test("of a shared entry moves shared reports, and each account's overlays and choices", async () => {
    const service = await freshService();
    const [account, other] = [await service.account(), await service.account()];
    const story = breachOf('Eastvale Logistics');
    await service.share({ ...story, text: `${story.text} It was the work of a threat actor tracked as UNC9871.` });
    const joined = await account.ingest({ ...story, ...by('UNC9871') });
    const path = `${ACTORS}${joined.actors[0].id}/`;
    expect((await other.patch(path, { tracked: true })).body.provisional).toBe(true);
    await catalogue(service, { ...HERON, aliases: ['UNC9871'] });

    for (const viewer of [account, other]) {
      const row = { name: 'Glass Heron', threat_event_count: 1, tracked: viewer === other };
      expect(await viewer.read(path)).toMatchObject(row);
      expect(await viewer.all(`${path}threat-events/`)).toMatchObject([{ actors: [{ name: 'Glass Heron' }] }]);
    }
  });

  test('leaves the first id answering when the real entry is itself folded', async () => {
    const { service, account, path } = await scene('Zq Marsh');
    const lynx = record('threat-actor', 'Quiet Lynx');
    await catalogue(service, HERON, lynx);
    await catalogue(service, { ...HERON, withdrawn: true }, { ...lynx, aliases: ['Glass Heron'] });
    expect(await account.read(path)).toMatchObject({ name: 'Quiet Lynx', tracked: true, threat_event_count: 1 });
  });

  test('never follows an alias that two entries share, or a name of another type', async () => {
    const { service, account, path } = await scene('Zq Marsh');
    const before = await account.read(path);
    await catalogue(service, record('malware', 'Tidewrack', { aliases: ['Zq Marsh'] }));
    await catalogue(service, HERON, record('threat-actor', 'Quiet Lynx', { aliases: ['Zq Marsh'] }));
    expect(await account.read(path)).toEqual(before);
  });
});
