import { describe, expect, test } from 'vitest';
import { creditsLeft } from '../../../test/support/access.ts';
import { send } from '../../../test/support/client.ts';
import { docxOf, encodeForm, mailOf, pdfOf, type TestFile, upload, zipOf } from '../../../test/support/files.ts';
import { sharedService } from '../../../test/support/service.ts';
import { MEGABYTE } from '../../platform/sizes.ts';

const service = sharedService();

const TITLE = 'Loader seen at a clinic';
const HASH = '7d1f0c52a9e84b36c0d95e17fa2b48c3916e5d07ab34f8c2e6109d5b7a3c4e81';
const VALUES = ['198.51.100.23', HASH, 'portal-login.example.com'];
const LINES = [TITLE, 'Indicators of compromise', 'portal-login.example[.]com\t198.51.100.23', HASH];
const NOTE: TestFile = ['note.txt', LINES.join('\n')];
const BROKEN: TestFile = ['broken.pdf', '%PDF-1.7\nand no more'];
const PAGE = `<!doctype html><title>${TITLE}</title><h2>${LINES[1]}</h2><table><tr><td>portal-login.example[.]com<td>198.51.100.23</table><pre>${HASH}</pre>`;

async function ingested(file: TestFile, fields?: Record<string, string>) {
  const account = await service.account();
  const answer = await upload(account, file, fields);
  expect(answer.status, answer.text).toBe(202);
  await service.enrich();
  const path = `/events/${answer.body.event_instance_id}/`;
  const values = (await account.all(`${path}iocs/`)).map(({ value }) => value).sort();
  return { report: await account.read(path), values };
}

test.each<TestFile>([
  NOTE,
  ['windows.txt', Buffer.from(`\ufeff${LINES.join('\r\n')}`, 'utf16le')],
  ['note.md', `# ${TITLE}\n\n## ${LINES[1]}\n\n| portal-login.example\\[.\\]com | **198.51.100.23** |\n\n\`${HASH}\``],
  ['page.html', PAGE],
  ['page-misnamed.pdf', PAGE],
  ['report.pdf', pdfOf([LINES])],
  ['wrapped.pdf', pdfOf([[...LINES.slice(0, 3), HASH.slice(0, 45), HASH.slice(45)]])],
  ['pdf-misnamed.txt', pdfOf([LINES])],
  ['report.docx', await docxOf(LINES)],
])('%s gives the title and the indicators', async (...file) => {
  const { report, values } = await ingested(file);
  expect(report.title).toBe(TITLE);
  expect(values).toEqual(VALUES);
});

test("a phishing mail gives its link's target and its attachment's values, but not its recipient", async () => {
  const mail = mailOf('Payslip held', [
    [
      'text/html',
      '<p>Dear Clerk@victim.example.org, this phishing page steals passwords: <a href="https://sso.example.net/steal">sign in</a>',
    ],
    ['application/pdf', pdfOf([LINES]), 'slip.pdf'],
  ]);
  const { report, values } = await ingested(['message', mail]);
  expect(report.title).toBe('Payslip held');
  expect(values).toEqual(expect.arrayContaining([...VALUES, 'https://sso.example.net/steal']));
  expect(values.join()).not.toContain('victim');
});

test("a mail's sender is kept as evidence, but is not blockable for having sent it", async () => {
  const account = await service.account();
  await upload(account, ['note.eml', mailOf('Notes', [['text/plain', LINES.join('\n')]])]);
  await service.enrich();
  const valuesOf = async (verdict: string) =>
    (await account.all(`/iocs/?verdict=${verdict}`)).map(({ value }) => value).sort();
  expect(await valuesOf('MALICIOUS')).toEqual(VALUES);
  expect(await valuesOf('SUSPICIOUS')).toEqual(['payroll@pay-desk.example.net']);
});

test("a form's fields win over what the file says of itself", async () => {
  const page: TestFile = ['a.html', `${PAGE}<meta property="og:site_name" content="A Vendor">`];
  expect(JSON.stringify((await ingested(page, { title: '', malwares: '' })).report)).toContain('A Vendor');
  const { report } = await ingested(page, { title: 'Café', source: 'Desk', malwares: '[{"name":"Tidewrack"}]' });
  expect(report).toMatchObject({ title: 'Café', malware: [{ name: 'Tidewrack' }] });
  expect(JSON.stringify(report)).not.toContain('A Vendor');
});

async function declaringSize(size: number): Promise<Buffer> {
  const zip = await docxOf(['word '.repeat(10_000)]);
  zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

const OFFICE = Buffer.from('d0cf11e0a1b11ae1', 'hex');
const LOCK = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>`;

const REFUSED: [what: string, content: TestFile[1], status: number, cause: string][] = [
  ['an empty file', '', 400, 'is empty'],
  ['a scanned PDF', pdfOf([[]]), 400, 'scanned'],
  ['an encrypted PDF', pdfOf([LINES], LOCK), 400, 'PDF is encrypted'],
  ['a broken PDF', BROKEN[1], 400, 'PDF file is broken'],
  ['half a DOCX file', (await docxOf(LINES)).subarray(0, 150), 400, 'DOCX file is broken'],
  ['a locked Office file', Buffer.concat([OFFICE, Buffer.from('EncryptedPackage', 'utf16le')]), 400, 'is encrypted'],
  ['an old Word file', OFFICE, 400, 'old Office'],
  ['a spreadsheet', await zipOf({ 'xl/workbook.xml': '<a/>' }), 400, 'not supported'],
  ['a picture', Buffer.from('89504e470d0a1a0a', 'hex'), 400, 'an image'],
  ['a program', 'MZ\0\0', 400, 'binary'],
  ['text in Latin-1', Buffer.from('café.example', 'latin1'), 400, 'UTF-8'],
  ['endless nesting', `<html>${'<div>'.repeat(6000)}`, 400, '5,000'],
  ['too large a file', Buffer.alloc(25 * MEGABYTE + 1), 413, '25 MB'],
  ['far too large a file', Buffer.alloc(40 * MEGABYTE), 413, '25 MB'],
  ['too much text', 'a'.repeat(5 * MEGABYTE + 1), 413, '5 MB'],
  ['an archive that unpacks too large', await declaringSize(251 * MEGABYTE), 413, '250 MB'],
  ['an archive that understates its size', await declaringSize(100), 400, 'too many bytes'],
  ['a PDF that unpacks too large', pdfOf([Buffer.alloc(251 * MEGABYTE)]), 413, '250 MB'],
];

test.for(REFUSED)('%s is refused with the cause, and costs nothing', async ([, content, status, cause]) => {
  const account = await service.account({ credits: 100 });
  const answer = await upload(account, ['file', content]);
  expect([answer.status, answer.body.detail]).toEqual([status, expect.stringContaining(cause)]);
  expect(await creditsLeft(account)).toBe(100);
  expect(await account.all('/events/')).toEqual([]);
});

describe('a form', () => {
  test.each<[Record<string, string | TestFile>, string]>([
    [{ title: 'No file' }, 'file is required'],
    [{ file: 'a string' }, 'sent as a file'],
    [{ attachment: NOTE }, '"attachment"'],
    [{ file: NOTE, text: 'Two texts' }, 'Unknown field "text"'],
    [{ file: NOTE, malwares: 'Tidewrack' }, 'malwares must be written as JSON'],
    [{ file: NOTE, malwares: '["Tidewrack"]' }, 'malwares[0] must be'],
    [{ file: NOTE, published_at: 'soon' }, 'published_at'],
    [{ file: NOTE, url: 'ftp://example.com' }, 'url must be'],
  ])('with a bad field gets 400 before credits are looked at: %#', async (fields, cause) => {
    const { body, headers } = await encodeForm(Object.entries(fields));
    const answer = await (await service.account({ credits: 1 })).post('/events/ingest/', body, headers);
    expect([answer.status, answer.body.detail]).toEqual([400, expect.stringContaining(cause)]);
  });

  test('that is cut short, has no boundary or has two files gets 400', async () => {
    const account = await service.account();
    const { body, headers } = await encodeForm([['file', NOTE]]);
    const two = await encodeForm([
      ['file', NOTE],
      ['file', NOTE],
    ]);
    const answers = [
      await account.post('/events/ingest/', body.subarray(0, -60), headers),
      await account.post('/events/ingest/', '', headers),
      await account.post('/events/ingest/', body, { 'content-type': 'multipart/form-data' }),
      await account.post('/events/ingest/', two.body, two.headers),
    ];
    expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 400]);
  });

  test('gets 415 from an endpoint that takes only JSON', async () => {
    const { body, headers } = await encodeForm([['file', NOTE]]);
    const answer = await (await service.account()).post('/iocs/lookup/', body, headers);
    expect([answer.status, answer.body.detail]).toEqual([415, 'Content-Type must be application/json.']);
  });

  test('is described in the OpenAPI document', async () => {
    const { paths } = (await send('GET', `${service.url}/openapi.json`)).body;
    expect(paths['/api/v1/events/ingest/'].post.requestBody.content).toMatchObject({
      'application/json': { schema: { required: ['title'] } },
      'multipart/form-data': { schema: { required: ['file'] }, encoding: { malwares: {} } },
    });
  });
});

test('a file is not read for a key that lacks the scope or the credits', async () => {
  const account = await service.account({ credits: 9 });
  expect((await upload(await account.key(), BROKEN)).status).toBe(403);
  expect((await upload(account, BROKEN)).status).toBe(429);
});

test("an Idempotency-Key covers the file's bytes, and a repeat needs no credits", async () => {
  const account = await service.account({ credits: 10 });
  const keyed = { 'idempotency-key': 'once' };
  const first = await upload(account, NOTE, {}, keyed);
  const repeat = await upload(account, NOTE, {}, keyed);
  expect(repeat).toMatchObject({ status: 202, body: first.body, headers: { location: first.headers.location } });
  const other = await upload(account, [NOTE[0], 'Another text.'], {}, keyed);
  expect([other.status, other.body.detail]).toEqual([400, expect.stringContaining('Idempotency-Key')]);
  expect(await creditsLeft(account)).toBe(0);
});
