import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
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
