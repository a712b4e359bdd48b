import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pluck } from '../../test/support/reports.ts';
import { freshService } from '../../test/support/service.ts';
import { extract } from './extract.ts';

test('it finds what the service finds in the same report', async () => {
  const { title, text, source } = JSON.parse(readFileSync('examples/report.json', 'utf8'));
  const example = { title, text, source };
  const account = await (await freshService()).account();
  const report = await account.ingest(example);
  const iocs = await account.all(`/events/${report.id}/iocs/`);
  const findings = extract(example);
  expect(iocs.length).toBeGreaterThan(0);
  expect(findings.iocs).toMatchObject(iocs.map(({ kind, value, verdict }) => ({ kind, value, verdict })));
  for (const field of ['actors', 'malware', 'vulnerabilities', 'victims'])
    expect(pluck(findings[field], 'name')).toEqual(pluck(report[field], 'name'));
});

test('a bare text is enough, however its lines end, and anything else is refused with the cause', () => {
  const text = 'APT29 used these C2 servers:\n\n203.0.113[.]5\nupdate-check[.]example\n';
  expect(extract(text)).toMatchObject({ actors: [{ name: 'APT29' }], iocs: { length: 2 } });
  expect(extract(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(extract(text));
  expect(extract('').iocs).toEqual([]);
  for (const wrong of [undefined, Buffer.from(text), { title: 'No text' }])
    expect(() => extract(wrong)).toThrow('string');
  expect(() => extract('x'.repeat(6_000_000))).toThrow('5 MB');
});
