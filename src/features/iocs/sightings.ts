import { nameKey } from '../../analysis/entities/name-key.ts';
import { identityOf, type Observable } from '../../analysis/indicators/types.ts';
import type { JudgedIndicator } from '../../analysis/stated.ts';
import { chunks, groupBy, unique } from '../../platform/collections.ts';
import { found } from '../../platform/errors.ts';
import { orderedId } from '../../platform/ids.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Micros } from '../../platform/time.ts';
import type { Report } from '../../schema/intelligence.ts';
import type { Ioc, Sighting, Voice } from '../../schema/iocs.ts';
import { publisherOf } from '../threat-events/witnesses.ts';
import { derive, unsupported, withSighting } from './derive.ts';
import { hostSpanOf } from './hosts.ts';
import { lookupKey } from './lookup-keys.ts';
import { deriveAnew, ownIocs, ownIocsById, readSightings, saveIocs } from './save.ts';

const BATCH = 500;

/** Reading all the sightings of a much reported value for each new one would take quadratic time. */
const isCrowded = ({ report_count }: Ioc) => report_count >= 20;

const ownIocsByKey = (db: Builder, $: Slots<{ keys: string[] }>) => ownIocs(db).where('lookup_key', 'in', $.keys);

/** The owner's own IOCs of these values, by identity. */
export async function findOwnIocs(change: Change, values: Observable[]): Promise<Map<string, Ioc>> {
  const rows = await change.all(ownIocsByKey, { keys: unique(values.map(lookupKey)) });
  return new Map(rows.map((ioc) => [identityOf(ioc), ioc]));
}

/** STIX wants the end strictly after the start, whatever a publisher says. */
export const expiryOf = (validUntil: Micros | undefined, seenAt: Micros) =>
  validUntil === undefined ? null : Math.max(validUntil, seenAt + 1);

/** A report, or a list, which has sightings in the same way and no row of its own. */
export type Witness = Pick<
  Report,
  'id' | 'tlp' | 'source' | 'url' | 'reliability' | 'testimony' | 'published_at' | 'created_at'
>;

/** `arrivedAt` is for a value that came before its witness did, and is only being judged anew. */
export type Sighted = JudgedIndicator & { arrivedAt?: Micros };

const voiceOf = (witness: Witness): Voice => ({
  names: unique([publisherOf(witness), witness.source].map(nameKey)),
  sketch: witness.testimony?.sketch ?? [],
});

const unsighted = (value: JudgedIndicator, { tlp }: Witness, stamp: Micros): Ioc => ({
  id: orderedId(stamp),
  kind: value.kind,
  value: value.value,
  tlp,
  verdict: value.verdict,
  ...unsupported(stamp),
  created_at: stamp,
  updated_at: stamp,
  generation: 0,
  warning: null,
  overlay: false,
  traits: 0,
  past_traits: 0,
  lookup_key: lookupKey(value),
  host_key: hostSpanOf(value)?.first ?? '',
});

export interface Testified {
  witness: Witness;
  indicators: Sighted[];
}

type Heard = { indicator: Sighted; witness: Witness; voice: Voice };

function sightingOf({ indicator, witness, voice }: Heard, ioc: Ioc, place: Micros): Sighting {
  const { verdict, confidence, evidence, seenAt = witness.published_at, arrivedAt = witness.created_at } = indicator;
  const seen_at = Math.min(seenAt, arrivedAt);
  return {
    report_id: witness.id,
    place,
    ioc_id: ioc.id,
    verdict,
    confidence,
    tlp: witness.tlp,
    reliability: witness.reliability,
    voice,
    dated_at: seenAt,
    seen_at,
    first_seen_at: indicator.firstSeenAt ?? null,
    valid_until: expiryOf(indicator.validUntil, seen_at),
    revision: indicator.revision ?? null,
    relayed: indicator.relayed ?? false,
    evidence,
  };
}

async function recordBatch(change: Change, batch: Heard[]): Promise<void> {
  const known = await findOwnIocs(
    change,
    batch.map(({ indicator }) => indicator),
  );
  const news = new Map<string, { ioc: Ioc; sightings: Sighting[]; warning: string | null }>();
  for (const heard of batch) {
    const { indicator, witness } = heard;
    const place = change.stamp();
    const entry = news.getOrInsertComputed(identityOf(indicator), () => {
      const own = known.get(identityOf(indicator));
      const ioc = own
        ? { ...own, generation: own.generation + Number(own.retracted) }
        : unsighted(indicator, witness, place);
      return { ioc, sightings: [], warning: null };
    });
    entry.sightings.push(sightingOf(heard, entry.ioc, place));
    entry.warning = indicator.whitelistReason ?? null;
  }
  const iocs = [...news.values()].map(({ ioc }) => ioc);
  const earlier = await readSightings(
    change,
    iocs.filter((ioc) => !ioc.retracted && !isCrowded(ioc)),
  );
  const now = change.stamp();
  await saveIocs(change, iocs, (before) => {
    const { sightings, warning } = found(news.get(identityOf(before)));
    const ioc = { ...before, warning };
    if (isCrowded(ioc)) return sightings.reduce((counted, sighting) => withSighting(counted, sighting, now), ioc);
    return derive(ioc, [...(earlier.get(ioc.id) ?? []), ...sightings], now);
  });
  await change.insert(
    'sightings',
    [...news.values()].flatMap(({ sightings }) => sightings),
  );
}

export async function recordSightings(change: Change, testified: Testified[]): Promise<void> {
  const heard = testified.flatMap(({ witness, indicators }) => {
    const voice = indicators.length > 0 && voiceOf(witness);
    return voice ? indicators.map((indicator) => ({ indicator, witness, voice })) : [];
  });
  for (const batch of chunks(heard, BATCH)) await recordBatch(change, batch);
}

async function deriveWithout(change: Change, withdrawn: { ioc_id: string }[]): Promise<void> {
  for (const ids of chunks(unique(withdrawn.map(({ ioc_id }) => ioc_id)), BATCH)) {
    await deriveAnew(change, await change.all(ownIocsById, { ids }));
  }
}

const deleteEarlier = (db: Builder, $: Slots<{ reportId: string; before: Micros }>) =>
  db.deleteFrom('sightings').where('report_id', '=', $.reportId).where('place', '<', $.before).returning('ioc_id');

/** Withdraws the sightings that a report had before a stamp; by default all. */
export async function withdrawSightings(change: Change, reportId: string, before = change.stamp()): Promise<void> {
  await deriveWithout(change, await change.all(deleteEarlier, { reportId, before }));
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
  await deriveWithout(change, sightings);
}
