import { expressionBuilder, sql } from 'kysely';
import { unique } from '../collections.ts';
import { END_OF_TIME, type Micros } from '../time.ts';
import type { View } from './handles.ts';
import type { Listing, Slice } from './listing.ts';
import type { Builder, Query, Slots } from './query.ts';
import { race } from './race.ts';
import { type Owner, SHARED, type TableName } from './schema.ts';

export interface Range {
  from: Micros;
  to: Micros;
}

/** The part of a list that is yet to be read, with both its ends, where the list is in the order of a stamp. */
export interface Window extends Range {
  ascending: boolean;
}

/** The stamps of every match up to `edge`, and maybe of others. With no `stamps`, any row up to there may match. */
export interface Advance {
  stamps?: Micros[];
  edge: Micros;
}

/** One way to find where the next matches are. It gives nothing while it has more to do before it can say. */
export type Lead = (window: Window, count: number) => Promise<Advance | undefined>;

const endOf = ({ from, to, ascending }: Window) => (ascending ? to : from);

/** Of some stamps, the first that a reading meets, or the end of the window. */
export const nearest = (window: Window, stamps: (Micros | null | undefined)[]) =>
  (window.ascending ? Math.min : Math.max)(endOf(window), ...stamps.flatMap((stamp) => stamp ?? []));

export const upTo = (window: Window, edge: Micros): Window => ({ ...window, [window.ascending ? 'to' : 'from']: edge });

const past = (window: Window, edge: Micros): Window =>
  window.ascending
    ? { ...window, from: Math.max(window.from, edge + 1) }
    : { ...window, to: Math.min(window.to, edge - 1) };

/** The first so many of these stamps, which must be all that the window holds. */
export function firstOf(stamps: Iterable<Micros>, window: Window, count: number): Required<Advance> {
  const within = [...new Set(stamps)].filter((stamp) => window.from <= stamp && stamp <= window.to);
  const first = within.sort((a, b) => (window.ascending ? a - b : b - a)).slice(0, count);
  return { stamps: first, edge: first[count - 1] ?? endOf(window) };
}

export const isWithin = (column: string, $: Slots<Range>) =>
  sql<boolean>`${sql.ref(column)} >= ${$.from} and ${sql.ref(column)} <= ${$.to}`;

/** A query for either direction. */
export function eitherWay<P, R>(query: (direction: 'asc' | 'desc') => Query<P, R>) {
  const [up, down] = [query('asc'), query('desc')];
  return ({ ascending }: Window) => (ascending ? up : down);
}

/** How many rows can be passed over for the cost of one that is shown. */
export const PASSED_OVER = 8;

/** Takes the rows as they come, which is quickest where many match. */
export function walking(column: string, ...tables: TableName[]) {
  const queries = tables.map((table) =>
    eitherWay(
      (direction) => (db: Builder, $: Slots<Range & { owner: Owner; rows: number }>) =>
        db
          .selectFrom(`${table as 'owners'} as underlying`)
          .select(sql.ref<Micros>(column).as('stamp'))
          .where('owner', '=', $.owner)
          .where(isWithin(column, $))
          .orderBy(sql.ref(column), direction)
          .limit(sql.lit(1))
          .offset($.rows),
    ),
  );
  return (view: View, passedOver = PASSED_OVER): Lead =>
    async (window, count) => {
      const edges = unique([SHARED, view.owner]).flatMap((owner) =>
        queries.map((ahead) => view.first(ahead(window), { ...window, owner, rows: count * passedOver })),
      );
      return {
        edge: nearest(
          window,
          (await Promise.all(edges)).map((row) => row?.stamp),
        ),
      };
    };
}

const FIRST_GIVEN = 32;

/** Collects all candidates for a sync from indexes in other orders, which is quickest where they are few. A source ends with null. */
export function gathering(...sources: ((count: number) => Promise<{ updated_at: Micros }[] | null>)[]): Lead {
  const stamps: Micros[][] = [];
  let given = FIRST_GIVEN / 2;
  return async (window, count) => {
    for (let source = sources[0]; source; source = sources[0]) {
      const some = await source(count);
      if (some) return void stamps.push(some.map(({ updated_at }) => updated_at));
      sources.shift();
    }
    // The size of a step grew while they were gathered, and the first few may be enough.
    given = Math.min(count, 2 * given);
    return firstOf(stamps.flat(), window, given);
  };
}

/** The rows that are to be read: those of these stamps, or else all of the range. */
export type Narrowing = Partial<Range> & { stamps?: Micros[] | undefined };

export function isNarrowed(column: string, $: Slots<Narrowing>) {
  if ($.stamps) return expressionBuilder()(sql.ref<Micros>(column), 'in', $.stamps);
  return $.from && $.to ? isWithin(column, { from: $.from, to: $.to }) : sql<boolean>`true`;
}

/** Its rows changed at or after `since`, and before the `watermark`. */
export interface Sync {
  since?: Micros | undefined;
  watermark?: Micros;
}

/**
 * A listing in the order of a stamp, whose matches may be rare. The leads race, and each goes on from as far as any of
 * them has come. With no lead, the listing's own index is read.
 */
export function led<P extends Sync, R>(
  rows: Listing<P & Narrowing, R>,
  direction: 'asc' | 'desc',
  leadsOf: (view: View, params: P, limit: number) => Lead[],
): Listing<P, R> {
  async function follow(view: View, params: P, { after, backwards = false, limit }: Slice, leads: Lead[]) {
    const { since = 0, watermark = END_OF_TIME } = params;
    // One range holds the cursor too, as SQLite would enter the index by only one of two bounds on the same side.
    let window = { from: since, to: watermark - 1, ascending: (direction === 'asc') !== backwards };
    if (after) window = past(window, Number(after[0]));
    const read = ({ from, to }: Range, stamps?: Micros[]) =>
      rows.read(view, { ...params, from, to, stamps }, { backwards, limit });
    if (leads.length === 0) return read(window);

    const found: R[] = [];
    await race(
      leads.map((lead) => async (count) => {
        const advance = await lead(window, count);
        if (!advance) return false;
        const stamps = advance.stamps?.filter((stamp) => window.from <= stamp && stamp <= window.to);
        if (stamps?.length !== 0) found.push(...(await read(upTo(window, advance.edge), stamps)));
        window = past(window, advance.edge);
        return found.length >= limit || window.from > window.to;
      }),
      limit,
    );
    return found.slice(0, limit);
  }

  return {
    positionOf: rows.positionOf,
    read(view, params, slice) {
      const leads = leadsOf(view, params, slice.limit);
      return leads.length === 0 && params.since === undefined
        ? rows.read(view, params, slice)
        : follow(view, params, slice, leads);
    },
  };
}
