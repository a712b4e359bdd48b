import { randomUUID } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { by, catalogue, record } from '../../../test/support/library.ts';
import { breachOf, EVER, pluck } from '../../../test/support/reports.ts';
import { freshService, sharedService } from '../../../test/support/service.ts';

const service = sharedService();

const CAMPAIGN = {
  title: 'Russian state hackers target banks in Germany',
  text: 'Russian state hackers targeted banks in Germany with attachments (T1566.001) for CVE-2024-3400, said Société Zürich.',
  published_at: '2026-03-05',
};

test('words, aliases, techniques, places, sectors and publishers select occurrences', async () => {
  const own = await freshService();
  const account = await own.account();
  const campaign = (await account.ingest({ ...CAMPAIGN, ...by('Glass Heron') })).threat_event_id;
  await own.share(
    ...['A', 'B'].map((source) => ({ ...breachOf('Northmoor Clinics'), source, published_at: '2026-03-01' })),
  );
  const [{ id: breach }] = await account.all('/threat-events/?source_count=2');
  await account.ingest({ ...breachOf('Northmoor Clinics'), title: 'Heliotrope notes', published_at: '2026-03-02' });
  await catalogue(own, record('threat-actor', 'Glass Heron', { aliases: ['Marsh Wader 7'] }));

  for (const [query, ids] of Object.entries({
    'q=the BANK, germany': [campaign],
    'q=societe zurich': [campaign],
    'q=cve-2024-3400': [campaign],
    'q=CVE-2023-3400': [],
    'q=heron': [campaign],
    'q=marsh-wader 7 banks': [campaign],
    'q=marsh wader 7 clinics': [],
    'q=northmoor heliotrope': [breach],
    'q=northmoor -heliotrope': [],
    'q="state hackers"': [campaign],
    'q=!!!': [],
    'technique=t1566': [campaign],
    'technique=T1566.001': [campaign],
    'technique=T1566.002': [],
    'target_country=de': [campaign],
    'target_country=GERMANY&target_sector=Financial Services&source_country=russia': [campaign],
    'target_country=RU': [],
    'source_count=1': [campaign],
    'source_count=2': [],
    'source_count=3+': [breach],
    'source_count=3%2B&q=attack': [breach],
    'relevant=true': [],
    'relevant=false': [campaign, breach],
  })) {
    expect(pluck(await account.all(`/threat-events/?${query}`), 'id'), query).toEqual(ids);
    expect(pluck(await account.all(`/threat-events/?${query}&updated_since=${EVER}`), 'id').sort(), query).toEqual(
      ids.toSorted(),
    );
  }
  expect(await (await own.account()).all('/threat-events/?q=heliotrope')).toEqual([]);
});

test('a filtered list pages both ways through shared and own occurrences, found by a word or by an entity', async () => {
  const own = await freshService();
  const account = await own.account();
  await own.share({ title: 'Tidewrack is a word here', text: 'Nothing happened.', published_at: '2026-03-02' });
  for (const [at, victim] of ['Northmoor Clinics', 'Halvard Logistics', 'Quillon Bank'].entries()) {
    await account.ingest({
      ...breachOf(victim),
      malwares: [{ name: 'Tidewrack' }],
      published_at: `2026-03-0${at + 1}`,
    });
  }
  const all = await account.all('/threat-events/');
  expect(all).toHaveLength(4);
  expect(await account.all('/threat-events/?q=tidewrack&page_size=1')).toEqual(all);
  const second = await account.read((await account.read('/threat-events/?q=tidewrack&page_size=2')).next);
  expect((await account.read(second.previous)).results).toEqual(all.slice(0, 2));
});

test('an unknown value gets 400 that names its filter, and no words get 500', async () => {
  const account = await service.account();
  const refused = {
    technique: 'T15',
    target_country: 'Atlantis',
    source_country: 'europe',
    target_sector: 'x',
    source_count: '4',
    organization: randomUUID(),
    q: 'w '.repeat(21),
  };
  for (const [name, value] of [...Object.entries(refused), ['technique', 'T9999']]) {
    const { status, body } = await account.get(`/threat-events/?${name}=${value}`);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(name)]);
  }
  const texts = await fc.sample(fc.string({ unit: 'binary', maxLength: 15 }), { seed: 1, numRuns: 30 });
  for (const q of [...texts, "' or 1=1 --", '\0', '"a" -b* %_', 'b c d e f g h i j k l m n o p q r s t u']) {
    expect((await account.get(`/threat-events/?${new URLSearchParams({ q })}`)).status, q).toBeOneOf([200, 400]);
  }
});

test('a filtered sync delivers the rejection, the merge and the erasure of what it gave', async () => {
  const account = await service.account();
  const reports = [];
  for (const victim of ['Northmoor Clinics', 'Halvard Logistics', 'Quillon Bank'])
    reports.push(await account.ingest(breachOf(victim)));
  const into = (await account.ingest(CAMPAIGN)).threat_event_id;
  const sync = (since: string) =>
    account.walk(`/threat-events/?q=encrypted&verification=auto&source_count=1&updated_since=${since}`);
  const { rows, watermark } = await sync(EVER);
  const [rejected, merged, erased] = pluck(reports, 'threat_event_id');
  expect(pluck(rows, 'id')).toEqual([rejected, merged, erased]);

  await account.post(`/threat-events/${rejected}/verification/`, { verification: 'rejected' });
  await account.post(`/threat-events/${merged}/merge/`, { into });
  await account.delete(`/events/${reports[2].id}/`);
  expect((await sync(watermark)).rows).toMatchObject([
    { id: rejected, verification: 'rejected' },
    { id: merged, merged_into: into },
    { id: into },
    { id: erased, retracted: true },
  ]);
  expect(pluck(await account.all('/threat-events/?q=encrypted'), 'id')).toEqual([into]);
});

test('dates find the occurrences that were reported long before or after their place in the list', async () => {
  const account = await (await freshService()).account();
  const dated = (day: number) => `2026-03-${String(day).padStart(2, '0')}`;
  const stories = { 'Pellam Energy': [5, 25], 'Tarnwick Steel': [24, 2], 'Oxbury Hotels': [20, 3, 28] };
  for (const [victim, days] of Object.entries(stories))
    for (const day of days)
      await account.ingest({ ...breachOf(victim), source: `Daily ${day}`, published_at: dated(day) });
  for (let day = 1; day < 29; day++)
    await account.ingest({ title: `Note ${day}`, text: randomUUID(), published_at: dated(day) });
  const all = await account.all('/threat-events/');
  expect(all.filter(({ report_count }) => report_count > 1)).toHaveLength(3);

  for (const [before, after] of [
    [4, 1],
    [10, 22],
    [29, 26],
    [3, 27],
  ]) {
    const wanted = all.filter((row) => row.first_reported_at < dated(before) && row.last_reported_at >= dated(after));
    const path = `/threat-events/?occurred_before=${dated(before)}&last_reported_after=${dated(after)}&page_size=1`;
    const pages = [await account.read(path)];
    while (pages.at(-1).next) pages.push(await account.read(pages.at(-1).next));
    expect(pages.flatMap(({ results }) => results)).toEqual(wanted);
    for (const [at, { previous }] of pages.slice(1).entries())
      expect((await account.read(previous)).results).toEqual(pages[at].results);
  }
});
