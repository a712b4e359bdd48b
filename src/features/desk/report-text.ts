import type { Static } from 'typebox';
import type { Span } from '../../analysis/indicators/text.ts';
import { identityOf, type Observable } from '../../analysis/indicators/types.ts';
import { defanged } from '../../formats/defang.ts';
import { unique } from '../../platform/collections.ts';
import type { View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { iocsByKey } from '../iocs/lookup.ts';
import { lookupKey } from '../iocs/lookup-keys.ts';
import type { DetailedReport } from '../reports/queries.ts';
import { cutAt, nameFinder, valuesIn } from './highlights.ts';
import { ENTITY_GROUPS, type Piece } from './reading-shapes.ts';

type Mark = Span & Partial<Static<typeof Piece>>;

const sightedAmong = (db: Builder, $: Slots<{ reportId: string; keys: string[] }>) =>
  iocsByKey(db, $)
    .clearSelect()
    .select(['kind', 'value', 'verdict', 'whitelist_reason'])
    .where('id', 'in', db.selectFrom('sightings').select('ioc_id').where('report_id', '=', $.reportId));

const ignoredAmong = (db: Builder, $: Slots<{ reportId: string; values: string[] }>) =>
  db
    .selectFrom('ignored_values')
    .select(['kind', 'value', 'reason'])
    .where('report_id', '=', $.reportId)
    .where('value', 'in', $.values);

const byValue = <Row extends Observable>(rows: Row[]) => new Map(rows.map((row) => [identityOf(row), row]));

/** The scanner says where values stand, and the store how they were judged. */
async function markValues(view: View, reportId: string, text: string): Promise<Mark[]> {
  const found = valuesIn(text);
  const iocs = byValue(await view.all(sightedAmong, { reportId, keys: unique(found.map(lookupKey)) }));
  const ignored = byValue(await view.all(ignoredAmong, { reportId, values: unique(found.map(({ value }) => value)) }));
  return found.map((candidate) => {
    const { start, end, kind, text } = candidate;
    const ioc = iocs.get(identityOf(candidate));
    return {
      start,
      end,
      text: ioc || kind !== 'filename' ? defanged(text) : text,
      indicator: ioc && { verdict: ioc.verdict, whitelisted: ioc.whitelist_reason !== null },
      ignored: ignored.get(identityOf(candidate))?.reason,
    };
  });
}

function markEntities({ findings }: DetailedReport, text: string): Mark[] {
  const placesOf = nameFinder(text);
  return ENTITY_GROUPS.flatMap((group) =>
    (findings?.[group] ?? []).flatMap(({ id, name, mentions }) =>
      mentions.flatMap(placesOf).map((span) => ({ ...span, entity: { group, id, name } })),
    ),
  );
}

/** Some of a report's text, with the report's indicators, ignored values and entities marked. */
export async function highlighted(view: View, report: DetailedReport, text: string): Promise<Static<typeof Piece>[]> {
  const values = await markValues(view, report.id, text);
  const [indicators, others] = [values.filter((mark) => mark.indicator), values.filter((mark) => !mark.indicator)];
  // Where a name is also shaped like a host, this order decides.
  return cutAt(text, [...indicators, ...markEntities(report, text), ...others]);
}
