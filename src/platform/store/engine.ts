import type { Kysely } from 'kysely';
import type { ColumnType, Owner, Table, Tables, WordIndex } from './schema.ts';
import type { Stretch, WordSearch } from './word-index.ts';

export type Row = Record<string, unknown>;

export interface Statement {
  sql: string;
  /** The name under which a statement that will run again is kept prepared. */
  name?: string;
}

export const kept = (sql: string): Statement => ({ sql, name: sql });

/** Searches come in any number of shapes, so a connection keeps only this many characters of SQL prepared. */
export const MOST_PREPARED = 1_000_000;

export interface Connection {
  query(statement: Statement, parameters: readonly unknown[]): Promise<Row[]>;
}

interface BulkInsert {
  table: string;
  columns: string[];
  /** An `on conflict` clause, which both engines spell alike. */
  conflict: string;
}

export interface WritingConnection extends Connection {
  /** Whether a debit has waited long enough for this transaction, so that work which can stop early should. */
  holdsOthersUp(): boolean;
  insert(insert: BulkInsert, rows: Row[]): Promise<void>;
  /** Takes the locks on `subject` of these owners, in order, and holds them until the transaction ends. */
  lock(subject: LockSubject, owners: { owner: Owner; shared?: boolean }[]): Promise<void>;
}

export const LOCK_SUBJECTS = ['schema', 'content', 'credits', 'accounts'] as const;
type LockSubject = (typeof LOCK_SUBJECTS)[number];

/** A job only says that an owner has work of some kind. The work itself is in the domain's rows. */
export interface Job {
  name: string;
  owner: Owner;
}

interface JobQueue {
  /** Adds nothing when the same job is already waiting. */
  add(connection: WritingConnection, job: Job): Promise<void>;
  take(): Promise<Job | undefined>;
  forget(connection: WritingConnection, owner: Owner): Promise<void>;
}

export interface WordIndexer {
  statements(index: WordIndex): string[];
  find(connection: Connection, index: WordIndex, search: WordSearch): Promise<Stretch>;
}

/**
 * A `relaxed` commit does not wait for the disk. It suits bookkeeping whose loss in a power cut only repeats work.
 * A `traced` one is a full one that, if it is left in doubt, can tell later whether it took effect. It is brief,
 * and begins with a read.
 */
export type Durability = 'full' | 'relaxed' | 'traced';

interface Snapshot extends Connection {
  /**
   * The table's rows in pieces of bounded size. Each row is a line: a JSON array of its cells, in which a `json` cell is
   * a string that holds the stored text. The engines write and read these themselves, so no value passes through a
   * JavaScript number or object.
   */
  linesOf(table: Table): Iterable<string> | AsyncIterable<Uint8Array>;
}

/** What a backup and a restore need of an engine. */
export interface Bulk {
  /** The store as it is at one moment, on a connection of its own that holds up no writer. */
  snapshot<T>(work: (snapshot: Snapshot) => Promise<T>): Promise<T>;
  hasTable(connection: Connection, name: string): Promise<boolean>;
  /** With their word indexes. */
  dropTables(connection: Connection, names: string[]): Promise<void>;
  /** Runs `fill` with the tables' indexes taken away, as they are quicker to build than to keep up. */
  whileUnindexed(connection: Connection, names: string[], fill: () => Promise<void>): Promise<void>;
  /** Gives the number of NULs that it replaced, where the engine cannot hold them. */
  load(connection: Connection, table: Table, lines: string[]): Promise<number>;
}

export interface Scrubbing {
  /** Goes through all of the store, however long that takes. */
  whole?: boolean;
  signal?: AbortSignal | undefined;
}

/** All that differs between SQLite and PostgreSQL. */
export interface Engine extends Connection {
  /** Builds and compiles queries; it runs none. */
  builder: Kysely<Tables>;
  columnTypes: Record<ColumnType, string>;
  narrowTableSuffix: string;
  /** The statements that make the planner take a test of this column for a narrow one. */
  selective(table: string, column: string): string[];
  concurrentChanges: number;
  takesManyServers: boolean;
  /** Refuses if the store takes only one server and has it already. Holds until `close`, or the end of the process. */
  admitServer(): void;
  jobs: JobQueue;
  words: WordIndexer;
  bulk: Bulk;
  /** Takes what was deleted out of the files too, where the engine can. False if a long reader stands in the way. */
  scrub(scrubbing: Scrubbing): Promise<boolean>;
  transaction<T>(work: (connection: WritingConnection) => Promise<T>, durability?: Durability): Promise<T>;
  /** Runs once the schema is current, under the schema lock. */
  afterMigrations(connection: WritingConnection, changed: boolean): Promise<void>;
  close(): Promise<void>;
}
