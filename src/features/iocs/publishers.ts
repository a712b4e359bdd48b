import { identityOf, type Observable } from '../../analysis/indicators/types.ts';
import type { JudgedIndicator } from '../../analysis/stated.ts';
import { chunks, groupBy, unique } from '../../platform/collections.ts';
import { derivedId } from '../../platform/ids.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Report } from '../../schema/intelligence.ts';
import { refreshThreatEvents } from '../threat-events/refresh.ts';
import type { Evidence } from './derive.ts';
import { sightingsOf } from './save.ts';
import { expiryOf, findOwnIocs, recordSightings, type Sighted, type Witness, withdrawEach } from './sightings.ts';

/** One publisher, as it comes through one module. */
export type Publisher = Pick<Report, 'source' | 'module'>;

/** Stands in for a report's id in the sightings of the publisher's lists. */
const listIdOf = ({ source, module }: Publisher) => derivedId('list', module, source);

async function sightingsOfValues(change: Change, values: Observable[]) {
  const iocs = await findOwnIocs(change, values);
  const ids = values.flatMap((value) => iocs.get(identityOf(value))?.id ?? []);
  return { iocs, sightings: ids.length > 0 ? await change.all(sightingsOf, { ids }) : [] };
}

type List = Pick<Witness, 'tlp' | 'reliability' | 'created_at'>;

/** What takes the place of a list's earlier sighting of the value. Nothing for a repeat, or for older news. */
function updateOf(earlier: Evidence, indicator: JudgedIndicator, list: List): Sighted | undefined {
  const { seenAt = earlier.dated_at, firstSeenAt = null, verdict, confidence, validUntil, revision } = indicator;
  // Between versions of one record, the later stands, whichever way it moves the date.
  const lead = revision && revision.id === earlier.revision?.id ? revision.modified - earlier.revision.modified : 0;
  if (lead < 0) return undefined;
  if (seenAt !== earlier.dated_at) {
    // A date in the future counted as its arrival, so it neither renews the value nor holds back a true date.
    return seenAt > earlier.seen_at || lead > 0 || indicator.relayed ? indicator : undefined;
  }
  const isJudgedAnew =
    verdict !== earlier.verdict ||
    confidence !== earlier.confidence ||
    firstSeenAt !== earlier.first_seen_at ||
    list.tlp !== earlier.tlp ||
    list.reliability !== earlier.reliability ||
    expiryOf(validUntil, earlier.seen_at) !== earlier.valid_until;
  return isJudgedAnew ? { ...indicator, seenAt, arrivedAt: earlier.seen_at } : undefined;
}

/**
 * Records distinct values of a list. One that the list has given before counts again only if the publisher has seen
 * it since, or now judges, dates or marks it otherwise.
 */
export async function recordListed(change: Change, publisher: Publisher, list: List, indicators: JudgedIndicator[]) {
  const id = listIdOf(publisher);
  const { iocs, sightings } = await sightingsOfValues(change, indicators);
  const given = new Map(
    sightings.filter(({ report_id }) => report_id === id).map((sighting) => [sighting.ioc_id, sighting]),
  );
  const news = indicators.flatMap((indicator): { indicator: Sighted; earlier?: Evidence }[] => {
    const earlier = given.get(iocs.get(identityOf(indicator))?.id ?? '');
    if (!earlier) return [{ indicator }];
    const update = updateOf(earlier, indicator, list);
    return update ? [{ indicator: update, earlier }] : [];
  });
  const replaced = news.flatMap(({ earlier }) => earlier ?? []);
  const witness = { ...list, id, source: publisher.source, url: null, testimony: null, published_at: list.created_at };
  await recordSightings(change, [{ witness, indicators: news.map(({ indicator }) => indicator) }]);
  await withdrawEach(change, replaced);
  return { added: news.length - replaced.length, updated: replaced.length };
}

const reportsBy = (db: Builder, $: Slots<Publisher & { ids: string[] }>) =>
  db
    .selectFrom('reports')
    .selectAll()
    .where('id', 'in', $.ids)
    .where('source', '=', $.source)
    .where('module', '=', $.module);

/** Withdraws a publisher's support for values, wherever it gave them. Returns how many had any. */
export async function retractValues(
  change: Change,
  { source, module }: Publisher,
  values: Observable[],
): Promise<number> {
  let retracted = 0;
  for (const batch of chunks(values, 500)) {
    const { sightings } = await sightingsOfValues(change, batch);
    const byReport = groupBy(sightings, ({ report_id }) => report_id);
    const reports = await change.all(reportsBy, { source, module, ids: [...byReport.keys()] });
    const own = [listIdOf({ source, module }), ...reports.map(({ id }) => id)].flatMap((id) => byReport.get(id) ?? []);
    await withdrawEach(change, own);
    await change.put(
      'reports',
      reports.map((report) => ({
        ...report,
        ioc_count: report.ioc_count - (byReport.get(report.id)?.length ?? 0),
        updated_at: change.stamp(),
      })),
    );
    await refreshThreatEvents(change, unique(reports.flatMap(({ threat_event_id }) => threat_event_id ?? [])));
    retracted += unique(own.map(({ ioc_id }) => ioc_id)).length;
  }
  return retracted;
}
