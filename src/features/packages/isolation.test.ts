import { expect, test } from 'vitest';
import { setClock } from '../../../test/support/access.ts';
import { by } from '../../../test/support/library.ts';
import { download, generate, pdfText } from '../../../test/support/packages.ts';
import { freshService } from '../../../test/support/service.ts';
import { organizationWith } from '../../../test/support/watching.ts';
import { attackOn } from '../../../test/support/world.ts';

/** Two packages differ in their ids and the moment of their making, and in nothing else. */
function withoutChance(text: string): string {
  const ids = new Map<string, number>();
  // The starter catalogue is stored before the clock is set.
  return text
    .replace(/(2040-01-15|20[23]\d-\d\d-\d\d)[T ][\d:.]+Z?/g, 'today')
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, (id) => `id${ids.getOrInsertComputed(id, () => ids.size)}`);
}

const SECRETS = /Alder|QUIET LYNX|Marrowgate|GLASS HERON|198\.51\.100\[?\.\]?99|CVE-2023-4966|Quillon/;

/** Birch's forms, with Alder's incidents told before Birch's own report, after it, or never. */
async function formsFor(alderTells: 'first' | 'last' | 'never') {
  const service = await freshService();
  setClock(service, '2040-01-15T12:00:00Z');
  const account = await service.account();
  const supplier = { name: 'Eastvale Logistics' };
  const alder = await organizationWith(account, { name: 'Alder Bank' }, { ...supplier, criticality: 'critical' });
  const birch = await organizationWith(account, { name: 'Birch Health' }, supplier, { name: 'Quillon Freight' });
  await service.share(attackOn(supplier.name, ['203.0.113.47'], { source: 'A Daily', published_at: '2040-01-12' }));
  const [shared] = await account.all('/threat-events/');

  async function tellAlders() {
    const more = {
      organization_id: alder.id,
      published_at: '2040-01-10',
      ...by('GLASS HERON', 'Marrowgate', 'QUIET LYNX'),
    };
    const story = attackOn(supplier.name, ['203.0.113.47', '198.51.100.23', '198.51.100.99'], more);
    const joined = await account.ingest({
      ...story,
      text: `${story.text}\n\nAlder Bank lost data through CVE-2023-4966.`,
    });
    expect(joined.threat_event_id).toBe(shared.id);
    await account.ingest(attackOn('Quillon Freight', ['198.51.100.23'], more));
    // A report for no organization may be about any of them.
    await account.ingest(attackOn('Quillon Freight', ['198.51.100.99'], { published_at: '2040-01-11' }));
  }

  if (alderTells === 'first') await tellAlders();
  const story = attackOn(supplier.name, ['198.51.100.23'], { organization_id: birch.id, published_at: '2040-01-13' });
  const own = await account.ingest({
    ...story,
    ...by('Glass Heron'),
    text: `We saw Marrowgate mentioned. We saw Quiet Lynx mentioned. ${story.text}`,
  });
  expect(own.threat_event_id).toBe(shared.id);
  if (alderTells === 'last') await tellAlders();

  const forms: Record<string, unknown> = {};
  for (const [name, order] of Object.entries({ period: {}, named: { threat_event_ids: [shared.id] } })) {
    const made = await generate(service, account, { ...order, organization_ids: [birch.id] });
    expect(made).toMatchObject({ status: 'DRAFT', occurrence_count: 1, indicator_count: 2 });
    forms[name] = withoutChance(JSON.stringify(made));
    forms[`${name} pdf`] = withoutChance(await pdfText(account, made));
    for (const type of ['md', 'csv', 'stix', 'sigma'])
      forms[`${name} ${type}`] = withoutChance(await download(account, made, type)).replaceAll('},{', '},\n{');
  }
  const alders = await download(account, await generate(service, account, { organization_ids: [alder.id] }), 'md');
  return { forms, alders };
}

test("one customer's incident changes no form of another's brief, even on an occurrence that both cover", async () => {
  const [never, first, last] = await Promise.all([formsFor('never'), formsFor('first'), formsFor('last')]);
  expect(first.forms).toEqual(never.forms);
  expect(last.forms).toEqual(never.forms);
  for (const name of ['Glass Heron', 'Quiet Lynx']) expect(never.forms['period md']).toContain(`**${name}**`);
  expect(JSON.stringify(first.forms).replaceAll('We saw Marrowgate', '')).not.toMatch(SECRETS);
  for (const secret of ['Marrowgate', 'CVE-2023-4966', 'Quillon Freight']) expect(first.alders).toContain(secret);
  expect(first.alders).not.toContain('Birch');
});
