import { found } from '../../platform/errors.ts';
import type { View } from '../../platform/store/handles.ts';
import { type Listing, listing, type RowOf } from '../../platform/store/listing.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import type { Findings } from '../../schema/intelligence.ts';
import type { Stance } from '../../schema/vocabulary.ts';
import { stancesOf, WITNESS_COLUMNS } from './witnesses.ts';

const liveThreatEvent = (db: Builder, $: Slots<{ id: string }>) =>
  db.selectFrom('threat_events').selectAll().where('id', '=', $.id).where('retracted', '=', false);

export const findThreatEvent = (view: View, id: string) => view.first(liveThreatEvent, { id });

export const requireThreatEvent = async (view: View, id: string) => found(await findThreatEvent(view, id));

export const sourcesOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('reports').selectAll().where('threat_event_id', 'in', $.ids).$narrowType<{ findings: Findings }>();

export const ownSourcesOf = (db: Builder, $: Slots<{ ids: string[] }>) => sourcesOf(db, $).where('owner', '=', VIEWER);

/** The re-matches that are owed for these shared reports. */
export const pendingFor = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('pending_rematches').selectAll().where('report_id', 'in', $.ids);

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
