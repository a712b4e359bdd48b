import { sql } from 'kysely';
import { IOC_KINDS, type IocKind, identityOf, type Verdict } from '../../analysis/indicators/types.ts';
import { TLPS, type Tlp } from '../../formats/tlp.ts';
import { unique, uniqueBy } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import { listing } from '../../platform/store/listing.ts';
import { type Builder, given, type Slots, VIEWER } from '../../platform/store/query.ts';
import { type Owner, SHARED } from '../../platform/store/schema.ts';
import { watermark } from '../../platform/store/store.ts';
import type { Micros } from '../../platform/time.ts';
import type { Feed } from '../../schema/feeds.ts';
import type { Ioc } from '../../schema/iocs.ts';
import { lookupKey } from '../iocs/lookup-keys.ts';
import { drawsOnPrivate, examine, FACTS, type Facts, type Finding, findingOfShared } from './candidates.ts';

const BATCH = 2000;
/** The most rows of one owner that a share of catching up passes over, however few of them it takes. */
const STRETCH = 20_000;

/** Where a walk along an index will be some rows further on, in the shared rows or the account's, whichever is sooner. */
function lookingAhead<C extends 'updated_at' | 'lookup_key'>(column: C, rows: number) {
  const ahead = (db: Builder, $: Slots<{ owner: Owner; after: string | number }>) =>
    db
      .selectFrom('iocs')
      .select(sql<Ioc[C]>`${sql.ref(column)}`.as('place'))
      .where('owner', '=', $.owner)
      .where(sql.ref(column), '>', $.after)
      .orderBy(sql.ref(column))
      .limit(sql.lit(1))
      .offset(sql.lit(rows));
  return async (change: Change, after: Ioc[C]): Promise<Ioc[C] | undefined> => {
    // Unbound, so that the index alone answers, with no test for overlays.
    const shared = (await change.unbound.first(ahead, { owner: SHARED, after }))?.place;
    const own = (await change.unbound.first(ahead, { owner: change.owner, after }))?.place;
    return (shared === undefined || (own !== undefined && own < shared) ? own : shared) as Ioc[C] | undefined;
  };
}

const keyAhead = lookingAhead('lookup_key', BATCH);
const stampAhead = lookingAhead('updated_at', STRETCH);

type Sought = { kinds: IocKind[]; tlps: Tlp[] };

const soughtBy = (feed: Feed): Sought => ({
  kinds: feed.kinds.length > 0 ? feed.kinds : [...IOC_KINDS],
  tlps: TLPS.filter((tlp) => tlp !== 'TLP:RED' || drawsOnPrivate(feed)),
});

const soughtRows = (db: Builder, $: Slots<Sought>) =>
  db.selectFrom('iocs').select(FACTS).where('kind', 'in', $.kinds).where('tlp', 'in', $.tlps);

const changedRows = listing(
  (db: Builder, $: Slots<Sought & { before: Micros }>) => soughtRows(db, $).where('updated_at', '<', $.before),
  { table: 'iocs', by: ['updated_at'], direction: 'asc' },
);

type Promising = Sought & { after: string; upTo?: string | undefined; verdicts: Verdict[]; least: number };

/** The rows that could give an entry. Any private one could, as an audience may see it otherwise than it is stored. */
const promisingRows = (db: Builder, $: Slots<Promising>) =>
  soughtRows(db, $)
    .where((eb) => eb.and(given([eb('lookup_key', '>', $.after), $.upTo && eb('lookup_key', '<=', $.upTo)])))
    .where('retracted', '=', false)
    .where('expired', '=', false)
    .where((eb) =>
      eb('tlp', '=', 'TLP:RED').or(
        eb('verdict', 'in', $.verdicts).and(eb.fn.coalesce('confidence', eb.lit(0)), '>=', $.least),
      ),
    );

const privateValues = (db: Builder, $: Slots<{ keys: string[] }>) =>
  db
    .selectFrom('iocs')
    .select(['kind', 'value'])
    .where('owner', '=', VIEWER)
    .where('lookup_key', 'in', $.keys)
    .where('overlay', '=', false);

/** A value that the feed can know only from a shared row needs no second look at the store. */
async function findingsOf(change: Change, feed: Feed, rows: Facts[], now: Micros): Promise<Finding[]> {
  if (!drawsOnPrivate(feed)) return rows.map((row) => findingOfShared(feed, row, now));
  const own = new Set((await change.all(privateValues, { keys: unique(rows.map(lookupKey)) })).map(identityOf));
  const isOwn = (row: Facts) => own.size > 0 && own.has(identityOf(row));
  return [
    ...rows.filter((row) => !isOwn(row)).map((row) => findingOfShared(feed, row, now)),
    ...(await examine(change, feed, uniqueBy(rows.filter(isOwn), identityOf), now)),
  ];
}

const inOrderOf = (keyOf: (finding: Finding) => string | number, findings: Finding[]) =>
  findings
    .map((finding) => ({ finding, key: keyOf(finding) }))
    .sort((a, b) => ((a.key === b.key ? identityOf(a.finding) < identityOf(b.finding) : a.key < b.key) ? -1 : 1))
    .map(({ finding }) => finding);

/**
 * The next values that a new definition may select, and the key to go on from. They come in the order of their keys,
 * which is nearly that of their lines: in any other, each entry would cost a page of that index.
 */
export async function nextToFill(change: Change, feed: Feed, from: string, now: Micros) {
  const sought = { ...soughtBy(feed), verdicts: feed.verdicts, least: feed.min_confidence };
  let rows: Facts[] = [];
  let next: string | undefined = from;
  for (let passed = 0; next !== undefined && passed < STRETCH && rows.length < BATCH / 2; passed += BATCH) {
    const after: string = next;
    next = await keyAhead(change, after);
    rows = rows.concat(await change.all(promisingRows, { ...sought, after, upTo: next }));
  }
  return { findings: inOrderOf(lookupKey, await findingsOf(change, feed, rows, now)), next: next ?? null };
}

/** The values of the next IOCs to have changed, and the stamp to go on from. */
export async function nextChanges(change: Change, feed: Feed, now: Micros) {
  const after = feed.synced_to - 1;
  const end = await watermark(change);
  const before = (await stampAhead(change, after)) ?? end;
  const rows = await changedRows.read(change, { ...soughtBy(feed), before }, { after: [after], limit: BATCH });
  const last = rows[BATCH - 1];
  const next = last ? last.updated_at + 1 : before;
  // Each value takes its turn by the rows that the feed may show, so that the order of entries tells of no other.
  const due = (await findingsOf(change, feed, rows, now)).filter(({ changedAt }) => changedAt < next);
  return { findings: inOrderOf(({ changedAt }) => changedAt, due), next, more: next < end };
}
