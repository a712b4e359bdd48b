import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { type BinaryOperationNode, type FunctionNode, type LimitNode, SqliteQueryCompiler, ValueNode } from 'kysely';
import { LRUCache } from 'lru-cache';
import { invalid, StoreUnavailable } from '../errors.ts';
import {
  type Durability,
  type Engine,
  type Job,
  kept,
  MOST_PREPARED,
  type Row,
  type Statement,
  type WritingConnection,
} from './engine.ts';
import { createBuilder, isListTest, UNLESS_MERGED } from './query.ts';
import { sqliteBulk } from './sqlite-bulk.ts';
import { createCheckpointer, LOG_PRAGMAS } from './sqlite-checkpoints.ts';
import { createPrivately } from './sqlite-files.ts';
import { scrubSqlite } from './sqlite-scrub.ts';
import { prepare, type Run } from './sqlite-statements.ts';
import { ANY_BACKLOG, CREATE_BACKLOG, INDEX_BACKLOG, sqliteWords } from './sqlite-words.ts';

const LOCK_WAIT_MS = 15_000;
const LONGEST_TURN_MS = 10;
const PATIENCE_MS = 20;
const OUTAGE = /^SQLITE_(BUSY|FULL|IOERR|CANTOPEN|READONLY|CORRUPT|NOTADB)/;

const isBusy = (error: unknown) => error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY');

export const storeFile = (dataDir: string) => join(dataDir, 'watchfloor.db');

class Compiler extends SqliteQueryCompiler {
  protected override visitBinaryOperation(node: BinaryOperationNode): void {
    if (!isListTest(node)) {
      super.visitBinaryOperation(node);
      return;
    }
    this.visitNode(node.leftOperand);
    this.append(' in (select value from json_each(');
    this.visitNode(node.rightOperand);
    this.append('))');
  }

  /** SQLite compiles a statement anew whenever a bare parameter in its limit is bound. */
  protected override visitLimit({ limit }: LimitNode): void {
    this.append('limit +');
    if (ValueNode.is(limit) && typeof limit.value === 'number') this.append(String(limit.value));
    else this.visitNode(limit);
  }

  protected override visitFunction(node: FunctionNode): void {
    if (node.func === UNLESS_MERGED) return;
    super.visitFunction(node.func === 'strpos' ? { ...node, func: 'instr' } : node);
  }
}

const COLUMN_TYPES = { id: 'text', text: 'text', integer: 'integer', boolean: 'boolean', json: 'json text' };

function encode(value: unknown): unknown {
  if (typeof value === 'boolean') return Number(value);
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : value;
}

function connect(file: string, pragmas: string[]) {
  const db = new Database(file);
  for (const pragma of pragmas) db.pragma(pragma);
  const prepared = new LRUCache<string, Run>({
    maxSize: MOST_PREPARED,
    sizeCalculation: (_, sql) => sql.length,
    memoMethod: (sql) => prepare(db, sql),
  });

  function run({ sql, name }: Statement, parameters: readonly unknown[] = []): Row[] {
    try {
      const statement = name ? prepared.memo(sql) : prepare(db, sql);
      return statement(parameters.map(encode));
    } catch (error) {
      const outage = !db.open || (error instanceof Database.SqliteError && OUTAGE.test(error.code));
      throw outage ? new StoreUnavailable(error) : error;
    }
  }
  return { db, run };
}

/**
 * Without statistics SQLite takes `owner = ?` for a narrow test and scans whole tenants. Fixed figures say otherwise,
 * and give every store the same plans whatever its size. An owner's share stays small enough that no table is read whole.
 */
async function fixQueryPlans(connection: WritingConnection): Promise<void> {
  const run = (sql: string, ...values: unknown[]) => connection.query({ sql }, values);
  await run('analyze sqlite_schema');
  await run('delete from sqlite_stat1');
  const indexes = await run(`select t.name as tbl, iif(t.wr and i.origin = 'pk', t.name, i.name) as idx,
      (select json_group_array(name) from pragma_index_info(i.name)) as columns
    from pragma_table_list t, pragma_index_list(t.name) i where t.schema = 'main'`);
  for (const { tbl, idx, columns } of indexes) {
    const names: string[] = JSON.parse(String(columns));
    const rowsPerValue = names.map((name, at) => (at === 0 && name === 'owner' ? 50_000 : names.length - at));
    await run('insert into sqlite_stat1 values (?, ?, ?)', tbl, idx, `1000000 ${rowsPerValue.join(' ')}`);
  }
  await run('analyze sqlite_schema');
}

/** An open transaction on an empty database beside the store. The system frees its lock however the process ends. */
function lockOutOtherServers(file: string): Database.Database {
  const lockFile = `${realpathSync(file)}-server`;
  createPrivately(lockFile);
  const lock = new Database(lockFile, { timeout: 0 });
  try {
    return lock.exec('pragma journal_mode = memory; begin immediate');
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    throw invalid(
      `Another server is using ${file}, and SQLite takes only one. To run several, set WATCHFLOOR_DATABASE_URL to a PostgreSQL database.`,
    );
  }
}

export function openSqlite(dataDir: string): Engine {
  const file = storeFile(dataDir);
  createPrivately(file);
  let serverLock: Database.Database | undefined;
  // A lock wait inside SQLite would stop the event loop, so the writer never waits there.
  const writer = connect(file, [
    'journal_mode = wal',
    'synchronous = full',
    'secure_delete = on',
    'busy_timeout = 0',
    'cache_size = -48000',
    ...LOG_PRAGMAS,
  ]);
  const reader = connect(file, ['query_only = on']);
  let lastWrite: Promise<unknown> = Promise.resolve();
  /** When each waiting transaction was asked for. */
  const queuedAt: number[] = [];
  let turnStart = 0;
  let inForce = 'full';
  const checkpointer = createCheckpointer(file);
  let rowsWritten = 0;

  async function letOthersRun(): Promise<void> {
    if (performance.now() - turnStart < LONGEST_TURN_MS) return;
    await setImmediate();
    turnStart = performance.now();
  }

  /** A full disk can roll a transaction back by itself. A statement that came after would be committed alone. */
  function requireTransaction(): void {
    if (!writer.db.inTransaction) throw new StoreUnavailable('the transaction was rolled back');
  }

  const connection: WritingConnection = {
    async query(statement, parameters) {
      await letOthersRun();
      requireTransaction();
      return writer.run(statement, parameters);
    },
    async insert({ table, columns, conflict }, rows) {
      await letOthersRun();
      requireTransaction();
      const statement = kept(
        `insert into ${table} ("${columns.join('", "')}") values (${columns.map(() => '?')}) ${conflict}`,
      );
      rowsWritten += rows.length;
      for (const row of rows)
        writer.run(
          statement,
          columns.map((column) => row[column]),
        );
    },
    // There is one writer at a time.
    async lock() {},
    holdsOthersUp: () => performance.now() - (queuedAt[0] ?? Infinity) > PATIENCE_MS,
  };

  async function begin(): Promise<void> {
    const deadline = performance.now() + LOCK_WAIT_MS;
    for (;;) {
      try {
        writer.run(kept('begin immediate'));
        turnStart = performance.now();
        return;
      } catch (error) {
        if (!isBusy((error as Error).cause) || performance.now() > deadline) throw error;
        await setTimeout(1);
      }
    }
  }

  function indexWords(): void {
    if (writer.run(ANY_BACKLOG).length > 0) writer.run(INDEX_BACKLOG);
  }

  function transaction<T>(
    work: (connection: WritingConnection) => Promise<T>,
    durability: Durability = 'full',
  ): Promise<T> {
    queuedAt.push(performance.now());
    const result = lastWrite.then(async () => {
      queuedAt.shift();
      const synchronous = durability === 'relaxed' ? 'normal' : 'full';
      if (synchronous !== inForce) writer.run({ sql: `pragma synchronous = ${synchronous}` });
      inForce = synchronous;
      await begin();
      try {
        const value = await work(connection);
        indexWords();
        writer.run(kept('commit'));
        checkpointer.afterCommit(rowsWritten);
        rowsWritten = 0;
        return value;
      } finally {
        if (writer.db.inTransaction) writer.run(kept('rollback'));
      }
    });
    lastWrite = result.catch(() => {});
    return result;
  }

  function betweenTransactions(sql: string): Promise<Row[] | undefined> {
    const rows = lastWrite.then(() => writer.run({ sql }));
    lastWrite = rows.catch(() => {});
    return rows.catch((error) => (isBusy(error.cause) ? undefined : Promise.reject(error)));
  }

  return {
    builder: createBuilder(() => new Compiler()),
    columnTypes: COLUMN_TYPES,
    narrowTableSuffix: 'without rowid',
    // Its fixed statistics say so of every column.
    selective: () => [],
    // Only one at a time joins the writer's queue, so that a debit waits for one change at most.
    concurrentChanges: 1,
    takesManyServers: false,
    admitServer() {
      serverLock = lockOutOtherServers(file);
    },
    async query(statement, parameters) {
      // A commit empties the page cache of every other connection, and reads are debited all the time.
      const isFree = !writer.db.inTransaction && statement.sql.startsWith('select');
      return (isFree ? writer : reader).run(statement, parameters);
    },
    transaction,
    words: {
      ...sqliteWords,
      find(within, index, search) {
        if (within === connection) indexWords();
        return sqliteWords.find(within, index, search);
      },
    },
    bulk: sqliteBulk(file),
    scrub: (scrubbing) => scrubSqlite(betweenTransactions, scrubbing),
    jobs: {
      async add(within, { name, owner }) {
        await within.query(kept('insert into jobs (name, owner) values (?, ?) on conflict do nothing'), [name, owner]);
      },
      async forget(within, owner) {
        await within.query({ sql: 'delete from jobs where owner = ?' }, [owner]);
      },
      async take() {
        if (reader.run(kept('select 1 from jobs limit 1')).length === 0) return undefined;
        const oldest = kept('delete from jobs where rowid = (select min(rowid) from jobs) returning name, owner');
        const [job] = await transaction((within) => within.query(oldest, []), 'relaxed');
        return job as Job | undefined;
      },
    },
    async afterMigrations(within, changed) {
      if (!changed) return;
      await within.query(
        { sql: 'create table if not exists jobs (name text, owner integer, unique (owner, name))' },
        [],
      );
      await within.query({ sql: CREATE_BACKLOG }, []);
      await fixQueryPlans(within);
    },
    async close() {
      await lastWrite;
      await checkpointer.close();
      reader.db.close();
      writer.db.close();
      serverLock?.close();
    },
  };
}
