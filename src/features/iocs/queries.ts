import { type Expression, type ExpressionBuilder, sql } from 'kysely';
import { refang } from '../../analysis/indicators/refang.ts';
import { IOC_KINDS, type IocKind, VERDICTS } from '../../analysis/indicators/types.ts';
import { readTlp, TLPS } from '../../formats/tlp.ts';
import { unique } from '../../platform/collections.ts';
import { flag, integer, oneOf, text, time, type Values } from '../../platform/http/parameters.ts';
import type { View } from '../../platform/store/handles.ts';
import { listing } from '../../platform/store/listing.ts';
import { type Builder, containing, given, type Slots, unindexed } from '../../platform/store/query.ts';
import type { Tables } from '../../platform/store/schema.ts';
import type { Micros } from '../../platform/time.ts';
import { foldCase } from './grams.ts';
import { SHOWN } from './shapes.ts';
import { traitsOf } from './traits.ts';

export const IOC_FILTERS = {
  kind: oneOf(IOC_KINDS, 'Only this kind.'),
  verdict: oneOf(VERDICTS, 'Only this verdict.'),
  tlp: oneOf(TLPS, 'Only this marking.', readTlp),
  search: text(3, 2000, 'Only values that contain this, in any case, defanged or not.'),
  whitelisted: flag('Only whitelisted values, or only the others.'),
  min_confidence: integer(0, 100, 'Only this confidence or more.'),
};

/** Only the whole list can be synced: a value can leave an occurrence without changing itself. */
export const SINCE = time(
  'Sync: what changed at or after this time, oldest change first, and as retracted what has left the filters.',
);

type IocFilters = Values<typeof IOC_FILTERS> & { since?: Micros | undefined };

/** The reports whose IOCs are wanted: those of an occurrence, or those that name one of some entities. */
export interface Within {
  threatEventId?: string | undefined;
  entityIds?: string[] | undefined;
}

/** The bits that a row's traits must have, and the least that they may be. */
export interface Traits {
  traitBits?: number | undefined;
  leastTraits?: number | undefined;
}

export type IocSelection = IocFilters & Within & Traits & { pattern?: string | undefined; watermark?: Micros };

export function selectionOf(filters: IocFilters, within: Within = {}): IocSelection {
  const { kind, verdict, tlp, whitelisted, min_confidence, since } = filters;
  const search = filters.search && foldCase(refang(filters.search).toWellFormed());
  const traitBits = traitsOf([kind, verdict, tlp, whitelisted]);
  const leastTraits = traitsOf([], min_confidence);
  const traits = traitBits || min_confidence !== undefined ? { traitBits, leastTraits } : {};
  const pattern = search && containing(search);
  return { kind, verdict, tlp, search, pattern, whitelisted, min_confidence, since, ...traits, ...within };
}

export const ofKind = (selection: IocSelection, kind: IocKind | undefined): IocSelection => ({
  ...selection,
  kind,
  traitBits: (selection.traitBits ?? 0) | traitsOf([kind]),
});

/** The reports that name the entities and have IOCs which may have been created since a time. */
export const sightingSince = (db: Builder, $: Slots<{ entityIds: string[]; from?: Micros }>) =>
  db
    .selectFrom('report_entities')
    .select('report_id')
    .where('entity_id', 'in', $.entityIds)
    .where('sighted_by', '>', $.from ?? 0);

const reportsWithin = (db: Builder, $: Slots<Within>) =>
  $.entityIds
    ? sightingSince(db, { entityIds: $.entityIds })
    : db.selectFrom('reports').select('id as report_id').where(sql<boolean>`threat_event_id = ${$.threatEventId}`);

export const readReportsWithin = async (view: View, within: Within) =>
  unique((await view.all(reportsWithin, within)).map(({ report_id }) => report_id));

export const sightedIn = (db: Builder, $: Slots<{ reportIds: string[] }>) =>
  db.selectFrom('sightings').select('ioc_id').where('report_id', 'in', $.reportIds);

/** Subqueries for a value, which no planner turns into a join that starts from the entities. */
const sightingThatNames = (eb: ExpressionBuilder<Tables, 'iocs'>, entityIds: Expression<string>) =>
  eb
    .selectFrom('sightings')
    .select(['sightings.place'])
    .whereRef('sightings.ioc_id', '=', 'iocs.id')
    .where((sighting) =>
      sighting(
        sighting
          .selectFrom('report_entities as named')
          .select('named.report_id')
          .whereRef('named.owner', '=', 'sightings.owner')
          .where('named.entity_id', 'in', entityIds)
          .where('named.published_at', '=', ({ selectFrom }) =>
            selectFrom('reports')
              .select('reports.published_at')
              .whereRef('reports.owner', '=', 'sightings.owner')
              .whereRef('reports.id', '=', 'sightings.report_id'),
          )
          .whereRef('named.report_id', '=', 'sightings.report_id')
          .limit(eb.lit(1)),
        'is not',
        null,
      ),
    )
    .limit(eb.lit(1));

export const hasTraits = (column: string, $: Slots<Traits>) =>
  sql<boolean>`${sql.ref(column)} >= ${$.leastTraits} and (${sql.ref(column)} & ${$.traitBits}) = ${$.traitBits}`;

export const contains = (pattern: Expression<string>) => sql<boolean>`lower(value) like ${pattern} escape '!'`;

/** The filters on what can change in a row. */
const passing = ($: Slots<IocSelection>) =>
  given([
    $.verdict && sql<boolean>`verdict = ${$.verdict}`,
    $.tlp && sql<boolean>`tlp = ${$.tlp}`,
    $.whitelisted && sql<boolean>`(whitelist_reason is not null) = ${$.whitelisted}`,
    $.min_confidence && sql<boolean>`confidence >= ${$.min_confidence}`,
  ]);

/** A sync also lists the rows that have ever passed the filters, as its client may hold them. */
export const selected = (db: Builder, $: Slots<IocSelection>) =>
  db
    .selectFrom('iocs')
    .where((eb) =>
      eb.and(
        given([
          $.kind && eb('kind', '=', $.kind),
          $.pattern && contains($.pattern),
          ...($.since
            ? [$.traitBits && unindexed(hasTraits('past_traits', $))]
            : [...passing($), eb('retracted', '=', false)]),
          $.threatEventId &&
            eb(
              'iocs.id',
              'in',
              db.selectFrom('sightings').select('ioc_id').where('report_id', 'in', reportsWithin(db, $)),
            ),
          $.entityIds && eb(sightingThatNames(eb, $.entityIds), 'is not', null),
        ]),
      ),
    );

export const shownIocs = (db: Builder, $: Slots<IocSelection>) =>
  selected(db, $)
    .select(SHOWN)
    .$if($.since !== undefined && passing($).length > 0, (query) =>
      query.select((eb) => eb.not(eb.and(passing($))).as('left_filters')),
    );

export const iocsOfReport = listing(
  (db: Builder, $: Slots<{ reportId: string }>) =>
    db
      .selectFrom('sightings')
      .innerJoin('iocs', 'iocs.id', 'ioc_id')
      .selectAll('iocs')
      .select(['place', 'evidence'])
      .where('report_id', '=', $.reportId),
  { table: 'sightings', by: ['place'], direction: 'asc' },
);

export const ignoredOfReport = listing(
  (db: Builder, $: Slots<{ reportId: string }>) =>
    db.selectFrom('ignored_values').select(['place', 'kind', 'value', 'reason']).where('report_id', '=', $.reportId),
  { table: 'ignored_values', by: ['place'], direction: 'asc' },
);
