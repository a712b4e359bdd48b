import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { expect, test } from 'vitest';
import { attackObject, bundle, cveRecord, galaxy, kev, uses, warningList } from '../../../test/support/catalogues.ts';
import { NotACatalogue } from './fields.ts';
import { readCatalogue } from './read.ts';

const CVE = 'CVE-2039-1001';

const bytesOf = (file) => Buffer.from(typeof file === 'string' || Buffer.isBuffer(file) ? file : JSON.stringify(file));
const partsOf = (file, path = 'file') => readCatalogue(Readable.from([bytesOf(file)]), path);
const read = (file, path?: string) => Readable.from(partsOf(file, path)).toArray();
const records = async (file) => (await read(file)).flatMap((part) => part.records);

test('ATT&CK gives plain descriptions, what is used, tools, and what is withdrawn', async () => {
  const description = '[Glass Heron](https://example.com/G9001) runs <code>sh</code>.(Citation: A (2039))';
  const file = bundle(
    attackObject('G9001', 'Glass Heron', { description, aliases: ['Glass Heron', 'Pane\u0000Bird'] }),
    attackObject('S9001', 'Prybar', { type: 'tool' }),
    attackObject('T9001', 'Old Trick', { revoked: true }),
    uses('G9001', 'S9001'),
    uses('G9001', 'T9001'),
  );
  expect(await records(file)).toMatchObject([
    { id: 'G9001', description: 'Glass Heron runs sh.', aliases: ['Pane Bird'], uses: ['S9001'] },
    { type: 'malware', facts: { malware_types: ['tool'] } },
    { type: 'technique', withdrawn: true },
  ]);
});

test('a galaxy gives ids, origin and real aliases, and Malpedia only its names', async () => {
  const synonyms = ['G9001', ' Pane Bird (Some Vendor)', '[Unnamed group]', 'GH', '404', 'x'.repeat(200)];
  expect(await records(galaxy('threat-actor', { 'Glass Heron': { synonyms, country: 'fr' } }))).toMatchObject([
    {
      aliases: ['Pane Bird'],
      facts: { origin_country: 'FR' },
      externalIds: [{}, { source: 'mitre-attack', id: 'G9001' }],
    },
  ]);
  expect(await records(galaxy('malpedia', { 'Prybar (ELF)': {}, 'Unidentified 001': {} }))).toMatchObject([
    { name: 'Prybar', description: '' },
  ]);
});

test('KEV reads the same as JSON and as a spreadsheet saves it', async () => {
  const csv = `\ufeffExport\r\ncveID;vendorProject;product;shortDescription;knownRansomwareCampaignUse\r\n${CVE};Northmoor;Gateway;"A flaw, exploited.";Known\r\n;;;;\r\n`;
  expect(await records(csv)).toEqual(await records(kev(CVE)));
  expect(await records(csv)).toMatchObject([
    { name: CVE, facts: { known_exploited: true, known_ransomware_use: true } },
  ]);
});

test('CVE and NVD records give a score and the products that are affected', async () => {
  const cpeMatch = [
    { vulnerable: true, criteria: 'cpe:2.3:a:northmoor:mail_gateway:1' },
    { vulnerable: false, criteria: 'cpe:2.3:o:other:system:1' },
  ];
  const cve = {
    id: CVE,
    metrics: { cvssMetricV2: [{ cvssData: { baseScore: 5 } }] },
    configurations: [{ nodes: [{ cpeMatch }] }],
  };
  expect(await records({ format: 'NVD_CVE', vulnerabilities: [{ cve }] })).toMatchObject([
    { facts: { cvss: 5, products: [{ vendor: 'northmoor', product: 'mail gateway' }] } },
  ]);
  expect(await records(cveRecord(CVE))).toMatchObject([
    { description: 'An overflow.', facts: { cvss: 9.8, products: [{ vendor: 'Northmoor', product: 'Gateway' }] } },
  ]);
  expect(await records(cveRecord(CVE, 'REJECTED'))).toMatchObject([{ withdrawn: true }]);
});

test('EPSS is read under its comment line, and a warning list is named by its folder', async () => {
  const epss = `#model_version:v1,score_date:2039-01-01\ncve,epss,percentile\n${CVE},3e-05,0.1\n`;
  expect(await read(gzipSync(epss))).toEqual([{ epss: [[CVE, 0.00003]] }]);
  expect(await read(warningList('example.com'), 'lists/tranco10k/list.json.gz')).toEqual([
    { warningList: { name: 'tranco10k', type: 'hostname', entries: ['example.com'] } },
  ]);
});

test('an archive gives its records, and then names its broken member', async () => {
  const archive = pack();
  archive.entry({ name: 'cves', type: 'directory' });
  archive.entry({ name: 'README' }, 'words '.repeat(100_000));
  archive.entry({ name: 'bad.csv' }, `cve,epss\n${'x,2\n'.repeat(100_000)}`);
  archive.entry({ name: 'cves/good.json' }, JSON.stringify(cveRecord(CVE)));
  archive.finalize();
  const packed = gzipSync(await buffer(archive));
  const parts = partsOf(packed);
  expect((await parts.next()).value).toMatchObject({ records: [{ id: CVE }] });
  await expect(parts.next()).rejects.toThrow('bad.csv: row 2');
  await expect(read(packed.subarray(0, packed.length / 2))).rejects.toThrow(/cut short/);
});

test.each([
  ['{"type": "bundle", "obj', /not valid JSON/],
  [gzipSync(JSON.stringify(kev(CVE))).subarray(0, 40), /cut short/],
  [Buffer.from('{"name": "é"}', 'latin1'), /not UTF-8/],
  [kev('CVE-39'), /entry 1 has "CVE-39"/],
  [`cve,epss\n${CVE},94`, /row 2 has "94"/],
  [`cve,epss\n${CVE},0,5`, /row 2 has 3 cells/],
])('a broken file is refused with its cause: %#', async (file, cause) => {
  await expect(read(file)).rejects.toThrow(cause);
});

test('a file of another kind is no catalogue, also a bundle that merely cites ATT&CK', async () => {
  const citing = bundle(attackObject('T1566', 'Our own words', { x_mitre_version: undefined }));
  for (const file of ['', 'A licence.', { name: 'package' }, galaxy('country', { France: {} }), citing]) {
    await expect(read(file)).rejects.toThrow(NotACatalogue);
  }
});
