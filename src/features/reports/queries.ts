import { found } from '../../platform/errors.ts';
import type { Call } from '../../platform/http/endpoint.ts';
import { listing } from '../../platform/store/listing.ts';
import { type Builder, given, type Slots } from '../../platform/store/query.ts';
import type { Micros } from '../../platform/time.ts';
import type { Status } from '../../schema/vocabulary.ts';
import { swapInstanceId } from './instance-ids.ts';

export const LISTED_COLUMNS = [
  'id',
  'title',
  'source',
  'module',
  'icon_url',
  'url',
  'reliability',
  'report_type',
  'report_subtype',
  'tlp',
  'criticality',
  'sectors',
  'regions',
  'status',
  'threat_event_id',
  'retracted',
  'published_at',
  'updated_at',
] as const;

interface ReportSelection {
  threatEventId: string | undefined;
  status: Status | undefined;
  since: Micros | undefined;
  updatedSince: Micros | undefined;
  watermark?: Micros;
}

const selected = (db: Builder, $: Slots<ReportSelection>) =>
  db
    .selectFrom('reports')
    .select(LISTED_COLUMNS)
    .where((eb) => {
      const filters = eb.and(
        given([
          $.threatEventId && eb('threat_event_id', '=', $.threatEventId),
          $.status && eb('status', '=', $.status),
          $.since && eb('published_at', '>=', $.since),
        ]),
      );
      if (!$.updatedSince || !$.watermark) return eb.and([filters, eb('retracted', '=', false)]);
      // A deleted report keeps nothing to filter by, and must still reach a client that once received it.
      return eb.and([
        eb('updated_at', '>=', $.updatedSince),
        eb('updated_at', '<', $.watermark),
        eb.or([filters, eb('retracted', '=', true)]),
      ]);
    });

export const newestReports = listing(selected, { table: 'reports', by: ['published_at', 'id'], direction: 'desc' });

export const changedReports = listing(selected, { table: 'reports', by: ['updated_at'], direction: 'asc' });

type EitherId = { id: string; swapped: string };

const liveReport = (db: Builder, $: Slots<EitherId>) =>
  db.selectFrom('reports').selectAll('reports').where('id', 'in', [$.id, $.swapped]).where('retracted', '=', false);

const liveReportWithText = (db: Builder, $: Slots<EitherId>) =>
  liveReport(db, $)
    .innerJoin('report_texts', (join) =>
      join.onRef('report_texts.owner', '=', 'reports.owner').onRef('report_id', '=', 'reports.id'),
    )
    .select('text');

type ReportCall = Pick<Call<unknown, unknown, '/:id/'>, 'view' | 'caller' | 'params'>;

const eitherId = ({ caller, params }: ReportCall) => ({ id: params.id, swapped: swapInstanceId(caller, params.id) });

/** The report that the path names, by the account's id for it or by its own. */
export const requireReport = async (call: ReportCall) => found(await call.view.first(liveReport, eitherId(call)));

export const requireReportWithText = async (call: ReportCall) =>
  found(await call.view.first(liveReportWithText, eitherId(call)));

export const textsOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('report_texts').select(['report_id', 'hints', 'text']).where('report_id', 'in', $.ids);
