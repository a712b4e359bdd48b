import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { watchfloor } from '../../test/support/command.ts';
import { pdfOf } from '../../test/support/files.ts';
import { freshService } from '../../test/support/service.ts';
import { importLibrary } from '../features/library/import.ts';

const folder = mkdtempSync(join(tmpdir(), 'watchfloor-extract-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, content: string | Buffer): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const extract = (...args: string[]) => watchfloor({ WATCHFLOOR_DATA_DIR: join(folder, 'data') }, 'extract', ...args);

const REPORT = saved(
  'report.pdf',
  pdfOf([['An intrusion', 'They exploited CVE-2021-44228 on 10.0.0.5.', 'Indicators', '203.0.113[.]9']]),
);

test('it prints what a file holds, and makes no data folder', async () => {
  const [json, plain] = await Promise.all([extract(REPORT, '--json'), extract(REPORT)]);
  expect(JSON.parse(json.stdout)).toMatchObject({
    title: 'An intrusion',
    iocs: [{ kind: 'ip', value: '203.0.113.9', verdict: 'MALICIOUS' }],
    ignored_values: [{ value: '10.0.0.5' }],
    vulnerabilities: [{ name: 'CVE-2021-44228' }],
  });
  expect(plain).toMatchObject({ code: 0, stdout: expect.stringMatching(/ip +MALICIOUS +\d+ +203\.0\.113\.9/) });
  expect(readdirSync(folder)).not.toContain('data');
});

test('a bad file is named with its cause and hides no other', async () => {
  const { code, stdout, stderr } = await extract(saved('scan.pdf', pdfOf([[]])), REPORT, join(folder, 'no'), '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stdout).file).toBe(REPORT);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/scan\.pdf: .*scanned/),
    expect.stringMatching(/no: There is no such file/),
  ]);
});

test("it uses the store's library where there is one", async () => {
  const service = await freshService();
  const warningList = { name: 'googlebot', type: 'cidr', entries: ['45.77.1.9/32'] };
  await importLibrary(service.store, [{ warningList }]);
  const note = saved('note.txt', 'Indicators\n45.77.1.9');
  const blockable = ({ stdout }: { stdout: string }) =>
    JSON.parse(stdout).iocs.filter(({ verdict }: { verdict: string }) => verdict === 'MALICIOUS');
  expect(blockable(await extract(note, '--json'))).toHaveLength(1);
  expect(blockable(await service.command('extract', note, '--json'))).toEqual([]);
});
