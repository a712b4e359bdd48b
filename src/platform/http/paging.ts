import { hash } from 'node:crypto';
import { invalid } from '../errors.ts';
import type { View } from '../store/handles.ts';
import type { Listing, Position } from '../store/listing.ts';
import { watermark } from '../store/store.ts';
import { cleanText } from '../text.ts';
import { formatTime, type Micros } from '../time.ts';
import { type Cursor, type CursorSeal, LONGEST_CURSOR, readCursor, writeCursor } from './cursor.ts';
import { integer, text } from './parameters.ts';

export const PAGE_SIZE = 25;

export const PAGING = {
  page_size: integer(
    1,
    undefined,
    `Rows in a page. The default and the most is ${PAGE_SIZE}; a larger number gives that.`,
  ),
  cursor: text(1, LONGEST_CURSOR, 'Set by the `next` and `previous` links.'),
};

interface Envelope<T> {
  next: string | null;
  previous: string | null;
  results: T[];
}

export interface Pager {
  /** Of a list that takes a body: the one that was sent, or else the one that the cursor carries. */
  body: unknown;
  of<P, R, T>(rows: Listing<P, R>, params: P, present: (row: R) => T): Promise<Envelope<T>>;
  /** A page of changes. The first fixes the watermark, and the listing keeps to changes before it. */
  ofChanges<P, R, T>(
    rows: Listing<P & { watermark: Micros }, R>,
    params: P,
    present: (row: R) => T,
  ): Promise<Envelope<T>>;
  /** Where this sync stops, which the answer's header then also says. */
  watermark(): Promise<Micros>;
}

export interface PageRequest {
  view: View;
  secret: string;
  origin: string;
  path: string;
  /** The query as it was sent, after validation. */
  query: Record<string, string>;
  /** Only for a list that takes one. */
  body?: unknown;
  setHeader(name: string, value: string): void;
}

const MAX_DEPTH = 100;

function withSortedKeys(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw invalid(`The body is nested deeper than the limit of ${MAX_DEPTH} levels.`);
  if (Array.isArray(value)) return value.map((item) => withSortedKeys(item, depth + 1));
  const fields = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(fields.map(([name, field]) => [name, withSortedKeys(field, depth + 1)]));
}

function walkOf({ path, query: { cursor, page_size, ...filters } }: PageRequest): string {
  const search = new URLSearchParams(filters);
  search.sort();
  return `${path}?${search}`;
}

/** Refuses a bad cursor at once, before any handler runs. */
export function createPager(request: PageRequest): Pager {
  const { view, secret, origin, query, body: posted, setHeader } = request;
  const { cursor: sent, page_size: pageSize } = query;
  const size = Math.min(PAGE_SIZE, pageSize === undefined ? PAGE_SIZE : Number(cleanText(pageSize)));
  // Every call gets a pager, and many never use it.
  let known: CursorSeal | undefined;
  const seal = () => (known ??= { secret, walk: walkOf(request) });
  const cursor: Cursor = sent === undefined ? {} : readCursor(seal(), sent);

  const body = withSortedKeys(posted ?? cursor.body);
  const digest = body ? hash('sha256', JSON.stringify(body), 'base64url').slice(0, 22) : undefined;
  if (sent !== undefined && digest !== cursor.digest) {
    throw invalid(
      digest
        ? 'cursor belongs to other criteria. Send the same body with each page.'
        : 'cursor cannot carry criteria this large. POST them to this address again.',
    );
  }

  function link(after: Position | undefined, backwards: boolean): string {
    const { walk } = seal();
    const sized = pageSize === undefined ? '' : `page_size=${size}&`;
    const to = writeCursor(seal(), { after, backwards, watermark: cursor.watermark, digest, body });
    return `${origin}${walk}${walk.endsWith('?') ? '' : '&'}${sized}cursor=${to}`;
  }

  const of: Pager['of'] = async (listing, params, present) => {
    const { after, backwards = false } = cursor;
    const read = await listing.read(view, params, { after, backwards, limit: size + 1 });
    const rows = read.slice(0, size);
    const [nearest, farthest] = [rows[0], rows.at(-1)].map((row) => row && listing.positionOf(row));
    const onward = read.length > size ? link(farthest, backwards) : null;
    // With no row to turn back from, the way back starts at that end of the list.
    const back = after ? link(nearest ?? undefined, !backwards) : null;
    if (backwards) rows.reverse();
    return {
      next: backwards ? back : onward,
      previous: backwards ? onward : back,
      results: rows.map((row) => present(row)),
    };
  };

  async function fixWatermark(): Promise<Micros> {
    cursor.watermark ??= await watermark(view);
    setHeader('x-sync-watermark', formatTime(cursor.watermark));
    return cursor.watermark;
  }

  return {
    body,
    of,
    ofChanges: async (listing, params, present) => of(listing, { ...params, watermark: await fixWatermark() }, present),
    watermark: fixWatermark,
  };
}
