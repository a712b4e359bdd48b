import { sql } from 'kysely';
import { requireAccount } from '../../src/features/accounts/accounts.ts';
import { type Cursor, writeCursor } from '../../src/platform/http/cursor.ts';
import { API_ROOT } from '../../src/platform/http/endpoint.ts';
import type { Position } from '../../src/platform/store/listing.ts';
import { SHARED } from '../../src/platform/store/schema.ts';
import type { Client } from '../../test/support/client.ts';
import { drawsFrom } from '../support/synthetic.ts';
import type { Stage } from './stage.ts';
import type { Account } from './stores.ts';

/** The main lists, and what they are sorted by. */
export const LISTS = {
  reports: { path: '/events/', table: 'reports', by: ['published_at', 'id'] },
  events: { path: '/threat-events/', table: 'threat_events', by: ['opened_at', 'id'] },
  iocs: { path: '/iocs/', table: 'iocs', by: ['created_at'] },
} as const;

type List = (typeof LISTS)[keyof typeof LISTS];

const PAGES = 128;

function shuffled<T>(items: T[]): T[] {
  const { below } = drawsFrom('order');
  const placed = items.map((item) => ({ item, place: below(2 ** 30) }));
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item);
}

/** The sort keys of rows at even distances. Walking a large list through the API would take minutes. */
async function positionsIn({ store }: Stage, { table, by }: List, owners: number[]): Promise<Position[]> {
  const positions: Position[] = [];
  for (const owner of owners) {
    const counted = await store.unbound.first((db) =>
      db.selectFrom(table).select(sql<number>`count(*)`.as('rows')).where('owner', '=', owner),
    );
    const stride = Math.floor(((counted?.rows ?? 0) * owners.length) / PAGES);
    for (let taken = 0, from = Number.MIN_SAFE_INTEGER; taken < PAGES / owners.length; taken++) {
      const row = await store.unbound.first((db) =>
        db
          .selectFrom(table)
          .select(by.map((column) => sql.ref<string | number>(column).as(column)))
          .where('owner', '=', owner)
          .where(sql.ref(by[0]), '>', from)
          .orderBy(sql.ref(by[0]))
          .limit(1)
          .offset(Math.max(0, stride - 1)),
      );
      if (!row) break;
      positions.push(by.map((column) => row[column]));
      from = Number(row[by[0]]);
    }
  }
  return positions;
}

/** Pages from all over the lists that an account sees, and their rows, each in a random order. */
export async function surveyLists(stage: Stage, account: Account, client: Client, isHolder: boolean) {
  const { secret } = await requireAccount(stage.store.unbound, account.id);

  async function survey(list: List) {
    const pageAt = (cursor: Cursor) =>
      `${list.path}?cursor=${writeCursor({ secret, walk: `${API_ROOT}${list.path}?` }, cursor)}`;
    const positions = await positionsIn(stage, list, isHolder ? [SHARED, account.owner] : [SHARED]);
    const pages: string[] = [];
    // biome-ignore lint/suspicious/noExplicitAny: rows as the API gives them
    const rows = new Map<string, any>();
    for (const path of positions.map((after) => pageAt({ after }))) {
      const { results, next } = await client.read(path);
      if (next) pages.push(path);
      for (const row of results) rows.set(row.id, row);
    }
    // The last page as a walk reaches it: forwards, from the one before.
    const end = await client.read(pageAt({ backwards: true }));
    const last: string = (await client.read(end.previous)).next;
    return { pages: shuffled(pages), rows: shuffled([...rows.values()]), last };
  }

  return { reports: await survey(LISTS.reports), events: await survey(LISTS.events), iocs: await survey(LISTS.iocs) };
}
