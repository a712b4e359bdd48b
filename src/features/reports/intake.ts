import { randomUUID } from 'node:crypto';
import type { Hint } from '../../analysis/entities/types.ts';
import { publisherReliability } from '../../analysis/profile/publishers.ts';
import type { Tlp } from '../../formats/tlp.ts';
import { uniqueBy } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Report } from '../../schema/intelligence.ts';
import type { ModuleName } from '../../schema/vocabulary.ts';
import { queueReports } from './queue.ts';
import type { Submission } from './submission.ts';

export interface Arrival extends Submission {
  source: string;
  module: ModuleName;
  iconUrl?: string | undefined;
  /** The marking of a shared report; TLP:CLEAR by default. An account's own is always TLP:RED. */
  tlp?: Tlp | undefined;
  hints?: Hint[];
  /** An arrival whose identity the owner has had before, even if it was deleted since, is not stored again. */
  identity?: string;
}

/** A report about which nothing is known yet, or nothing is kept. */
export const BLANK = {
  title: '',
  source: '',
  icon_url: null,
  url: null,
  reliability: 'F',
  report_subtype: null,
  criticality: 'low',
  sectors: [],
  regions: [],
  threat_event_id: null,
  failure_reason: null,
  ioc_count: 0,
  testimony: null,
  detached: false,
  match_reasons: [],
  moves: [],
  findings: null,
} satisfies Partial<Report>;

const knownIdentities = (db: Builder, $: Slots<{ identities: string[] }>) =>
  db.selectFrom('reports').select('identity').where('owner', '=', VIEWER).where('identity', 'in', $.identities);

async function withoutRepeats(change: Change, arrivals: Arrival[]): Promise<Arrival[]> {
  const identities = arrivals.flatMap(({ identity }) => identity ?? []);
  if (identities.length === 0) return arrivals;
  const known = new Set((await change.all(knownIdentities, { identities })).map(({ identity }) => identity));
  return uniqueBy(arrivals, (arrival) => arrival.identity ?? arrival).filter(
    ({ identity }) => !identity || !known.has(identity),
  );
}

/** Stores reports and queues them for enrichment. Returns the ids of those that were new. */
export async function storeReports(change: Change, arrivals: Arrival[]): Promise<string[]> {
  const fresh = (await withoutRepeats(change, arrivals)).map((arrival) => ({ ...arrival, id: randomUUID() }));
  const isShared = change.owner === SHARED;
  await change.insert(
    'reports',
    fresh.map((arrival): Report => {
      const stamp = change.stamp();
      return {
        ...BLANK,
        id: arrival.id,
        title: arrival.title,
        source: arrival.source,
        module: arrival.module,
        icon_url: arrival.iconUrl ?? null,
        url: arrival.url,
        reliability: publisherReliability(arrival.source, arrival.url),
        report_type: isShared ? 'news' : 'customer_document',
        tlp: isShared ? (arrival.tlp ?? 'TLP:CLEAR') : 'TLP:RED',
        status: 'new',
        retracted: false,
        published_at: arrival.publishedAt ?? stamp,
        created_at: stamp,
        updated_at: stamp,
        identity: arrival.identity ?? null,
      };
    }),
  );
  await change.insert(
    'report_texts',
    fresh.map(({ id, hints = [], text }) => ({ report_id: id, hints, text })),
  );
  await queueReports(
    change,
    fresh.map(({ id, text }) => ({ id, length: text.length })),
  );
  return fresh.map(({ id }) => id);
}
