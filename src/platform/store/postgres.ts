import { type BinaryOperationNode, type FunctionNode, PostgresQueryCompiler } from 'kysely';
import pg from 'pg';
import { PgBoss } from 'pg-boss';
import { CommitInDoubt, StoreUnavailable } from '../errors.ts';
import type { Log } from '../log.ts';
import {
  type Connection,
  type Engine,
  type Job,
  LOCK_SUBJECTS,
  MOST_PREPARED,
  type Row,
  type Statement,
  type WritingConnection,
} from './engine.ts';
import { postgresBulk } from './postgres-bulk.ts';
import { createCommitMarks, prepareCommitMarks } from './postgres-commits.ts';
import { gatheringReads, type Waiting } from './postgres-reads.ts';
import { watchedPool } from './postgres-watchdog.ts';
import { postgresWords } from './postgres-words.ts';
import { createBuilder, isListTest, UNLESS_MERGED } from './query.ts';
import { parseJson, type RowMaker, rowMaker } from './rows.ts';

const QUEUE = 'watchfloor';
const POOL_SIZE = 12;
const MOST_UNANSWERED = 8;

// Connection, authorisation, missing database, resources, operator intervention, input and output, read-only, idle.
const OUTAGE = /^(08|28|3D|53|57|58|25006|25P03)/;

// Without the time limit, a machine that froze or vanished inside a transaction would keep its locks from all others.
const BEGIN = "begin isolation level read committed; set local idle_in_transaction_session_timeout = '30s'";

class Compiler extends PostgresQueryCompiler {
  protected override visitBinaryOperation(node: BinaryOperationNode): void {
    if (!isListTest(node)) {
      super.visitBinaryOperation(node);
      return;
    }
    this.visitNode(node.leftOperand);
    this.append(' = any(');
    this.visitNode(node.rightOperand);
    this.append(')');
  }

  protected override visitFunction(node: FunctionNode): void {
    if (node.func === UNLESS_MERGED) this.compileList(node.arguments);
    else super.visitFunction(node);
  }
}

function outageOr(error: unknown): unknown {
  return error instanceof pg.DatabaseError && !OUTAGE.test(error.code ?? '') ? error : new StoreUnavailable(error);
}

const prepared = new WeakMap<pg.PoolClient, { names: Set<string>; length: number }>();
const rowMakers = new WeakMap<Statement, RowMaker>();

/** The driver never forgets a prepared statement, so a connection that holds too many makes way for a new one. */
const release = (client: pg.PoolClient, broken: boolean) =>
  client.release(broken || (prepared.get(client)?.length ?? 0) > MOST_PREPARED);

const connectionOf = (client: pg.PoolClient): Connection => ({
  async query(statement, parameters) {
    const { sql, name } = statement;
    const held = prepared.getOrInsertComputed(client, () => ({ names: new Set<string>(), length: 0 }));
    if (name && !held.names.has(name)) {
      held.names.add(name);
      held.length += sql.length;
    }
    try {
      const query = { text: sql, name, values: parameters as unknown[], rowMode: 'array' as const };
      const result = await client.query(query);
      // Several statements at once give a list of results.
      if (Array.isArray(result))
        return result.flatMap(({ rows, fields }) => (rows[0] ? rows.map(rowMaker(fields)) : []));
      const { rows, fields } = result;
      if (rows.length === 0) return [];
      // Left in the driver's result, rows live on until a full collection, and an export's add up to over 100 MB.
      return rows.splice(0).map(rowMakers.getOrInsertComputed(statement, () => rowMaker(fields)));
    } catch (error) {
      throw outageOr(error);
    }
  },
});

const insertNames = new Map<string, string>();

// One plan serves every account, so it is made once for each statement, and for a disk without seek time.
const SESSION = 'set plan_cache_mode = force_generic_plan; set random_page_cost = 1.1; set jit = off';

/**
 * Without statistics the planner takes `owner = $1` for a narrow test and scans whole tenants. Autovacuum gathers
 * them a minute late, which is too late for a young table that an import is filling.
 */
function createStatistician() {
  const growth = new Map<string, { rows: number; analyseAt: number }>();
  const analysed = (rows: number) => ({ rows, analyseAt: rows < 50_000 ? Math.max(200, 3 * rows) : Infinity });
  return async function onInsert({ query }: Connection, table: string, rows: number): Promise<void> {
    if (!growth.has(table)) {
      const [known] = await query({ sql: 'select reltuples from pg_class where oid = $1::regclass' }, [table]);
      growth.set(table, analysed(Math.max(0, Number(known?.reltuples))));
    }
    const grown = growth.getOrInsertComputed(table, () => analysed(0));
    grown.rows += rows;
    if (grown.rows < grown.analyseAt) return;
    growth.set(table, analysed(grown.rows));
    await query({ sql: `analyze (skip_locked) ${table}` }, []);
  };
}

function writingConnectionOf(
  client: pg.PoolClient,
  onInsert: ReturnType<typeof createStatistician>,
  isBrief: boolean,
): WritingConnection & { post(statement: Statement, parameters: readonly unknown[]): void } {
  const connection = connectionOf(client);
  const unanswered: Promise<unknown>[] = [];

  /** Waking the server costs more than a brief transaction's statements, so those of one turn go in one packet. */
  function send(statement: Statement, parameters: readonly unknown[]): Promise<Row[]> {
    const { stream } = client.connection;
    if (isBrief && stream.writableCorked === 0) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return connection.query(statement, parameters);
  }

  /** Only sends it. The next statement, which is the commit at the latest, waits for its answer. */
  function post(statement: Statement, parameters: readonly unknown[]): void {
    const answer = send(statement, parameters);
    answer.catch(() => {});
    unanswered.push(answer);
  }

  /** The server answers in order, so a failed insert is heard of first, and not the statement that it aborted. */
  async function query(statement: Statement, parameters: readonly unknown[]): Promise<Row[]> {
    const [rows] = await Promise.all([send(statement, parameters), ...unanswered.splice(0)]);
    return rows;
  }

  return {
    query,
    post,
    // Debits have a lock of their own.
    holdsOthersUp: () => false,
    async insert({ table, columns, conflict }, rows) {
      if (unanswered.length >= MOST_UNANSWERED) await Promise.all(unanswered.splice(0));
      const list = `"${columns.join('", "')}"`;
      const sql = `insert into ${table} (${list}) select ${list} from json_populate_recordset(null::${table}, $1) ${conflict}`;
      const name = insertNames.getOrInsertComputed(sql, () => `i${insertNames.size}`);
      post({ sql, name }, [JSON.stringify(rows)]);
      await onInsert({ query }, table, rows.length);
    },
    async lock(subject, owners) {
      const locks = owners.map(
        ({ owner, shared }) =>
          `pg_advisory_xact_lock${shared ? '_shared' : ''}(${LOCK_SUBJECTS.indexOf(subject)}, ${owner})`,
      );
      await query({ sql: `select ${locks}` }, []);
    },
  };
}

const bossDatabase = ({ query }: Connection) => ({
  executeSql: async (sql: string, values: unknown[]) => ({ rows: await query({ sql }, values) }),
});

export function openPostgres(url: string, log: Log): Engine {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  types.setTypeParser(pg.types.builtins.JSON, parseJson);
  const pool = watchedPool({
    connectionString: url,
    types,
    max: POOL_SIZE,
    pipeline: true,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    fallback_application_name: 'watchfloor',
    onConnect: (client) => client.query(SESSION),
  });
  // A broken connection fails its next query; unheard, its error event would end the process.
  pool.on('connect', (client) => client.on('error', () => {}));
  pool.on('error', (error) => log.warn({ err: outageOr(error) }, 'An idle database connection was lost'));

  const connect = () => pool.connect().catch((error) => Promise.reject(outageOr(error)));

  /** Each statement stands alone: one that fails does not undo or stop the others. */
  async function sendTogether(statement: Statement, calls: Waiting[]): Promise<void> {
    try {
      const client = await connect();
      const { query } = connectionOf(client);
      let broken = false;
      client.connection.stream.cork();
      const answers = calls.map(({ parameters, resolve, reject }) =>
        query(statement, parameters).then(resolve, (error) => {
          broken = true;
          reject(error);
        }),
      );
      client.connection.stream.uncork();
      await Promise.all(answers);
      release(client, broken);
    } catch (error) {
      for (const { reject } of calls) reject(error);
    }
  }

  const pooled = gatheringReads(sendTogether);
  const statistician = createStatistician();
  const closed = new AbortController();
  const takeMark = createCommitMarks(pooled, closed.signal);
  const boss = new PgBoss({ db: bossDatabase(pooled), schedule: false, registerInstance: false });
  boss.on('error', (err) => log.warn({ err }, 'Upkeep of the job queue failed'));

  return {
    builder: createBuilder(() => new Compiler()),
    // The "C" collation orders and folds text as SQLite does.
    columnTypes: { id: 'uuid', text: 'text collate "C"', integer: 'bigint', boolean: 'boolean', json: 'json' },
    narrowTableSuffix: '',
    selective: (table, column) => [`alter table ${table} alter ${column} set (n_distinct = 100)`],
    concurrentChanges: POOL_SIZE / 2,
    takesManyServers: true,
    admitServer() {},
    query: pooled.query,
    words: postgresWords,
    bulk: postgresBulk(url),
    async scrub({ whole }) {
      if (whole) await pooled.query({ sql: 'vacuum' }, []);
      return true;
    },
    async transaction(work, durability) {
      const client = await connect();
      const connection = writingConnectionOf(client, statistician, durability === 'traced');
      const mark = durability === 'traced' ? takeMark() : undefined;
      const begin = { sql: durability === 'relaxed' ? `${BEGIN}; set local synchronous_commit = off` : BEGIN };
      let broken = false;
      try {
        if (mark) {
          connection.post(begin, []);
          connection.post(mark.statement, mark.values);
        } else await connection.query(begin, []);
        const value = await work(connection);
        await connection.query({ sql: 'commit' }, []).catch((error) => {
          throw error instanceof StoreUnavailable ? new CommitInDoubt(error.cause, mark?.wasCommitted) : error;
        });
        mark?.release();
        return value;
      } catch (error) {
        await client.query('rollback').catch(() => {
          broken = true;
        });
        if (!broken && !(error instanceof CommitInDoubt)) mark?.release();
        throw error;
      } finally {
        release(client, broken);
      }
    },
    jobs: {
      async add(connection, job) {
        await boss.send(QUEUE, job, { singletonKey: `${job.name} ${job.owner}`, db: bossDatabase(connection) });
      },
      async forget(connection, owner) {
        const sql = "delete from pgboss.job where name = $1 and data ->> 'owner' = $2";
        await connection.query({ sql }, [QUEUE, String(owner)]);
      },
      async take() {
        const [taken] = await boss.fetch<Job>(QUEUE);
        if (taken) await boss.deleteJob(QUEUE, taken.id);
        return taken?.data;
      },
    },
    async afterMigrations(connection, changed) {
      const owned =
        "select attrelid::regclass::text as name from pg_attribute join pg_class on oid = attrelid where attname = 'owner' and relkind = 'r' and relnamespace = current_schema()::regnamespace";
      // However many accounts there are, one of them may own half of a table.
      for (const { name } of changed ? await connection.query({ sql: owned }, []) : []) {
        await connection.query({ sql: `alter table ${name} alter owner set (n_distinct = 2)` }, []);
      }
      await prepareCommitMarks(connection);
      await boss.start();
      await boss.createQueue(QUEUE, { policy: 'short', retryLimit: 0 });
    },
    async close() {
      closed.abort();
      await boss.stop({ graceful: false });
      if (!pool.ending) await pool.end();
    },
  };
}
