import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { listing, pluck } from '../../test/support/reports.ts';
import { freshService } from '../../test/support/service.ts';

const lines = (...items: unknown[]) =>
  items.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))).join('\n');

async function importer() {
  const service = await freshService();
  async function importing(name: string, content: string | Buffer, ...args: string[]) {
    const file = join(service.dataDir, name);
    writeFileSync(file, content);
    const result = await service.command('import', file, '--json', ...args);
    await service.enrich();
    return { ...result, tally: result.stdout && JSON.parse(result.stdout) };
  }
  return { service, account: await service.account(), importing };
}

test('reports are shared and enriched, and stored once however the file is saved', async () => {
  const { account, importing } = await importer();
  const event = { title: 'Café', source: 'Example News', url: 'https://news.example.com/a' };
  const report = { ...event, ...listing('203.0.113[.]47'), published_at: 'Sat, 14 Mar 2026 09:30:00 GMT', extra: [1] };
  const content = lines(report, report, { title: 'Older', text: 'Text.', published_at: '13.03.2026' });

  expect((await importing('a.jsonl', content)).tally).toMatchObject({ imported: 2, skipped: 1 });
  const fromWindows = gzipSync(`\ufeff${content.replaceAll('\n', '\r\n\r\n')}\r\n`);
  expect(await importing('a.jsonl.gz', fromWindows)).toMatchObject({ code: 0, tally: { imported: 0, skipped: 3 } });

  expect(await account.all('/events/')).toMatchObject([
    { tlp: 'TLP:CLEAR', enrichment_status: 'complete', event: { ...event, timestamp: '2026-03-14T09:30:00.000000Z' } },
    { title: 'Older' },
  ]);
  expect(await account.all('/iocs/')).toMatchObject([{ value: '203.0.113.47', tlp: 'TLP:CLEAR' }]);
});

test('a bad line is skipped with its number and cause, and the others are kept', async () => {
  const { importing } = await importer();
  const good = { title: 'Good\0', text: 'Text\ud800.' };
  const { code, tally, stderr } = await importing(
    'a.jsonl',
    lines('{"title": "Cut', { text: 'Text.' }, good, { ...good, published_at: '01/02/2026' }, { ...good, url: {} }),
  );

  expect([code, tally.imported, tally.skipped]).toEqual([0, 1, 4]);
  expect(stderr).toMatch(/line 1: .*JSON.*\n.*line 2: title.*\n.*line 4: published_at.*\n.*line 5: url.*\n$/);
});

test('a restricted report is never shared, and a green one keeps its marking', async () => {
  const { service, account, importing } = await importer();
  const content = lines(
    { title: 'amber', text: 'TLP:GREEN\nA summary.\n\nTLP:AMBER+STRICT\nThe details.' },
    { title: '[TLP:RED] red', text: 'Text.' },
    { title: 'green', text: `Marking: TLP:GREEN\n\n${listing('203.0.113[.]47').text}` },
    { title: 'about TLP', text: 'The standard says that TLP:RED may not be passed on.' },
  );
  const other = await service.account();

  expect((await importing('a.jsonl', content)).stderr).toMatch(/line 1: .*AMBER\+STRICT.*\n.*line 2: .*RED.*--account/);
  expect((await importing('a.jsonl', content, '--account', account.id)).tally.imported).toBe(4);

  expect(await other.all('/events/')).toMatchObject([
    { title: 'about TLP', tlp: 'TLP:CLEAR' },
    { title: 'green', tlp: 'TLP:GREEN' },
  ]);
  expect(pluck(await other.all('/iocs/'), 'tlp')).toEqual(['TLP:GREEN']);
  expect((await account.all('/events/')).filter(({ tlp }) => tlp === 'TLP:RED')).toHaveLength(4);
});

test('an import that cannot work fails with one line and stores nothing', async () => {
  const { service, account, importing } = await importer();
  const good = lines({ title: 'Café', text: 'Text.' });
  const results = await Promise.all([
    service.command('import', join(service.dataDir, 'missing.jsonl')),
    importing('a.jsonl', good, '--account', ''),
    importing('b.jsonl', Buffer.from(good, 'latin1')),
    importing('c.jsonl.gz', good),
    importing('d.json', JSON.stringify([JSON.parse(good)], null, 2)),
    importing('e.jsonl', ''),
  ]);

  const causes = ['no such file', 'No account', 'not UTF-8', 'c.jsonl.gz', 'one object on each line', 'empty'];
  expect(results).toMatchObject(
    causes.map((cause) => ({ code: 1, stdout: '', stderr: expect.stringMatching(`^error: .*${cause}.*\n$`) })),
  );
  expect(await account.all('/events/')).toEqual([]);
});

test('a key that only resembles a field is ignored', async () => {
  const { account, importing } = await importer();
  const report = { Title: 'Meant', text: 'Text.', 'Published At': '2026-03-14', title_2: 'Other', _source: { id: 1 } };
  await importing('a.jsonl', lines(report));
  expect(await account.all('/events/')).toMatchObject([
    { title: 'Meant', event: { timestamp: '2026-03-14T00:00:00.000000Z' } },
  ]);
});
