import { randomUUID } from 'node:crypto';
import { KINDS } from '../../analysis/indicators/kinds.ts';
import { type Indicator, type Observable, VERDICTS } from '../../analysis/indicators/types.ts';
import { TLPS } from '../../formats/tlp.ts';
import { chunks, groupBy, higher, lower, unique } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import { DAY } from '../../platform/time.ts';
import type { Ioc, Report, Sighting } from '../../schema/intelligence.ts';
import { iocsByKey } from './lookup.ts';
import { lookupKey } from './lookup-keys.ts';

const BATCH = 500;

type Evidence = Pick<Sighting, 'verdict' | 'confidence' | 'tlp' | 'seen_at'>;

/** The one rule by which an IOC follows from its sightings, taken one at a time. */
function withSighting(ioc: Ioc, { verdict, confidence, tlp, seen_at }: Evidence): Ioc {
  const isFirst = ioc.report_count === 0;
  const lastSeen = isFirst ? seen_at : Math.max(ioc.last_seen, seen_at);
  const { lifetimeDays } = KINDS[ioc.kind];
  return {
    ...ioc,
    verdict: isFirst ? verdict : lower(VERDICTS, ioc.verdict, verdict),
    confidence: isFirst ? confidence : Math.max(ioc.confidence ?? 0, confidence),
    tlp: isFirst ? tlp : higher(TLPS, ioc.tlp, tlp),
    first_seen: isFirst ? seen_at : Math.min(ioc.first_seen, seen_at),
    last_seen: lastSeen,
    valid_until: lifetimeDays === null ? null : lastSeen + lifetimeDays * DAY,
    report_count: ioc.report_count + 1,
    retracted: false,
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

const identityOf = ({ kind, value }: Observable) => `${kind} ${value}`;

/** Stores a report's indicators. */
export async function recordSightings(change: Change, report: Report, indicators: Indicator[]): Promise<void> {
  let place = 0;
  for (const batch of chunks(indicators, BATCH)) {
    const known = groupBy(await change.all(iocsByKey, { keys: unique(batch.map(lookupKey)) }), identityOf);
    const iocs: Ioc[] = [];
    const sightings: Sighting[] = [];
    for (const indicator of batch) {
      const { verdict, confidence, evidence } = indicator;
      const twins = known.get(identityOf(indicator)) ?? [];
      const stamp = change.stamp();
      const own = twins.find(({ owner }) => owner === change.owner);
      const ioc =
        own ?? unsupported({ ...indicator, id: randomUUID(), tlp: report.tlp, created_at: stamp, generation: 0 });
      const sighting = {
        report_id: report.id,
        place: place++,
        ioc_id: ioc.id,
        verdict,
        confidence,
        tlp: report.tlp,
        seen_at: report.published_at,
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

const deleteSightings = (db: Builder, $: Slots<{ reportId: string }>) =>
  db.deleteFrom('sightings').where('report_id', '=', $.reportId).returning('ioc_id');

const ownIocs = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('iocs').selectAll().where('owner', '=', VIEWER).where('id', 'in', $.ids);

const sightingsOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('sightings').select(['ioc_id', 'verdict', 'confidence', 'tlp', 'seen_at']).where('ioc_id', 'in', $.ids);

/** Derives each of the report's IOCs anew without it, which retracts those that only it supported. */
export async function withdrawSightings(change: Change, reportId: string): Promise<void> {
  const withdrawn = await change.all(deleteSightings, { reportId });
  for (const ids of chunks(
    withdrawn.map(({ ioc_id }) => ioc_id),
    BATCH,
  )) {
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
