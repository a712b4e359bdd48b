import { setImmediate } from 'node:timers/promises';
import { type Expression, expressionBuilder, type SelectQueryBuilder, sql } from 'kysely';
import type { View } from './handles.ts';
import { type Builder, type Query, type Slots, unlessMerged, VIEWER } from './query.ts';
import { SHARED, type TableName, type Tables } from './schema.ts';

/** The sort keys of a row. */
export type Position = (string | number)[];

export interface Slice {
  after?: Position | undefined;
  backwards?: boolean;
  limit: number;
}

export interface Listing<P, R> {
  read(view: View, params: P, slice: Slice): Promise<R[]>;
  positionOf(row: R): Position;
}

export type RowOf<L> = L extends Listing<never, infer R> ? R : never;

interface Order<T extends TableName, R> {
  table: T;
  /** Columns that never change and together are unique. The query selects them. */
  by: (keyof Tables[T] & keyof R & string)[];
  direction: 'asc' | 'desc';
  /** The query groups nothing and selects this table's own columns as they are, so its two parts can be read in step. */
  inStep?: boolean;
}

// biome-ignore lint/suspicious/noExplicitAny: a listing may join and alias whatever it needs
export type Select<P, R> = (db: Builder, $: Slots<P>) => SelectQueryBuilder<any, any, R>;

/** An ordered query that can be read from any position in either direction, at the cost of the rows read. */
export function listing<P extends object, R, T extends TableName>(
  select: Select<P, R>,
  order: Order<T, R>,
): Listing<P, R> {
  const columns = order.by.map((column) => sql.ref(`${order.table}.${column}`));
  const afterSlots = order.by.map((_, index) => `after${index}`);
  const ownerColumn: string = `${order.table}.owner`;

  const inDirection =
    (direction: 'asc' | 'desc', limit: number): Query<P, R> =>
    (db, $) => {
      const slots = $ as Record<string, Expression<unknown> | undefined>;
      const after = afterSlots.map((name) => slots[name]);
      const sorted = (keys: Expression<unknown>[]) => sql.join(keys.map((key) => sql`${key} ${sql.raw(direction)}`));
      const first = sql`order by ${sorted(columns)} limit ${sql.lit(limit)}`;
      // No index is ordered across two owners, so the shared rows and the viewer's are read apart and merged.
      const layer = (owner: Expression<number>) =>
        select(db, $)
          .where(ownerColumn, '=', owner)
          .$if(owner === VIEWER, (query) => query.where(VIEWER, '<>', sql.lit(SHARED)))
          .$if(after[0] !== undefined, (query) =>
            query.where(
              sql<boolean>`(${sql.join(columns)}) ${sql.raw(direction === 'asc' ? '>' : '<')} (${sql.join(after)})`,
            ),
          )
          .modifyEnd(order.inStep ? unlessMerged(first) : first);
      const merged = sql<R>`select * from ${layer(expressionBuilder().lit(SHARED))} as shared union all select * from ${layer(VIEWER)} as own
        order by ${sorted(order.by.map((column) => sql.ref(column)))} limit ${sql.lit(limit)}`;
      return { compile: () => merged.compile(db as never) };
    };
  // Both engines plan better for a limit that is written out, and there are only a few dozen of them.
  const queries = { asc: new Map<number, Query<P, R>>(), desc: new Map<number, Query<P, R>>() };

  return {
    read(view, params, slice) {
      // V8 is slow to add properties to an object that was spread.
      const bound = Object.assign({}, params) as Record<string, unknown>;
      afterSlots.forEach((name, index) => {
        bound[name] = slice.after?.[index];
      });
      const direction = (order.direction === 'asc') !== Boolean(slice.backwards) ? 'asc' : 'desc';
      return view.all(
        queries[direction].getOrInsertComputed(slice.limit, () => inDirection(direction, slice.limit)),
        bound as P,
      );
    },
    positionOf: (row) => order.by.map((column) => row[column] as string | number),
  };
}

/** Two listings as one, where each is in ascending order of a stamp. */
export function interleaved<P, R>(one: Listing<P, R>, other: Listing<P, R>): Listing<P, R> {
  const stampOf = (row: R) => Number(one.positionOf(row)[0]);
  return {
    positionOf: one.positionOf,
    async read(view, params, slice) {
      const rows = [...(await one.read(view, params, slice)), ...(await other.read(view, params, slice))];
      return rows.sort((a, b) => (stampOf(a) - stampOf(b)) * (slice.backwards ? -1 : 1)).slice(0, slice.limit);
    },
  };
}

/** Gives the next rows of a listing on each call, about as many as asked for, and then null. */
export function inPieces<P, R>(
  view: View,
  rows: Listing<P, R>,
  params: P,
  { after, backwards }: Omit<Slice, 'limit'> = {},
) {
  let hasEnded = false;
  return async (count: number): Promise<R[] | null> => {
    if (hasEnded) return null;
    // Each limit is compiled apart.
    const limit = 2 ** Math.ceil(Math.log2(count));
    const piece = await rows.read(view, params, { after, backwards: backwards ?? false, limit });
    const last = piece[limit - 1];
    if (last) after = rows.positionOf(last);
    else hasEnded = true;
    return piece.length > 0 ? piece : null;
  };
}

const BATCH = 1000;

/** Every row of a listing, in batches between which other work runs. The next is read while one is in use. */
export async function* walk<P, R>(view: View, rows: Listing<P, R>, params: P): AsyncGenerator<R[]> {
  const read = (after?: Position) => rows.read(view, params, { after, limit: BATCH });
  let batch = await read();
  for (let last = batch[BATCH - 1]; last; last = batch[BATCH - 1]) {
    const next = read(rows.positionOf(last));
    // A failure is thrown below, or concerns nobody if the caller has stopped by then.
    next.catch(() => {});
    await setImmediate();
    yield batch;
    batch = await next;
  }
  if (batch.length > 0) yield batch;
}
