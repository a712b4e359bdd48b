import { expect, test } from 'vitest';
import { freshService } from '../../../test/support/service.ts';
import { SHARED } from '../../platform/store/schema.ts';
import { systemClock } from '../../platform/time.ts';
import { wantedCves } from './wanted-cves.ts';

test('the newest CVEs are asked for first, however many digits they have', async () => {
  const service = await freshService();
  const cves = ['CVE-2039-10000', 'CVE-2039-9999', 'CVE-2038-50000'];
  await service.share({ title: 'Three flaws', text: `Patches are out for ${cves.toSorted().join(', ')}.` });
  expect(await wantedCves(service.store.view(SHARED), systemClock())).toEqual(cves);
});
