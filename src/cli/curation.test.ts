import { expect, test } from 'vitest';
import { shareBreach } from '../../test/support/curation.ts';
import { breachOf } from '../../test/support/reports.ts';
import { freshService } from '../../test/support/service.ts';

test('the operator merges, splits, judges and undoes shared Threat Events', async () => {
  const service = await freshService();
  const viewer = await service.account();
  const a = await shareBreach(service, viewer, 'Northmoor Clinics');
  const b = await shareBreach(service, viewer, 'Quillon Bank');
  async function after(...args: string[]) {
    const { code, stdout, stderr } = await service.command('threat-events', ...args, '--json');
    expect(code, stderr).toBe(0);
    return viewer.read(`/threat-events/${JSON.parse(stdout).id}/`);
  }

  expect(await after('merge', a.id, '--into', b.id)).toMatchObject({ id: b.id, report_count: 2 });
  const part = await after('split', b.id, '--reports', a.reportId);
  expect(part.sources).toMatchObject([{ event_id: a.reportId, match_reasons: ['Split off by the operator'] }]);
  expect(await after('undo', part.id)).toMatchObject({ id: b.id, report_count: 2 });
  expect(await after('undo', b.id)).toMatchObject({ id: a.id, report_count: 1 });
  for (const [name, verification] of Object.entries({
    verify: 'verified',
    dispute: 'disputed',
    reject: 'rejected',
    reset: 'auto',
  })) {
    expect(await after(name, a.id)).toMatchObject({ verification });
  }
});

test("the commands do not reach an account's own Threat Event, and name a malformed id", async () => {
  const service = await freshService();
  const { threat_event_id } = await (await service.account()).ingest(breachOf('Quillon Bank'));
  for (const [id, cause] of [
    [threat_event_id, 'No shared Threat Event has that id.'],
    ['nonsense', 'a UUID'],
  ]) {
    const { code, stderr } = await service.command('threat-events', 'reject', id);
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining(cause)]);
  }
});
