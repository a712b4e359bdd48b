import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asAccount, asOperator, decideAny, RANDOM_DECISIONS } from '../../../test/support/curation.ts';
import { breachOf, EVER, pluck } from '../../../test/support/reports.ts';
import { startTestService, type Tenant } from '../../../test/support/service.ts';

const SHARED_VICTIMS = ['Northmoor Clinics', 'Eastvale Logistics', 'Harrowgate Foods'];
const OWN_VICTIMS = ['Quillon Bank', 'Pellam Energy'];

/** Two reports of each. */
const stories = (victims: string[], source: string) =>
  [...victims, ...victims].map((victim, n) => ({ ...breachOf(victim), source: `${source} ${n}` }));

const eventsOf = (tenant: Tenant) => tenant.all(`/threat-events/?updated_since=${EVER}`);

const placesOf = async (tenant: Tenant) =>
  new Map((await tenant.all('/events/')).map(({ id, threat_event_id }) => [id, threat_event_id]));

async function expectCoherent(tenant: Tenant) {
  const places = [...(await placesOf(tenant)).values()];
  const events = (await eventsOf(tenant)).filter(({ retracted }) => !retracted);
  let held = 0;
  for (const { id, verification, merged_into, report_count } of events) {
    expect(places.filter((place) => place === id)).toHaveLength(verification === 'rejected' ? 0 : report_count);
    expect([report_count === 0, merged_into !== null]).toEqual([verification === 'merged', verification === 'merged']);
    if (merged_into) expect(pluck(events, 'id')).toContain(merged_into);
    held += report_count;
  }
  expect(held).toBe(places.length);
}

async function withScene(work: (scene: Awaited<ReturnType<typeof prepare>>) => Promise<void>) {
  const service = await startTestService();
  await prepare(service).then(work).finally(service.stop);
}

async function prepare(service: Awaited<ReturnType<typeof startTestService>>) {
  const [own, other] = [await service.account(), await service.account()];
  await service.share(...stories(SHARED_VICTIMS, 'Daily'));
  const reports = [];
  for (const story of stories([...SHARED_VICTIMS.slice(1), ...OWN_VICTIMS], 'Own'))
    reports.push(await own.ingest(story));
  return { own, other, reports, account: asAccount(own), operator: asOperator(service) };
}

const step = <T>(...kinds: T[]) =>
  fc.record({ what: fc.constantFrom(...kinds), byOperator: fc.boolean(), n: fc.noBias(fc.nat(200)) });

test('any decisions and deletions leave the lists coherent, and deleting the rest leaves nothing private', async () => {
  const plans = fc.array(step(...RANDOM_DECISIONS, 'merge', 'split', 'undo', 'delete'), {
    minLength: 30,
    maxLength: 30,
  });
  const property = fc.property(plans, (plan) =>
    withScene(async ({ own, other, reports, account, operator }) => {
      for (const { what, byOperator, n } of plan) {
        if (what === 'delete') await own.delete(`/events/${reports[n % reports.length].id}/`);
        else await decideAny(byOperator ? operator : account, own, what, n);
        await expectCoherent(own);
      }
      for (const { id } of reports) await own.delete(`/events/${id}/`);
      await expectCoherent(own);
      await expectCoherent(other);
      for (const { id } of await eventsOf(own)) await account.judge(id, null);
      const seenBy = async (tenant: Tenant) =>
        new Map(
          (await eventsOf(tenant))
            .filter(({ retracted }) => !retracted)
            .map(({ updated_at, ...rest }) => [rest.id, rest]),
        );
      expect(await seenBy(own)).toEqual(await seenBy(other));
      expect(JSON.stringify(await eventsOf(own))).not.toMatch(/Quillon|Pellam/);
    }),
  );
  await fc.assert(property, { seed: 20_240_302, numRuns: 5, endOnFailure: true });
});

test('undoing every decision, in any order that is allowed, puts every report back', async () => {
  const plans = fc.array(step('merge', 'merge', 'reject', 'verify'), { minLength: 10, maxLength: 10 });
  const property = fc.property(plans, (plan) =>
    withScene(async ({ own, account, operator }) => {
      const states = async () => new Map((await eventsOf(own)).map(({ updated_at, ...rest }) => [rest.id, rest]));
      const before = [await placesOf(own), await states()];
      const made = [];
      for (const { what, byOperator, n } of plan) {
        const curator = byOperator ? operator : account;
        if (await decideAny(curator, own, what, n)) made.push({ curator, n });
      }
      for (const { curator, n } of made) expect(await decideAny(curator, own, 'undo', n)).toBe(true);
      expect([await placesOf(own), await states()]).toEqual(before);
    }),
  );
  await fc.assert(property, { seed: 20_240_303, numRuns: 4, endOnFailure: true });
});
