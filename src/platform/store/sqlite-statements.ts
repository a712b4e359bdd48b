import type Database from 'better-sqlite3';
import type { Row } from './engine.ts';
import { type Column, parseJson, rowMaker } from './rows.ts';

export type Run = (values: unknown[]) => Row[];

const DECODERS: Record<string, Column['decode']> = { boolean: (stored) => stored !== 0, 'json text': parseJson };

/** Its rows are decoded by the types that their columns were declared with. */
export function prepare(db: Database.Database, sql: string): Run {
  const statement = db.prepare<[unknown[]], unknown[]>(sql);
  if (!statement.reader) {
    return (values) => {
      statement.run(values);
      return [];
    };
  }
  const columns = statement.columns().map(({ name, type }) => ({ name, decode: DECODERS[type?.toLowerCase() ?? ''] }));
  const makeRow = rowMaker(columns);
  statement.raw();
  return (values) => statement.all(values).map(makeRow);
}
