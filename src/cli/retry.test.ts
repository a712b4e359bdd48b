import { expect, test } from 'vitest';
import { freshService } from '../../test/support/service.ts';
import { MINUTE } from '../platform/time.ts';

test('the operator can retry shared reports that failed', async () => {
  let broken = true;
  const service = await freshService({
    beforeAnalysis() {
      if (broken) throw new Error('broken');
    },
  });
  const account = await service.account();
  const statuses = async () => (await account.all('/events/')).map((report) => report.enrichment_status);
  await service.share({ title: 'A public report', text: 'Some text.' });
  service.advance(MINUTE);
  await service.enrich();
  expect(await statuses()).toEqual(['failed']);

  broken = false;
  expect((await service.command('retry', '--json')).stdout).toBe('{"queued":1}\n');
  await service.enrich();
  expect(await statuses()).toEqual(['complete']);
});
