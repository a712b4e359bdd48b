import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Query } from '../../analysis/search/query.ts';
import type { View } from '../../platform/store/handles.ts';
import { type Query as StoreQuery, unindexed } from '../../platform/store/query.ts';
import type { Tables } from '../../platform/store/schema.ts';
import { type Condition, type Placeholders, toSql } from './to-sql.ts';

type Row = Tables['threat_events'];

const FIRST_SIZE = 32;
const LARGEST_STRETCH = 2048;
const LONGEST_TURN_MS = 8;

const testFor =
  ({ build }: Condition): StoreQuery<object, Row> =>
  (db, slots) => {
    const $ = slots as Placeholders & Record<'ids', Placeholders[string]>;
    return db
      .selectFrom('threat_events')
      .selectAll()
      .where('id', 'in', $.ids)
      .where((eb) => unindexed(build(eb, $)));
  };

const tests = new LRUCache<string, StoreQuery<object, Row>, Condition>({
  maxSize: 50_000,
  sizeCalculation: (_, shape) => 100 + shape.length,
  memoMethod: (_shape, _stale, { context }) => testFor(context),
});

/** The next candidates in order: about as many as asked for, or null when there are no more. */
export type Candidates = (count: number) => Promise<string[] | null>;

/**
 * The first candidates that meet the query and are to be kept. They are tested in slices that grow while they are
 * quick, and other requests run in between.
 */
export async function sift(view: View, query: Query, next: Candidates, keep: (row: Row) => boolean, limit: number) {
  const condition = toSql(query);
  const test = tests.memo(condition.shape, { context: condition });
  const rows: Row[] = [];
  let slice = FIRST_SIZE;
  let turnStart = performance.now();
  for (let count = FIRST_SIZE; rows.length < limit; count = Math.min(4 * count, LARGEST_STRETCH)) {
    const waiting = await next(count);
    if (!waiting) break;
    do {
      if (performance.now() - turnStart > LONGEST_TURN_MS) {
        await setImmediate();
        turnStart = performance.now();
      }
      const ids = waiting.splice(0, slice);
      if (ids.length === 0) break;
      const start = performance.now();
      const met = new Map((await view.all(test, { ...condition.values, ids })).map((row) => [row.id, row]));
      rows.push(...ids.flatMap((id) => met.get(id) ?? []).filter(keep));
      const affordable = (ids.length * LONGEST_TURN_MS) / (performance.now() - start);
      const needed = (1.5 * (limit - rows.length) * ids.length) / Math.max(0.5, met.size);
      slice = Math.ceil(Math.max(8, Math.min(affordable, needed)));
    } while (rows.length < limit);
  }
  return rows.slice(0, limit);
}
