import { randomUUID } from 'node:crypto';
import { KINDS } from '../../analysis/indicators/kinds.ts';
import { type Observable, VERDICTS } from '../../analysis/indicators/types.ts';
import type { JudgedIndicator } from '../../analysis/stated.ts';
import { TLPS } from '../../formats/tlp.ts';
import { chunks, groupBy, higher, lower, unique } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import { DAY, type Micros } from '../../platform/time.ts';
import type { Ioc, Report, Sighting } from '../../schema/intelligence.ts';
import { iocsByKey } from './lookup.ts';
import { lookupKey } from './lookup-keys.ts';

const BATCH = 500;

type Evidence = Omit<Sighting, 'report_id' | 'place' | 'evidence'>;

/** Null, for a value that never ages, outlasts any time. */
const later = (a: Micros | null, b: Micros | null) => (a === null || b === null ? null : Math.max(a, b));

/** The one rule by which an IOC follows from its sightings, taken one at a time. */
function withSighting(ioc: Ioc, { verdict, confidence, tlp, seen_at, valid_until, whitelist_reason }: Evidence): Ioc {
  const { lifetimeDays } = KINDS[ioc.kind];
  const until = valid_until ?? (lifetimeDays === null ? null : seen_at + lifetimeDays * DAY);
  const alone = {
    verdict,
    confidence,
    tlp,
    first_seen: seen_at,
    last_seen: seen_at,
    valid_until: until,
    whitelist_reason,
  };
  if (ioc.report_count === 0) return { ...ioc, ...alone, report_count: 1, retracted: false };
  return {
    ...ioc,
    verdict: lower(VERDICTS, ioc.verdict, verdict),
    confidence: Math.max(ioc.confidence ?? 0, confidence),
    tlp: higher(TLPS, ioc.tlp, tlp),
    first_seen: Math.min(ioc.first_seen, seen_at),
    last_seen: Math.max(ioc.last_seen, seen_at),
    valid_until: later(ioc.valid_until, until),
    whitelist_reason: ioc.whitelist_reason ?? whitelist_reason,
    report_count: ioc.report_count + 1,
  };
}

/** All that is left when no report supports it: what a client needs in order to take the value out again. */
const unsupported = (
  ioc: Pick<Ioc, 'id' | 'kind' | 'value' | 'tlp' | 'verdict' | 'created_at' | 'generation'>,
): Ioc => ({
  id: ioc.id,
  kind: ioc.kind,
  value: ioc.value,
  tlp: ioc.tlp,
  verdict: ioc.verdict,
  confidence: null,
  whitelist_reason: null,
  retracted: true,
  first_seen: ioc.created_at,
  last_seen: ioc.created_at,
  valid_until: null,
  report_count: 0,
  created_at: ioc.created_at,
  updated_at: ioc.created_at,
  generation: ioc.generation,
  lookup_key: lookupKey(ioc),
});

export const identityOf = ({ kind, value }: Observable) => `${kind} ${value}`;

/** The owner's own IOCs of these values, by identity. */
export async function findOwnIocs(change: Change, values: Observable[]): Promise<Map<string, Ioc>> {
  const rows = await change.all(iocsByKey, { keys: unique(values.map(lookupKey)) });
  return new Map(rows.filter(({ owner }) => owner === change.owner).map((ioc) => [identityOf(ioc), ioc]));
}

/** STIX wants the end strictly after the start, whatever a publisher says. */
export const expiryOf = (validUntil: Micros | undefined, seenAt: Micros) =>
  validUntil === undefined ? null : Math.max(validUntil, seenAt + 1);

/** A report, or a list, which has sightings in the same way and no row of its own. */
export type Witness = Pick<Report, 'id' | 'tlp' | 'published_at'>;

export async function recordSightings(change: Change, witness: Witness, indicators: JudgedIndicator[]): Promise<void> {
  for (const batch of chunks(indicators, BATCH)) {
    const known = await findOwnIocs(change, batch);
    const iocs: Ioc[] = [];
    const sightings: Sighting[] = [];
    for (const indicator of batch) {
      const { verdict, confidence, evidence, seenAt = witness.published_at, validUntil, whitelistReason } = indicator;
      const { tlp } = witness;
      const stamp = change.stamp();
      const own = known.get(identityOf(indicator));
      const ioc = own ?? unsupported({ ...indicator, id: randomUUID(), tlp, created_at: stamp, generation: 0 });
      const sighting: Sighting = {
        report_id: witness.id,
        place: stamp,
        ioc_id: ioc.id,
        verdict,
        confidence,
        tlp,
        seen_at: seenAt,
        valid_until: expiryOf(validUntil, seenAt),
        whitelist_reason: whitelistReason ?? null,
        evidence,
      };
      sightings.push(sighting);
      iocs.push({
        ...withSighting(ioc, sighting),
        updated_at: stamp,
        generation: ioc.generation + Number(own?.retracted ?? 0),
      });
    }
    await change.put('iocs', iocs);
    await change.insert('sightings', sightings);
  }
}

const ownIocs = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('iocs').selectAll().where('owner', '=', VIEWER).where('id', 'in', $.ids);

export const sightingsOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db
    .selectFrom('sightings')
    .select([
      'report_id',
      'place',
      'ioc_id',
      'verdict',
      'confidence',
      'tlp',
      'seen_at',
      'valid_until',
      'whitelist_reason',
    ])
    .where('ioc_id', 'in', $.ids);

/** Derives IOCs anew from the sightings that are left, which retracts those that have none. */
async function deriveAnew(change: Change, withdrawn: { ioc_id: string }[]): Promise<void> {
  for (const ids of chunks(unique(withdrawn.map(({ ioc_id }) => ioc_id)), BATCH)) {
    const left = groupBy(await change.all(sightingsOf, { ids }), ({ ioc_id }) => ioc_id);
    const iocs = await change.all(ownIocs, { ids });
    await change.put(
      'iocs',
      iocs.map((ioc) => ({
        ...(left.get(ioc.id) ?? []).reduce(withSighting, unsupported(ioc)),
        updated_at: change.stamp(),
      })),
    );
  }
}

const deleteEarlier = (db: Builder, $: Slots<{ reportId: string; before: Micros }>) =>
  db.deleteFrom('sightings').where('report_id', '=', $.reportId).where('place', '<', $.before).returning('ioc_id');

/** Withdraws the sightings that a report had before a stamp; by default all. */
export async function withdrawSightings(change: Change, reportId: string, before = change.stamp()): Promise<void> {
  await deriveAnew(change, await change.all(deleteEarlier, { reportId, before }));
}

const deleteAt = (db: Builder, $: Slots<{ reportId: string; places: number[] }>) =>
  db.deleteFrom('sightings').where('report_id', '=', $.reportId).where('place', 'in', $.places);

export async function withdrawEach(
  change: Change,
  sightings: Pick<Sighting, 'report_id' | 'place' | 'ioc_id'>[],
): Promise<void> {
  for (const [reportId, own] of groupBy(sightings, ({ report_id }) => report_id)) {
    await change.run(deleteAt, { reportId, places: own.map(({ place }) => place) });
  }
  await deriveAnew(change, sightings);
}
