import { EVENT_CLASSES, EVENT_TYPES } from '../../analysis/profile/types.ts';
import { found } from '../../platform/errors.ts';
import { integer, oneOf, time, type Values } from '../../platform/http/parameters.ts';
import type { View } from '../../platform/store/handles.ts';
import { type Listing, listing, type RowOf } from '../../platform/store/listing.ts';
import { type Builder, given, type Slots } from '../../platform/store/query.ts';
import type { Micros } from '../../platform/time.ts';
import type { Findings } from '../../schema/intelligence.ts';
import { type Credibility, type Stance, VERIFICATIONS } from '../../schema/vocabulary.ts';
import { stancesOf, WITNESS_COLUMNS } from './witnesses.ts';

export const THREAT_EVENT_FILTERS = {
  verification: oneOf(
    VERIFICATIONS,
    'Only this state. Rejected and merged occurrences are listed only when asked for.',
  ),
  min_credibility: integer(1, 6, 'Only this credibility or better, 1 being the best.'),
  event_class: oneOf(EVENT_CLASSES, 'Only this class.'),
  event_type: oneOf(EVENT_TYPES, 'Only this type.'),
  occurred_after: time('First reported at or after this time.'),
  occurred_before: time('First reported before this time.'),
  last_reported_after: time('Last reported at or after this time.'),
  last_reported_before: time('Last reported before this time.'),
};

export const UPDATED_SINCE = time(
  'Sync: what changed at or after this time, oldest change first, retractions included.',
);

type Selection = Partial<Values<typeof THREAT_EVENT_FILTERS>> & {
  entityIds?: string[];
  updated_since?: Micros | undefined;
  watermark?: Micros;
};

const selected = (db: Builder, $: Slots<Selection>) =>
  db
    .selectFrom('threat_events')
    .selectAll()
    .where((eb) => {
      const filters = eb.and(
        given([
          $.verification && eb('verification', '=', $.verification),
          $.min_credibility && eb(eb.ref('credibility').$castTo<Credibility | number>(), '<=', $.min_credibility),
          $.entityIds &&
            eb('id', 'in', db.selectFrom('facets').select('threat_event_id').where('facet_id', 'in', $.entityIds)),
          $.event_class && eb('event_class', '=', $.event_class),
          $.event_type && eb('event_type', '=', $.event_type),
          $.occurred_after && eb('first_reported_at', '>=', $.occurred_after),
          $.occurred_before && eb('first_reported_at', '<', $.occurred_before),
          $.last_reported_after && eb('last_reported_at', '>=', $.last_reported_after),
          $.last_reported_before && eb('last_reported_at', '<', $.last_reported_before),
        ]),
      );
      if ($.updated_since && $.watermark) {
        // An erased occurrence keeps nothing to filter by, and must still reach a client that once received it.
        return eb.and([
          eb('updated_at', '>=', $.updated_since),
          eb('updated_at', '<', $.watermark),
          eb.or([filters, eb('retracted', '=', true)]),
        ]);
      }
      return eb.and([
        filters,
        $.verification ? eb('retracted', '=', false) : eb('verification', 'not in', ['rejected', 'merged']),
      ]);
    });

export const newestThreatEvents = listing(selected, {
  table: 'threat_events',
  by: ['opened_at', 'id'],
  direction: 'desc',
});

export const changedThreatEvents = listing(selected, {
  table: 'threat_events',
  by: ['updated_at'],
  direction: 'asc',
});

const liveThreatEvent = (db: Builder, $: Slots<{ id: string }>) =>
  db.selectFrom('threat_events').selectAll().where('id', '=', $.id).where('retracted', '=', false);

export const findThreatEvent = (view: View, id: string) => view.first(liveThreatEvent, { id });

export const requireThreatEvent = async (view: View, id: string) => found(await findThreatEvent(view, id));

export const sourcesOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('reports').selectAll().where('threat_event_id', 'in', $.ids).$narrowType<{ findings: Findings }>();

const heardIn = (db: Builder, $: Slots<{ id: string }>) =>
  db.selectFrom('reports').select(WITNESS_COLUMNS).where('threat_event_id', '=', $.id);

const sourcesByDate = listing(
  (db: Builder, $: Slots<{ id: string }>) =>
    db
      .selectFrom('reports')
      .select(['id', 'title', 'url', 'source', 'module', 'published_at', 'reliability', 'match_reasons'])
      .where('threat_event_id', '=', $.id),
  { table: 'reports', by: ['published_at', 'id'], direction: 'desc' },
);

export const newestSources: Listing<{ id: string }, RowOf<typeof sourcesByDate> & { stance: Stance }> = {
  positionOf: sourcesByDate.positionOf,
  async read(view, params, slice) {
    const reports = await sourcesByDate.read(view, params, slice);
    const stances = stancesOf(await view.all(heardIn, params));
    // A report that left the occurrence between the two reads no longer speaks for it.
    return reports.map((report) => ({ ...report, stance: stances.get(report.id) ?? 'mentions' }));
  },
};
