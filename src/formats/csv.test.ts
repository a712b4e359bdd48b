import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvChunks } from './csv.ts';

test.each([
  ['=1+1', "'=1+1"],
  ['+a@example.com', "'+a@example.com"],
  ['-a.exe', "'-a.exe"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['\t=1', "'\t=1"],
  ['\r=1', `"'\r=1"`],
  ['a",=1', '"a"",=1"'],
  ['a\n=1', '"a\n=1"'],
])('the cell %j stays text in a spreadsheet', async (value, cell) => {
  expect(await text(csvChunks(['value'], Readable.from([[{ value }]])))).toBe(`value\r\n${cell}\r\n`);
});

test('the lines that bypass the library are written as it would write them', async () => {
  const words = fc.string({ unit: fc.constantFrom(...'a1_ ",\r\n\t=+-@\uff1d\u00e9'), maxLength: 4 });
  const cell = fc.oneof(words, fc.integer(), fc.boolean(), fc.constant(null));
  const rows = await fc.sample(fc.record({ a: cell, b: words }), { seed: 1, numRuns: 2000 });
  const options = {
    escape_formulas: true,
    record_delimiter: '\r\n',
    quoted_match: /[\r\n]/,
    cast: { boolean: String },
  };

  expect(await text(csvChunks(['a', 'b'], Readable.from([rows])))).toBe(
    stringify(rows, { ...options, header: true, columns: ['a', 'b'] }),
  );
});
