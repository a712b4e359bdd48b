import { expect, test } from 'vitest';
import { asAccount, asOperator, eventIdsOf, shareBreach } from '../../../test/support/curation.ts';
import { breachOf, EVER, pluck } from '../../../test/support/reports.ts';
import { freshService, type Tenant, type TestService } from '../../../test/support/service.ts';
import { enrichmentJob } from '../../enrichment/job.ts';
import { createLog } from '../../platform/log.ts';
import { SHARED } from '../../platform/store/schema.ts';
import { createImporter } from '../sources/import.ts';
import { upload } from '../sources/modules/upload.ts';
import { unfileReport } from './match-index.ts';
import { rematchJob } from './rematch.ts';

const [CLINICS, BANK] = ['Northmoor Clinics', 'Quillon Bank'];

const story = (source: string, day: number, more = '') => ({
  title: breachOf(CLINICS).title,
  text: `${breachOf(CLINICS).text} ${more}`,
  source,
  published_at: `2026-03-0${day}`,
});

const pendingRematches = ({ store }: TestService) =>
  store.unbound.all((db) => db.selectFrom('pending_rematches').selectAll());

test("an account's several reports and a shared one end as the same occurrence in either order", async () => {
  async function endOf(sharedFirst: boolean) {
    const service = await freshService();
    const own = await service.account();
    const share = () => service.share(story('A Daily', 3, 'Appointments were cancelled.'));
    if (sharedFirst) await share();
    await own.ingest(story('Our Desk', 1, 'Backups were intact.'));
    await own.ingest(story('A Partner', 2, 'Staff went back to paper.'));
    expect(await own.all('/threat-events/')).toHaveLength(1);
    if (!sharedFirst) await share();
    const events = await own.all('/threat-events/');
    expect(await eventIdsOf(own)).toEqual(Array(3).fill(events[0].id));
    return events.map(({ id, updated_at, ...rest }) => rest);
  }
  const privateFirst = await endOf(false);
  expect(privateFirst).toMatchObject([{ report_count: 3, tlp: 'TLP:RED' }]);
  expect(privateFirst).toEqual(await endOf(true));
});

test('the private occurrence becomes a pointer that a sync delivers, and is never promoted', async () => {
  const service = await freshService();
  const [own, other] = [await service.account(), await service.account()];
  const report = await own.ingest(breachOf(CLINICS));
  const apart = await own.ingest(breachOf(BANK));
  const { watermark } = await own.walk(`/threat-events/?updated_since=${EVER}`);
  const { id } = await shareBreach(service, other, CLINICS);

  expect(await own.all(`/threat-events/?updated_since=${watermark}`)).toMatchObject([
    { id: report.threat_event_id, verification: 'merged', merged_into: id },
    { id, report_count: 2 },
  ]);
  expect(await own.read(`/threat-events/${apart.threat_event_id}/`)).toMatchObject({ merged_into: null });
  expect(await other.all(`/threat-events/?updated_since=${EVER}`)).toMatchObject([
    { id, report_count: 1, tlp: 'TLP:CLEAR' },
  ]);
  expect(await pendingRematches(service)).toEqual([]);

  await own.delete(`/events/${report.id}/`);
  expect((await own.get(`/threat-events/${report.threat_event_id}/`)).status).toBe(404);
});

test('work that was left pending is found by the sweep, and doing it again changes nothing', async () => {
  const service = await freshService();
  const own = await service.account();
  const account = asAccount(own);
  const { threat_event_id } = await own.ingest(breachOf(CLINICS));
  await account.judge(threat_event_id, 'verified');
  const { id, reportId } = await shareBreach(service, own, CLINICS);
  await account.undo(threat_event_id);
  async function sweep() {
    await service.store.change(own.row.owner, (change) =>
      change.insert('pending_rematches', [{ report_id: reportId, queued_at: 0, failures: 0 }]),
    );
    await service.enrich();
    return own.walk(`/threat-events/?updated_since=${EVER}`);
  }
  const once = await sweep();
  expect(await eventIdsOf(own)).toEqual([id, id]);
  expect(await sweep()).toEqual(once);
});

test('a re-match that keeps failing is given up, and the rest of its batch is done', async () => {
  const service = await freshService();
  const own = await service.account();
  const account = asAccount(own);
  const report = await own.ingest(breachOf(CLINICS));
  await account.judge(report.threat_event_id, 'verified');
  const { id, reportId } = await shareBreach(service, own, CLINICS);
  await account.undo(report.threat_event_id);
  const broken = (await own.ingest(breachOf(BANK))).event.id;
  await service.store.change(own.row.owner, async (change) => {
    await unfileReport(change, broken);
    await change.put('match_cards', [{ report_id: broken, card: {} as never, counted: [] }]);
    await change.insert(
      'pending_rematches',
      [broken, reportId].map((report_id, queued_at) => ({ report_id, queued_at, failures: 0 })),
    );
  });

  await service.enrich();
  expect(await pendingRematches(service)).toHaveLength(2);
  for (let sweep = 0; sweep < 3; sweep++) await service.enrich();
  expect(await pendingRematches(service)).toEqual([]);
  expect(await own.read(`/events/${report.id}/`)).toMatchObject({ threat_event_id: id });
});

test('every account that a long import concerns is served', async () => {
  const service = await freshService();
  const victims = [
    'Eastvale Logistics',
    'Harrowgate Foods',
    'Pellam Energy',
    'Tarnwick Steel',
    'Oxbury Hotels',
    BANK,
    CLINICS,
  ];
  const accounts = [await service.account(), await service.account()];
  for (const account of accounts) for (const victim of victims) await account.ingest(breachOf(victim));
  await service.share(...victims.map((victim) => ({ ...breachOf(victim), source: 'A Daily' })));
  for (const account of accounts) {
    expect(pluck(await account.all('/threat-events/'), 'report_count')).toEqual(victims.map(() => 2));
  }
});

const DECISIONS: Record<string, (own: Tenant, id: string) => Promise<number>> = {
  verified: (own, id) => asAccount(own).judge(id, 'verified'),
  rejected: (own, id) => asAccount(own).judge(id, 'rejected'),
  'merged another into': async (own, id) =>
    asAccount(own).merge((await own.ingest(breachOf(BANK))).threat_event_id, id),
  split: async (own, id) => asAccount(own).split(id, [(await own.ingest(breachOf(CLINICS))).id]),
};

test.each(Object.entries(DECISIONS))('a private occurrence that a person has %s stays', async (_, decide) => {
  const service = await freshService();
  const own = await service.account();
  expect(await decide(own, (await own.ingest(breachOf(CLINICS))).threat_event_id)).toBe(200);
  const before = await own.all(`/threat-events/?updated_since=${EVER}`);
  const { id } = await shareBreach(service, own, CLINICS);
  expect(await own.all(`/threat-events/?updated_since=${EVER}`)).toMatchObject([...before, { id, report_count: 1 }]);
});

test('a report that a person has split off a shared occurrence is not put back by later news', async () => {
  const service = await freshService();
  const own = await service.account();
  const report = await own.ingest(breachOf(CLINICS));
  const { id } = await shareBreach(service, own, CLINICS);
  expect(await asAccount(own).split(id, [report.id])).toBe(200);
  await shareBreach(service, own, CLINICS);
  expect(await own.read(`/threat-events/${id}/`)).toMatchObject({ report_count: 2, tlp: 'TLP:CLEAR' });
});

test('what the operator has split stays apart, whatever private or shared report tells of both', async () => {
  const service = await freshService();
  const own = await service.account();
  const { id } = await shareBreach(service, own, CLINICS);
  await asOperator(service).split(id, [(await shareBreach(service, own, CLINICS)).reportId]);
  await own.ingest(breachOf(CLINICS));
  await shareBreach(service, own, CLINICS);
  expect(await own.all('/threat-events/')).toHaveLength(2);
});

test.each([
  ['two private reports', false],
  ['a private and a shared report', true],
])('%s that two workers analyse at once end as one occurrence', async (_, isShared) => {
  const gates = [0, 1].map(() => {
    let open = () => {};
    return { reached: new Promise<void>((resolve) => (open = resolve)), open: () => open() };
  });
  let analyses = 0;
  const service = await freshService({
    async beforeAnalysis() {
      gates[analyses++].open();
      await Promise.all(pluck(gates, 'reached'));
    },
  });
  const own = await service.account();

  await own.post('/events/ingest/', story('Our Desk', 1));
  const working = service.enrich();
  await gates[0].reached;
  const later = story('A Daily', 1, 'Appointments were cancelled.');
  if (!isShared) await own.post('/events/ingest/', later);
  const another = enrichmentJob(service.store, service.analyser, service.clock, createLog('silent'));
  await Promise.all([working, isShared ? service.share(later) : another.run(own.row.owner, AbortSignal.abort())]);
  expect(analyses).toBe(2);
  expect(await own.all('/threat-events/')).toMatchObject([{ report_count: 2 }]);
});

const enrichOnly = ({ analyser, clock }: TestService, store: TestService['store'], owner: number) =>
  enrichmentJob(store, analyser, clock, createLog('silent')).run(owner, AbortSignal.abort());

async function importOnly({ store, clock }: TestService, ...reports: { title: string; text: string }[]) {
  const importer = createImporter({ store, clock, onSkip: expect.unreachable }, { owner: SHARED, module: upload });
  await importer.take(reports.map((report) => ({ place: '', report: { identity: report.title, ...report } })));
}

test('a shared report that is edited while its re-match is owed is still enriched', async () => {
  const service = await freshService();
  const own = await service.account();
  await own.ingest(breachOf(CLINICS));
  for (const more of ['Appointments were cancelled.', 'Appointments have resumed.']) {
    await importOnly(service, story('A Daily', 1, more));
    await enrichOnly(service, service.store, SHARED);
  }
  expect(await pendingRematches(service)).toHaveLength(1);
  expect(pluck(await own.all('/events/'), 'enrichment_status')).toEqual(['complete', 'complete']);
});

test('batches that make way for a debit after each report still store and re-match them all', async () => {
  const service = await freshService();
  const own = await service.account();
  for (const victim of [CLINICS, BANK]) await own.ingest(breachOf(victim));
  await importOnly(service, ...[CLINICS, BANK].map((victim) => ({ ...breachOf(victim), source: 'A Daily' })));
  const store = {
    ...service.store,
    change: (owner, work) => service.store.change(owner, (change) => work({ ...change, holdsOthersUp: () => true })),
  };
  await enrichOnly(service, store, SHARED);
  const rematching = rematchJob(store, createLog('silent'));
  for (const left of [2, 1]) {
    expect(await pendingRematches(service)).toHaveLength(left);
    await rematching.run(own.row.owner);
  }
  expect(pluck(await own.all('/threat-events/'), 'report_count')).toEqual([2, 2]);
});
