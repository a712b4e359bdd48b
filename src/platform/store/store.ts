import { existsSync } from 'node:fs';
import pLimit, { type LimitFunction } from 'p-limit';
import { groupBy, unique } from '../collections.ts';
import { OwnerErased } from '../errors.ts';
import type { Log } from '../log.ts';
import type { Settings } from '../settings.ts';
import type { Clock, Micros } from '../time.ts';
import type { Connection, Durability, Engine, Job, WritingConnection } from './engine.ts';
import { createEraser, type Eraser, erasedOwners } from './erasure.ts';
import {
  type Change,
  createReader,
  insertRows,
  type OnConflict,
  type Reader,
  type UnboundChange,
  type View,
} from './handles.ts';
import { migrate, refuseNewer } from './migrate.ts';
import { ownerScope } from './owner-scope.ts';
import { type Builder, createBinder, list } from './query.ts';
import { createReadiness } from './readiness.ts';
import { keysOf, type Owner, type Schema, SHARED, type TableName } from './schema.ts';

export interface Store {
  view(owner: Owner): View;
  /**
   * Accounts change their own rows side by side, while a change of the shared rows runs alone. So a change sees
   * nothing move under it, and stamps follow the order of commits for everyone who can see them.
   */
  change<T>(owner: Owner, work: (change: Change) => Promise<T>, durability?: Durability): Promise<T>;
  /** Reads beyond the tenant boundary. Of endpoints, only the operator's are given this. */
  unbound: Reader;
  changeUnbound<T>(work: (change: UnboundChange) => Promise<T>, durability?: Durability): Promise<T>;
  takesManyServers: boolean;
  /** Throws if a write has failed and the store still takes none. */
  checkWritable(): Promise<void>;
  eraser: Eraser;
  takeJob(): Promise<Job | undefined>;
  /** For a process that runs jobs: those that it enqueues are handed over after their commit, and skip the queue. */
  onJob(listener: (job: Job) => void): void;
  close(): Promise<void>;
}

const standing = (db: Builder) =>
  db.selectFrom('owners').select((eb) => [eb.fn.max('last_stamp').as('stamp'), eb.fn.max('erased_at').as('erased')]);

const after = (last?: { stamp: Micros | null }) => (last?.stamp ?? 0) + 1;

/** Every change that the reader can see has an earlier stamp, and every change yet to commit will not. */
export async function watermark(reader: Reader): Promise<Micros> {
  return after(await reader.first(standing, {}));
}

/** False where opening the store would create its folder or file. */
export async function storeExists({ databaseUrl, dataDir }: Settings): Promise<boolean> {
  return databaseUrl !== undefined || existsSync((await import('./sqlite.ts')).storeFile(dataDir));
}

/** Migrates nothing. */
export async function openEngine(
  { databaseUrl, dataDir }: Settings,
  { migrations }: Schema,
  log: Log,
): Promise<Engine> {
  if (databaseUrl) return (await import('./postgres.ts')).openPostgres(databaseUrl, log);
  const [{ openSqlite, storeFile }, { peekAtFormat }] = await Promise.all([
    import('./sqlite.ts'),
    import('./sqlite-files.ts'),
  ]);
  refuseNewer(peekAtFormat(storeFile(dataDir)), migrations);
  return openSqlite(dataDir);
}

export async function openStore(
  settings: Settings,
  schema: Schema,
  clock: Clock,
  log: Log,
  { asServer = false } = {},
): Promise<Store> {
  const engine = await openEngine(settings, schema, log);
  try {
    if (asServer) engine.admitServer();
    await migrate(engine, schema.migrations);
  } catch (error) {
    await engine.close();
    throw error;
  }
  return createStore(engine, schema, clock);
}

function createStore(engine: Engine, schema: Schema, clock: Clock): Store {
  const bindScoped = createBinder(engine.builder.withPlugin(ownerScope(schema.overlaid)));
  const bindUnscoped = createBinder(engine.builder);
  const keys = keysOf(schema);
  const readiness = createReadiness(engine);
  let jobListener: ((job: Job) => void) | undefined;

  const writerOf = (connection: WritingConnection, onConflict: OnConflict) => (table: TableName, rows: object[]) =>
    insertRows(connection, table, keys[table], rows, onConflict);

  const wordFinderOf =
    (connection: Connection, viewer: Owner): View['findWords'] =>
    (index, wording, reach) =>
      Promise.all(
        unique([SHARED, viewer]).map((owner) => engine.words.find(connection, index, { ...reach, owner, wording })),
      );

  async function transact<T>(
    work: (connection: WritingConnection, unbound: UnboundChange) => Promise<T>,
    durability?: Durability,
  ): Promise<T> {
    const enqueued: Job[] = [];
    const result = await engine
      .transaction(
        (connection) =>
          work(connection, {
            ...createReader(connection, bindUnscoped, SHARED),
            insert: writerOf(connection, 'fail'),
            add: writerOf(connection, 'add'),
            lock: (subject, owners) =>
              connection.lock(
                subject,
                owners.toSorted((a, b) => a - b).map((owner) => ({ owner })),
              ),
            async enqueue(name, owner) {
              if (jobListener) enqueued.push({ name, owner });
              else await engine.jobs.add(connection, { name, owner });
            },
          }),
        durability,
      )
      .catch(readiness.onFailedWrite);
    for (const job of enqueued) jobListener?.(job);
    return result;
  }

  async function changeAs<T>(
    owner: Owner,
    transaction: { connection: WritingConnection; unbound: UnboundChange; stamp: () => Micros; erased: Owner[] },
    work: (change: Change) => Promise<T>,
  ): Promise<T> {
    const { connection, unbound } = transaction;
    let latest: Micros | undefined;
    const owned = (rows: object[]) => rows.map((row) => ({ ...row, owner }));
    const change: Change = {
      ...createReader(connection, bindScoped, owner),
      owner,
      findWords: wordFinderOf(connection, owner),
      unbound,
      holdsOthersUp: connection.holdsOthersUp,
      insert: (table, rows) => writerOf(connection, 'fail')(table, owned(rows)),
      put: (table, rows) => writerOf(connection, 'replace')(table, owned(rows)),
      stamp() {
        latest = transaction.stamp();
        return latest;
      },
      enqueue: (job) => unbound.enqueue(job, owner),
      async actAs(other, nested) {
        if (other === owner) return void (await nested(change));
        if (owner !== SHARED) throw new Error('Only a change of the shared rows may act for an account.');
        if (!transaction.erased.includes(other)) await changeAs(other, transaction, nested);
      },
      async eachOverlay(table, ids, update) {
        if (owner !== SHARED || ids.length === 0) return;
        const overlays = await unbound.all((db) =>
          db.selectFrom(table).select(['owner', 'id']).where('id', 'in', list(ids)).where('owner', '<>', SHARED),
        );
        for (const [account, rows] of groupBy(overlays, (row) => row.owner)) {
          const overlaid = rows.map((row) => row.id);
          await change.actAs(account, (own) => update(own, overlaid));
        }
      },
    };
    const result = await work(change);
    if (latest !== undefined) await change.put('owners', [{ last_stamp: latest }]);
    return result;
  }

  const lockAndChange = <T>(owner: Owner, work: (change: Change) => Promise<T>, durability?: Durability) =>
    transact(async (connection, unbound) => {
      await connection.lock('content', owner === SHARED ? [{ owner }] : [{ owner: SHARED, shared: true }, { owner }]);
      // Every account sees a shared change, so its stamps must pass every account's watermark.
      const last = await (owner === SHARED ? unbound : createReader(connection, bindScoped, owner)).first(standing, {});
      if (last?.erased && owner !== SHARED) throw new OwnerErased();
      const erased = last?.erased ? await erasedOwners(unbound) : [];
      let next = after(last);
      function stamp(): Micros {
        next = Math.max(next, clock());
        return next++;
      }
      return changeAs(owner, { connection, unbound, stamp, erased }, work);
    }, durability);

  // Changes wait their turn here and not on a lock, where each would hold a connection that reads and debits need.
  const turns = new Map<Owner, LimitFunction>();
  const changing = pLimit(engine.concurrentChanges);
  const views = new Map<Owner, View>();

  return {
    view: (owner) =>
      views.getOrInsertComputed(owner, () => {
        const { all, first } = createReader(engine, bindScoped, owner);
        return { owner, all, first, findWords: wordFinderOf(engine, owner) };
      }),
    change: (owner, work, durability) =>
      turns.getOrInsertComputed(owner, () => pLimit(1))(() => changing(() => lockAndChange(owner, work, durability))),
    unbound: createReader(engine, bindUnscoped, SHARED),
    changeUnbound: (work, durability) => transact((_, unbound) => work(unbound), durability),
    takesManyServers: engine.takesManyServers,
    checkWritable: readiness.check,
    eraser: createEraser(engine, schema),
    takeJob: () => engine.jobs.take(),
    onJob(listener) {
      jobListener = listener;
    },
    close: () => engine.close(),
  };
}
