import { chunks } from '../collections.ts';
import type { Micros } from '../time.ts';
import type { Connection, Row, WritingConnection } from './engine.ts';
import type { createBinder, Query } from './query.ts';
import type { NewRow, Owner, TableName, Tables, WordIndex } from './schema.ts';
import type { Reach, Stretch } from './word-index.ts';

export interface Reader {
  all<R, P extends object = object>(query: Query<P, R>, params?: P): Promise<R[]>;
  first<R, P extends object = object>(query: Query<P, R>, params?: P): Promise<R | undefined>;
}

/** What one owner can see: the shared rows and its own. Features reach the store through nothing else. */
export interface View extends Reader {
  readonly owner: Owner;
  /** The rows that have a phrase from each list: a stretch of the shared ones, and one of the owner's. */
  findWords(index: WordIndex, wording: string[][], reach: Reach): Promise<Stretch[]>;
}

/** A transaction that changes one owner's rows. */
export interface Change extends View {
  run<P extends object = object>(query: Query<P, unknown>, params?: P): Promise<void>;
  insert<T extends TableName>(table: T, rows: NewRow<T>[]): Promise<void>;
  /** Inserts the rows, or replaces those of the same key. */
  put<T extends TableName>(table: T, rows: NewRow<T>[]): Promise<void>;
  /** The time of a change, unique among those that any one account can see. Each is later than every stamp that anyone who can see the change has seen. */
  stamp(): Micros;
  enqueue(job: string): Promise<void>;
  holdsOthersUp: WritingConnection['holdsOthersUp'];
  /** Within a change of the shared rows, which runs alone: changes an account's rows in the same transaction. An erased account is passed over. */
  actAs(owner: Owner, work: (change: Change) => Promise<unknown>): Promise<void>;
  /** After shared rows have changed: lets each account that overlays one of them bring its own row up to date. */
  eachOverlay(
    table: OverlaidTable,
    ids: string[],
    update: (change: Change, ids: string[]) => Promise<void>,
  ): Promise<void>;
  /** The same transaction beyond the tenant boundary, for billing. */
  readonly unbound: UnboundChange;
}

type OverlaidTable = { [T in TableName]: Tables[T] extends { id: string } ? T : never }[TableName];

/** A transaction over every owner's rows, for accounts, keys, credits and upkeep. */
export interface UnboundChange extends Reader {
  run<P extends object = object>(query: Query<P, unknown>, params?: P): Promise<void>;
  insert<T extends TableName>(table: T, rows: Tables[T][]): Promise<void>;
  /** Inserts the rows, or adds their numbers to those of the same key. */
  add<T extends TableName>(table: T, rows: Tables[T][]): Promise<void>;
  lock(subject: 'credits' | 'accounts', owners: Owner[]): Promise<void>;
  enqueue(job: string, owner: Owner): Promise<void>;
}

export function createReader(connection: Connection, bind: ReturnType<typeof createBinder>, owner: Owner) {
  async function all<R, P extends object>(query: Query<P, R>, params?: P): Promise<R[]> {
    const { statement, values } = bind(query, owner, params);
    return (await connection.query(statement, values)) as R[];
  }
  return {
    all,
    first: async <R, P extends object>(query: Query<P, R>, params?: P) => (await all(query, params))[0],
    async run<P extends object>(query: Query<P, unknown>, params?: P): Promise<void> {
      await all(query, params);
    },
  };
}

export type OnConflict = 'fail' | 'replace' | 'add';

export async function insertRows(
  connection: WritingConnection,
  table: string,
  key: string[],
  rows: object[],
  onConflict: OnConflict,
) {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]);
  const updates = columns
    .filter((column) => column !== 'owner' && !key.includes(column))
    .map((column) => `"${column}" = excluded."${column}"${onConflict === 'add' ? ` + ${table}."${column}"` : ''}`);
  const resolution = updates.length > 0 ? `update set ${updates}` : 'nothing';
  const conflict = onConflict === 'fail' ? '' : `on conflict (${['owner', ...key]}) do ${resolution}`;
  for (const chunk of chunks(rows, 500)) await connection.insert({ table, columns, conflict }, chunk as Row[]);
}
