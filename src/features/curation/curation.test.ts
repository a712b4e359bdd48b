import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { asAccount, asOperator, eventIdsOf, shareBreach } from '../../../test/support/curation.ts';
import { breachOf, EVER, pluck } from '../../../test/support/reports.ts';
import { freshService } from '../../../test/support/service.ts';

const [CLINICS, LOGISTICS, BANK] = ['Northmoor Clinics', 'Eastvale Logistics', 'Quillon Bank'];

async function scene() {
  const service = await freshService();
  const [own, other] = [await service.account(), await service.account()];
  return {
    service,
    own,
    other,
    account: asAccount(own),
    operator: asOperator(service),
    share: (victim: string) => shareBreach(service, other, victim),
    ingest: (victim: string) => own.ingest(breachOf(victim)),
    event: (id: string, viewer = own) => viewer.read(`/threat-events/${id}/`),
    placeOf: async (report: { id: string }) => (await own.read(`/events/${report.id}/`)).threat_event_id,
    listed: async (viewer = own) => pluck(await viewer.all('/threat-events/'), 'id').sort(),
  };
}

describe('an account', () => {
  test('merges its own occurrence into another, and an undo restores both', async () => {
    const { own, account, ingest, event, placeOf, listed } = await scene();
    const [a, b] = [await ingest(CLINICS), await ingest(BANK)];
    const [from, into] = [a.threat_event_id, b.threat_event_id];
    const { updated_at, ...former } = await event(from);

    const merged = await own.post(`/threat-events/${from}/merge/`, { into });
    expect(merged.body).toMatchObject({ id: into, report_count: 2 });
    expect(await event(from)).toMatchObject({ verification: 'merged', merged_into: into, sources: [] });
    expect([await placeOf(a), await listed()]).toEqual([into, [into]]);
    expect(pluck((await event(into)).sources, 'match_reasons')).toContainEqual(['Merged by this account']);

    expect(await account.undo(into)).toBe(200);
    expect(await event(from)).toMatchObject(former);
    expect(await event(into)).toMatchObject({ report_count: 1, victims: [{ name: BANK }] });
    expect(await account.undo(into)).toBe(400);
  });

  test('splits its own report off a shared occurrence, and an undo puts it back with its reasons', async () => {
    const { own, account, share, ingest, event, placeOf } = await scene();
    const { id } = await share(CLINICS);
    const report = await ingest(CLINICS);
    const { sources } = await event(id);

    const { body: part } = await own.post(`/threat-events/${id}/split/`, { report_ids: [report.id] });
    expect(part).toMatchObject({ id: await placeOf(report), report_count: 1, tlp: 'TLP:RED' });
    expect(await event(id)).toMatchObject({ report_count: 1, tlp: 'TLP:CLEAR' });

    expect(await account.undo(part.id)).toBe(200);
    expect((await event(id)).sources).toEqual(sources);
    expect(await event(part.id)).toMatchObject({ verification: 'merged', merged_into: id });
  });

  test('is told why a regrouping is refused', async () => {
    const { own, account, share, ingest } = await scene();
    const shared = await share(CLINICS);
    const [a, b, c] = [await ingest(BANK), await ingest(LOGISTICS), await ingest('Pellam Energy')];
    await account.merge(b.threat_event_id, shared.id);
    await account.judge(c.threat_event_id, 'rejected');
    for (const [id, action, body, cause] of [
      [shared.id, 'merge', { into: a.threat_event_id }, 'Only the operator'],
      [shared.id, 'split', { report_ids: [shared.reportId] }, 'only the operator'],
      [shared.id, 'split', { report_ids: [a.id] }, 'not a source'],
      [a.threat_event_id, 'split', { report_ids: [a.id] }, 'at least one report'],
      [a.threat_event_id, 'merge', { into: a.threat_event_id }, 'another'],
      [a.threat_event_id, 'merge', { into: b.threat_event_id }, 'has been merged'],
      [a.threat_event_id, 'merge', { into: c.threat_event_id }, 'rejected'],
      [b.threat_event_id, 'verification', { verification: 'verified' }, 'has been merged'],
      [a.threat_event_id, 'verification', { verification: 'merged' }, 'must be one of'],
    ]) {
      const { status, body: answer } = await own.post(`/threat-events/${id}/${action}/`, body);
      expect([status, answer.detail]).toEqual([400, expect.stringContaining(cause)]);
    }
  });

  test('gets the 404 of a missing id for a foreign one, whatever else is wrong', async () => {
    const { own, other, account, ingest } = await scene();
    const foreign = await other.ingest(breachOf(CLINICS));
    const [a, b] = [await ingest(BANK), await ingest(LOGISTICS)];
    await account.merge(a.threat_event_id, b.threat_event_id);
    const ask = async (eventId: string, reportId: string) =>
      [
        await own.post(`/threat-events/${a.threat_event_id}/merge/`, { into: eventId }),
        await own.post(`/threat-events/${eventId}/merge/`, { into: a.threat_event_id }),
        await own.post(`/threat-events/${eventId}/merge/`, { into: eventId }),
        await own.post(`/threat-events/${a.threat_event_id}/split/`, { report_ids: [a.id, reportId] }),
        await own.post(`/threat-events/${eventId}/split/`, { report_ids: [a.id] }),
      ].map(({ status, text }) => ({ status, text }));

    const answers = await ask(foreign.threat_event_id, foreign.id);
    expect(pluck(answers, 'status')).toEqual([404, 404, 404, 404, 404]);
    expect(answers).toEqual(await ask(randomUUID(), randomUUID()));
  });

  test("judges a shared occurrence for itself alone, over the operator's judgement", async () => {
    const { other, account, operator, share, event } = await scene();
    const { id } = await share(CLINICS);
    const states = async () => [(await event(id)).verification, (await event(id, other)).verification];
    await account.judge(id, 'verified');
    expect(await states()).toEqual(['verified', 'auto']);
    await operator.judge(id, 'disputed');
    expect(await states()).toEqual(['verified', 'disputed']);
    await account.judge(id, null);
    expect(await states()).toEqual(['disputed', 'disputed']);
    await account.undo(id);
    await operator.undo(id);
    expect(await states()).toEqual(['verified', 'auto']);
  });

  test('gets no more than the outcome with a key that may not read', async () => {
    const { own, ingest } = await scene();
    const id = (await ingest(BANK)).threat_event_id;
    const key = await own.key({ scopes: ['threat-events.write'] });
    const { body } = await key.post(`/threat-events/${id}/verification/`, { verification: 'Disputed' });
    expect(body).toEqual({ id, verification: 'disputed', merged_into: null });
  });
});

describe('a rejection', () => {
  test.each(['account', 'operator'] as const)(
    'by the %s takes the occurrence off its reports until it is undone',
    async (who) => {
      const { own, other, share, ingest, listed, ...curators } = await scene();
      const { id } = await share(CLINICS);
      await ingest(CLINICS);
      const { watermark } = await own.walk(`/events/?updated_since=${EVER}`);
      await curators[who].judge(id, 'rejected');
      expect(pluck(await own.all(`/events/?updated_since=${watermark}`), 'threat_event_id')).toEqual([null, null]);
      expect(await eventIdsOf(own)).toEqual([null, null]);
      expect([await listed(), await own.all(`/events/?threat_event=${id}`)]).toEqual([[], []]);
      expect(await eventIdsOf(other)).toEqual([who === 'account' ? id : null]);

      await curators[who].undo(id);
      expect(await eventIdsOf(own)).toEqual([id, id]);
    },
  );

  test('by an account also holds for a shared report that joins later', async () => {
    const { own, other, account, share } = await scene();
    const { id } = await share(CLINICS);
    await account.judge(id, 'rejected');
    await share(CLINICS);
    expect(await eventIdsOf(own)).toEqual([null, null]);
    expect(await own.all('/threat-events/?verification=rejected')).toMatchObject([{ id, report_count: 2 }]);
    expect(await eventIdsOf(other)).toEqual([id, id]);
  });

  test('by the operator outlasts later reports, none of which names the occurrence', async () => {
    const { own, operator, share, ingest, event } = await scene();
    const { id } = await share(CLINICS);
    await operator.judge(id, 'rejected');
    await share(CLINICS);
    await ingest(CLINICS);
    expect(await eventIdsOf(own)).not.toContain(id);
    expect(await event(id)).toMatchObject({ verification: 'rejected' });
  });
});

describe("the operator's merge", () => {
  test("takes an account's reports and judgement along, and its undo brings them back", async () => {
    const { other, account, operator, share, ingest, event, placeOf } = await scene();
    const [a, b] = [(await share(CLINICS)).id, (await share(BANK)).id];
    const report = await ingest(CLINICS);
    await account.judge(a, 'disputed');

    await operator.merge(a, b);
    expect(await placeOf(report)).toBe(b);
    expect(await event(a)).toMatchObject({ verification: 'merged', merged_into: b, report_count: 0 });
    expect(await event(b)).toMatchObject({ verification: 'disputed', report_count: 3 });
    expect(await event(b, other)).toMatchObject({
      verification: expect.not.stringMatching('disputed'),
      report_count: 2,
    });

    await operator.undo(b);
    expect(await event(a)).toMatchObject({ verification: 'disputed', merged_into: null, report_count: 2 });
    expect(await event(b)).toMatchObject({ verification: 'auto', report_count: 1, tlp: 'TLP:CLEAR' });
  });

  test('leaves an account free to reset or undo the judgement that it took along', async () => {
    const { own, account, operator, share } = await scene();
    const [a, b] = [(await share(CLINICS)).id, (await share(BANK)).id];
    await account.judge(a, 'rejected');
    await operator.merge(a, b);
    expect(await eventIdsOf(own)).toEqual([null, null]);
    await account.judge(b, null);
    expect(await eventIdsOf(own)).toEqual([b, b]);
    await account.undo(b);
    expect(await eventIdsOf(own)).toEqual([null, null]);
    await account.undo(a);
    expect(await eventIdsOf(own)).toEqual([b, b]);
  });

  test('is not undone where that would leave the target empty', async () => {
    const { operator, share } = await scene();
    const [a, b] = [await share(CLINICS), await share(BANK)];
    await operator.merge(a.id, b.id);
    await operator.split(b.id, [b.reportId]);
    expect([await operator.undo(a.id), await operator.undo(b.id), await operator.undo(a.id)]).toEqual([400, 200, 200]);
  });
});

describe('undo', () => {
  test.each([
    ['first', [0, 1]],
    ['last', [2, 0]],
  ])('takes a chain of merges apart from its %s link', async (_, order) => {
    const { account, ingest, placeOf } = await scene();
    const reports = [await ingest(CLINICS), await ingest(BANK), await ingest(LOGISTICS)];
    const ids = pluck(reports, 'threat_event_id');
    await account.merge(ids[0], ids[1]);
    await account.merge(ids[1], ids[2]);
    for (const place of order) expect(await account.undo(ids[place])).toBe(200);
    expect(await Promise.all(reports.map(placeOf))).toEqual(ids);
  });

  test('of a merge does not take a report that had been split off before it', async () => {
    const { account, ingest, placeOf } = await scene();
    const [kept, moved, target] = [await ingest(CLINICS), await ingest(CLINICS), await ingest(BANK)];
    await account.split(kept.threat_event_id, [moved.id]);
    await account.merge(await placeOf(moved), target.threat_event_id);
    await account.merge(kept.threat_event_id, target.threat_event_id);
    await account.undo(kept.threat_event_id);
    expect([await placeOf(kept), await placeOf(moved)]).toEqual([kept.threat_event_id, target.threat_event_id]);
  });

  test("of a split follows the operator's merge of the whole, there and back", async () => {
    const { account, operator, share, ingest, placeOf } = await scene();
    const [a, b] = [(await share(CLINICS)).id, (await share(BANK)).id];
    const report = await ingest(CLINICS);
    await account.split(a, [report.id]);
    await operator.merge(a, b);
    await account.undo(await placeOf(report));
    expect(await placeOf(report)).toBe(b);
    await operator.undo(a);
    expect(await placeOf(report)).toBe(a);
  });

  test('that empties the target erases it, and what was merged into it before', async () => {
    const { own, account, ingest, listed } = await scene();
    const [a, b, c] = [await ingest(CLINICS), await ingest(BANK), await ingest(LOGISTICS)];
    await account.merge(a.threat_event_id, b.threat_event_id);
    await account.merge(b.threat_event_id, c.threat_event_id);
    for (const { id } of [b, c]) await own.delete(`/events/${id}/`);
    await account.undo(a.threat_event_id);
    expect([await listed(), await own.all('/threat-events/?verification=merged')]).toEqual([[a.threat_event_id], []]);
  });

  test('passes over a merge and a split whose reports were deleted, of which nothing is left', async () => {
    const { own, account, share, ingest, event, placeOf } = await scene();
    const { id } = await share(CLINICS);
    const [merged, moved] = [await ingest(BANK), await ingest(CLINICS)];
    await account.judge(id, 'verified');
    await account.merge(merged.threat_event_id, id);
    await account.split(id, [moved.id]);
    const gone = [merged.threat_event_id, await placeOf(moved)];
    for (const report of [merged, moved]) await own.delete(`/events/${report.id}/`);

    for (const one of gone) expect((await own.get(`/threat-events/${one}/`)).status).toBe(404);
    expect(await account.undo(id)).toBe(200);
    expect(await event(id)).toMatchObject({ verification: 'auto', victims: [{ name: CLINICS }] });
  });
});

test("the audit log shows an account its own decisions and the operator's, newest first", async () => {
  const { own, other, account, operator, share, ingest } = await scene();
  const { id } = await share(CLINICS);
  const from = (await ingest(BANK)).threat_event_id;
  await operator.judge(id, 'verified');
  await account.merge(from, id);
  await account.judge(id, 'rejected');
  await account.undo(id);

  const actor = `key:${own.keyId}`;
  const log = await own.all(`/threat-events/${id}/decisions/?page_size=3`);
  expect(log).toMatchObject([
    { action: 'undo', actor, undoes: log[1].id },
    { action: 'reject', actor, threat_event_id: id, undone: true },
    { action: 'merge', actor, threat_event_id: from, into: id, undone: false },
    { action: 'verify', actor: 'operator' },
  ]);
  expect(await other.all(`/threat-events/${id}/decisions/`)).toEqual(log.slice(3));
});
