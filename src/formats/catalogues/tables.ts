import { pipeline } from 'node:stream';
import { parse } from 'csv-parse';
import { invalid } from '../../platform/errors.ts';
import { quoted } from '../../platform/text.ts';
import { cveOf, type Fields, lineOf } from './fields.ts';
import type { CataloguePart } from './types.ts';
import { readKevEntry } from './vulnerabilities.ts';

const ROWS_AT_ONCE = 2000;
const MAX_ROW = 100_000;

type Row = [fields: Fields, place: string];

function readScore([{ cve, epss }, place]: Row): [string, number] {
  // A score is at most 1, so a comma in it can only be a decimal comma.
  const written = lineOf(epss);
  const score = Number(written.replace(',', '.') || Number.NaN);
  if (!(score >= 0 && score <= 1)) throw invalid(`${place} has ${quoted(written)} in place of a score from 0 to 1.`);
  return [cveOf(cve, place), score];
}

const LAYOUTS = [
  { columns: ['cve', 'epss'], read: (rows: Row[]): CataloguePart => ({ epss: rows.map(readScore) }) },
  {
    columns: ['cveID', 'vendorProject', 'product', 'shortDescription', 'knownRansomwareCampaignUse'],
    read: (rows: Row[]): CataloguePart => ({ records: rows.map((row) => readKevEntry(...row)) }),
  },
];

const columnKey = (heading: string) => heading.toLowerCase().replace(/[^a-z\d]/g, '');

/** Looks for the header of KEV or EPSS in the first lines of a file, as a comment or a title may stand above it. */
export function findTable(opening: string) {
  for (const [index, line] of opening.split(/\r\n?|\n/, 10).entries()) {
    const delimiter = /[,;\t|]/.exec(line)?.[0] ?? ',';
    const headings = line.split(delimiter).map(columnKey);
    const layout = LAYOUTS.find(({ columns }) => columns.every((column) => headings.includes(columnKey(column))));
    if (layout) return { ...layout, delimiter, headings, headerLine: index + 1 };
  }
  return undefined;
}

type Table = NonNullable<ReturnType<typeof findTable>>;

export async function* rowsOf(
  text: AsyncIterable<string> | string[],
  { columns, delimiter, headings, headerLine }: Table,
): AsyncGenerator<{ place: string; fields: Fields; fault: string | false }> {
  const positions = columns.map((column) => [column, headings.indexOf(columnKey(column))] as const);
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    from_line: headerLine + 1,
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    max_record_size: MAX_ROW,
  });
  let number = headerLine;
  for await (const cells of pipeline(text, parser, () => {}) as AsyncIterable<string[]>) {
    const place = `row ${++number}`;
    if (!cells.some(Boolean)) continue;
    const isRagged = positions.some(([, at]) => at >= cells.length) || cells.slice(headings.length).some(Boolean);
    yield {
      place,
      fields: Object.fromEntries(positions.map(([column, at]) => [column, cells[at]])),
      fault: isRagged && `has ${cells.length} cells, but the header has ${headings.length}.`,
    };
  }
}

export async function* readTable(text: AsyncIterable<string>, table: Table): AsyncGenerator<CataloguePart> {
  let rows: Row[] = [];
  for await (const { place, fields, fault } of rowsOf(text, table)) {
    if (fault) throw invalid(`${place} ${fault}`);
    rows.push([fields, place]);
    if (rows.length === ROWS_AT_ONCE) {
      yield table.read(rows);
      rows = [];
    }
  }
  yield table.read(rows);
}
