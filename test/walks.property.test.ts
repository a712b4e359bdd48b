import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE } from '../src/platform/time.ts';
import type { Client } from './support/client.ts';
import { asAccount, asOperator, decideAny, RANDOM_DECISIONS } from './support/curation.ts';
import { freshService, startTestService, type Tenant, type TestService } from './support/service.ts';
import { attackOn } from './support/world.ts';

/** Each list that can be synced, with the parameter that syncs it. */
const LISTS = { '/events/': 'updated_since', '/iocs/': 'since', '/threat-events/': 'updated_since' };

const VICTIMS = ['Northmoor Clinics', 'Eastvale Logistics', 'Quillon Bank', 'Harrowgate Foods', 'Pellam Energy'];

/** Few victims, values and days, so that reports join, share indicators and have equal timestamps. */
const story = (n: number) =>
  attackOn(VICTIMS[n % VICTIMS.length], [`203.0.113.${1 + (n % 7)}`, `198.51.100.${1 + (n % 11)}`], {
    published_at: `2024-03-0${1 + (n % 2)}`,
    source: `Publisher ${n}`,
  });

type Row = { id: string; verification?: string; retracted: boolean; updated_at: string };

const idsOf = (rows: Row[]) => rows.map(({ id }) => id);
const byId = (rows: Row[]) => new Map(rows.map((row) => [row.id, row]));

/** Walks a list over and over, a page at a time, and checks each walk as it ends. */
function walker(client: Client, list: string) {
  let next: string | null = null;
  let seen: string[] = [];
  let throughout: string[] = [];

  async function step() {
    const present = idsOf(await client.all(list));
    if (!next) [seen, throughout] = [[], present];
    throughout = throughout.filter((id) => present.includes(id));
    const page = await client.read(next ?? `${list}?page_size=2`);
    seen.push(...idsOf(page.results));
    next = page.next;
    expect(new Set(seen).size, `a walk of ${list} repeated a row`).toBe(seen.length);
    if (!next) expect(seen, `a walk of ${list} missed a row`).toEqual(expect.arrayContaining(throughout));
  }

  return {
    step,
    async finish() {
      while (next) await step();
    },
  };
}

/** Keeps a copy of a list by syncs alone, a page at a time. */
function mirror(client: Client, list: string, parameter: string, pageSize = 2) {
  const rows = new Map<string, Row>();
  let since = '2000-01-01';
  let next: string | null = null;
  let seen = new Set<string>();

  async function step() {
    const { status, headers, body } = await client.get(next ?? `${list}?${parameter}=${since}&page_size=${pageSize}`);
    expect(status).toBe(200);
    if (!next) [since, seen] = [String(headers['x-sync-watermark']), new Set()];
    for (const row of body.results as Row[]) {
      expect(seen.has(row.id), `a sync of ${list} repeated a row`).toBe(false);
      expect(row.updated_at < since, `a sync of ${list} went past its watermark`).toBe(true);
      seen.add(row.id);
      if (row.retracted || row.verification === 'rejected' || row.verification === 'merged') rows.delete(row.id);
      else rows.set(row.id, row);
    }
    next = body.next;
  }

  return {
    step,
    /** Ends the run under way and makes one more, with nothing being written. */
    async finish() {
      while (next) await step();
      do await step();
      while (next);
      expect(rows, `the mirror of ${list}`).toEqual(byId(await client.all(list)));
    },
  };
}

/** A mirror would faithfully copy a stale occurrence, so the lists are also checked against each other. */
async function expectCurrentCounts(client: Client) {
  const reports = await client.all('/events/');
  for (const { id, report_count } of await client.all('/threat-events/')) {
    expect(report_count).toBe(reports.filter(({ threat_event_id }) => threat_event_id === id).length);
  }
}

interface Scene {
  service: TestService;
  own: Tenant;
  other: Tenant;
}

async function post(tenant: Tenant, n: number) {
  expect((await tenant.post('/events/ingest/', story(n))).status).toBe(202);
}

async function deleteOne(tenant: Tenant, n: number) {
  const reports = (await tenant.all('/events/')).filter(({ tlp }) => tlp === 'TLP:RED');
  // Chosen by publisher, since the order of equal timestamps follows random ids and a seed must replay.
  reports.sort((a, b) => a.event.source.localeCompare(b.event.source));
  if (reports.length === 0) return;
  expect((await tenant.delete(`/events/${reports[n % reports.length].id}/`)).status).toBe(204);
}

const decision = (n: number) => RANDOM_DECISIONS[n % RANDOM_DECISIONS.length];

const WRITES = {
  post: ({ own }, n) => post(own, n),
  ingest: ({ own }, n) => own.ingest(story(n)),
  delete: ({ own }, n) => deleteOne(own, n),
  share: ({ service }, n) => service.share(story(n)),
  enrich: ({ service }) => service.enrich(),
  ingestElsewhere: ({ other }, n) => other.ingest(story(n)),
  deleteElsewhere: ({ other }, n) => deleteOne(other, n),
  decide: ({ own }, n) => decideAny(asAccount(own), own, decision(n), n),
  decideElsewhere: ({ other }, n) => decideAny(asAccount(other), other, decision(n), n),
  decideForAll: ({ service, own }, n) => decideAny(asOperator(service), own, decision(n), n),
  undo: ({ own }, n) => decideAny(asAccount(own), own, 'undo', n),
  undoForAll: ({ service, own }, n) => decideAny(asOperator(service), own, 'undo', n),
  turnClockBack: ({ service }, n) => service.advance(-(n + 1) * MINUTE),
} satisfies Record<string, (scene: Scene, n: number) => unknown>;

const steps = fc.array(
  fc.record({
    write: fc.constantFrom(...(Object.keys(WRITES) as (keyof typeof WRITES)[])),
    n: fc.nat(76),
    catchUp: fc.boolean(),
  }),
  { minLength: 30, maxLength: 35 },
);

test('walks and syncs miss no row and repeat none, however writes fall between their pages', async () => {
  const property = fc.property(steps, async (plan) => {
    const service = await startTestService();
    try {
      const scene = { service, own: await service.account(), other: await service.account() };
      await service.share(story(0), story(1), story(6));
      for (const n of [1, 2, 3]) await scene.own.ingest(story(n));
      const walkers = Object.keys(LISTS).map((list) => walker(scene.own, list));
      const mirrors = Object.entries(LISTS).map(([list, parameter]) => mirror(scene.own, list, parameter));

      for (const { write, n, catchUp } of plan) {
        await WRITES[write](scene, n);
        if (catchUp) await expectCurrentCounts(scene.own);
        await Promise.all([
          ...walkers.map((one) => one.step()),
          ...mirrors.map((one) => (catchUp ? one.finish() : one.step())),
        ]);
      }
      await service.enrich();
      await Promise.all([...walkers, ...mirrors].map((one) => one.finish()));
    } finally {
      await service.stop();
    }
  });
  await fc.assert(property, { seed: 20_240_301, numRuns: 6, endOnFailure: true });
});

test('a mirror that syncs beside concurrent writers ends equal to the lists', async () => {
  const service = await freshService();
  const [own, other] = [await service.account(), await service.account()];
  const mirrors = Object.entries(LISTS).map(([list, parameter]) => mirror(own, list, parameter, 25));

  async function ingestAndDelete(tenant: Tenant, n: number) {
    const { body } = await tenant.post('/events/ingest/', story(n));
    if (n % 2 === 0) await service.enrich();
    if (n % 3 === 0) expect((await tenant.delete(`/events/${body.event_instance_id}/`)).status).toBe(204);
  }
  const writers = [own, own, own, other].map((tenant) => (n: number) => ingestAndDelete(tenant, n));
  let writing = true;
  const written = Promise.all(
    [...writers, (n: number) => service.share(story(n))].map(async (write, index) => {
      for (let round = 0; round < 10; round++) await write(index * 10 + round);
    }),
  ).finally(() => {
    writing = false;
  });
  const synced = mirrors.map(async (one) => {
    while (writing) await one.step();
  });
  await Promise.all([written, ...synced]);

  await service.enrich();
  for (const one of mirrors) await one.finish();
  await expectCurrentCounts(own);
  expect(await own.all('/events/')).toHaveLength(30);
});
