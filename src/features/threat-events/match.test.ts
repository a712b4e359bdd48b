import { expect, test } from 'vitest';
import { sharedService } from '../../../test/support/service.ts';

const service = sharedService();

test('the same text joins its occurrence however many later reports name its vulnerability', async () => {
  const account = await service.account();
  async function ingest(text: string, published_at: string): Promise<string> {
    return (await account.post('/events/ingest/', { title: 'A flaw', text, published_at })).body.event_instance_id;
  }
  const text = 'Attackers exploit CVE-2024-3400 in firewalls.';
  const first = await ingest(text, '2026-03-01');
  for (let note = 0; note < 55; note++) await ingest(`Note ${note} on CVE-2024-3400.`, '2026-04-30');
  const again = await ingest(text, '2026-03-01');
  await service.enrich();

  const { threat_event_id } = await account.read(`/events/${first}/`);
  expect(threat_event_id).not.toBeNull();
  expect(await account.read(`/events/${again}/`)).toMatchObject({ threat_event_id });
});
