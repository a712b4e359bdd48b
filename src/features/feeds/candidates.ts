import { identityOf, type Observable, VERDICTS } from '../../analysis/indicators/types.ts';
import { TLPS } from '../../formats/tlp.ts';
import { groupBy, higher, isNonEmpty, lower, type NonEmpty, unique } from '../../platform/collections.ts';
import type { View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { DAY, type Micros } from '../../platform/time.ts';
import type { Feed, FeedCandidate } from '../../schema/feeds.ts';
import type { Ioc } from '../../schema/iocs.ts';
import { type Audience, isActionable, seenBy } from '../iocs/audience.ts';
import { iocsByKey } from '../iocs/lookup.ts';
import { lookupKey } from '../iocs/lookup-keys.ts';
import { lineOf } from './lines.ts';

/** A value, and what the feed should now say of it, if anything. */
export interface Finding extends Observable {
  candidate: FeedCandidate | undefined;
  /** The latest change among the rows that the feed shows as they are stored. */
  changedAt: Micros;
}

/** All that a feed needs of an IOC. */
export const FACTS = [
  'kind',
  'value',
  'tlp',
  'verdict',
  'confidence',
  'whitelist_reason',
  'retracted',
  'expired',
  'first_seen',
  'last_seen',
  'valid_until',
  'updated_at',
] as const;

export type Facts = Pick<Ioc, (typeof FACTS)[number]>;

/** A stored row ages by a stamped change. Only one derived for an audience has `review_at`, and ages in the feed. */
type Shown = Facts & { review_at?: Micros | null };

/** The private reports that a feed draws on, unless it takes them all. */
function audienceOf(feed: Feed): Audience | undefined {
  const takesRed = feed.max_tlp === 'TLP:RED';
  if (takesRed && feed.organization_id === null) return undefined;
  const organizationId = takesRed && !feed.organization_deleted ? feed.organization_id : null;
  return { organizationId, reportIds: feed.include_report_ids };
}

export function drawsOnPrivate(feed: Feed): boolean {
  const audience = audienceOf(feed);
  return !audience || audience.organizationId !== null || audience.reportIds.length > 0;
}

/** Other reports change such a row too, so its stamp must have no bearing on the feed. */
export const isForAudience = (feed: Feed, { tlp }: Pick<Ioc, 'tlp'>) =>
  tlp === 'TLP:RED' && audienceOf(feed) !== undefined;

const showsAsStored = (feed: Feed, ioc: Facts) =>
  !ioc.retracted && TLPS.indexOf(ioc.tlp) <= TLPS.indexOf(feed.max_tlp) && !isForAudience(feed, ioc);

async function rowsShown(view: View, feed: Feed, rows: Ioc[], now: Micros): Promise<Shown[]> {
  const audience = audienceOf(feed);
  const shown = rows.filter((ioc) => showsAsStored(feed, ioc)).map((ioc) => ({ ...ioc, review_at: null }));
  if (!audience || !drawsOnPrivate(feed)) return shown;
  const own = rows.filter((ioc) => isForAudience(feed, ioc));
  return [...shown, ...(await seenBy(view, audience, own, now)).filter(({ retracted }) => !retracted)];
}

const meets = (feed: Feed, ioc: Facts, now: Micros) =>
  isActionable(ioc) &&
  feed.verdicts.includes(ioc.verdict) &&
  (ioc.confidence ?? 0) >= feed.min_confidence &&
  (ioc.valid_until ?? Infinity) > now;

const timeOrNull = (time: number) => (time === Infinity ? null : time);

/** First at the start of its last day, so that the many entries of a fill share few pages of that index. */
function reviewFor(end: Micros, now: Micros): Micros {
  const lastDay = Math.floor(end / DAY) * DAY;
  return lastDay > now ? lastDay : end;
}

/** A value known both publicly and privately is one entry, which bears the stricter marking. */
function merged(feed: Feed, rows: NonEmpty<Shown>, now: Micros): FeedCandidate {
  const [{ kind, value }] = rows;
  const ends = rows.map(({ valid_until }) => valid_until ?? Infinity);
  return {
    feed_id: feed.id,
    kind,
    value,
    line: lineOf(rows[0]),
    verdict: rows.map(({ verdict }) => verdict).reduce((a, b) => lower(VERDICTS, a, b)),
    confidence: Math.max(...rows.map(({ confidence }) => confidence ?? 0)),
    tlp: rows.map(({ tlp }) => tlp).reduce((a, b) => higher(TLPS, a, b)),
    first_seen: Math.min(...rows.map(({ first_seen }) => first_seen)),
    last_seen: Math.max(...rows.map(({ last_seen }) => last_seen)),
    valid_until: timeOrNull(Math.max(...ends)),
    review_at: timeOrNull(
      Math.min(reviewFor(Math.min(...ends), now), ...rows.map(({ review_at }) => review_at ?? Infinity)),
    ),
  };
}

function findingFrom(feed: Feed, { kind, value }: Observable, rows: Shown[], now: Micros): Finding {
  const isWhitelisted = rows.some(({ whitelist_reason }) => whitelist_reason !== null);
  const meeting = isWhitelisted ? [] : rows.filter((ioc) => meets(feed, ioc, now));
  const stored = rows.filter((ioc) => !isForAudience(feed, ioc));
  return {
    kind,
    value,
    candidate: isNonEmpty(meeting) ? merged(feed, meeting, now) : undefined,
    changedAt: Math.max(0, ...stored.map(({ updated_at }) => updated_at)),
  };
}

/** Holds to a feed's definition a shared row of one of its kinds, whose value it knows from no private row. */
export const findingOfShared = (feed: Feed, ioc: Facts, now: Micros) =>
  findingFrom(feed, ioc, showsAsStored(feed, ioc) ? [ioc] : [], now);

/** Thousands of ranges can share a key. */
const iocsOfValues = (db: Builder, $: Slots<{ keys: string[]; values: string[] }>) =>
  iocsByKey(db, $).where('value', 'in', $.values);

const takesKind = ({ kinds }: Feed, { kind }: Observable) => kinds.length === 0 || kinds.includes(kind);

/** Holds distinct values to a feed's definition. */
export async function examine(view: View, feed: Feed, values: Observable[], now: Micros): Promise<Finding[]> {
  const wanted = values.filter((value) => takesKind(feed, value));
  const identities = new Set(wanted.map(identityOf));
  const filed = await view.all(iocsOfValues, {
    keys: unique(wanted.map(lookupKey)),
    values: wanted.map(({ value }) => value),
  });
  const live = filed.filter((ioc) => !ioc.retracted && identities.has(identityOf(ioc)));
  const shown = groupBy(await rowsShown(view, feed, live, now), identityOf);

  return values.map((value) => findingFrom(feed, value, shown.get(identityOf(value)) ?? [], now));
}
