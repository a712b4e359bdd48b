import { stringify } from 'csv-stringify/sync';

const OPTIONS = { escape_formulas: true, record_delimiter: '\r\n', quoted_match: /[\r\n]/, cast: { boolean: String } };

/** A header line, then the batches as they come. A cell that a spreadsheet would run as a formula stays text. */
export async function* csvChunks<R extends object>(columns: (keyof R & string)[], batches: AsyncIterable<R[]>) {
  yield stringify([columns], OPTIONS);
  for await (const rows of batches)
    yield stringify(
      rows.map((row) => columns.map((column) => row[column])),
      OPTIONS,
    );
}
