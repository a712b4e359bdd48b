import type { Analysis } from '../analysis/analyse.ts';
import type { Model } from '../analysis/matching/decide.ts';
import type { Stated } from '../analysis/stated.ts';
import { announceIngests } from '../features/alerts/ingest.ts';
import { retractValues } from '../features/iocs/publishers.ts';
import { recordSightings, type Testified } from '../features/iocs/sightings.ts';
import { addLinks, type Linking, resolveEntities } from '../features/library/report-links.ts';
import { forgetFindings } from '../features/reports/erase.ts';
import { asItIsNow, type Claim, dequeue, standing } from '../features/reports/queue.ts';
import { fileWords } from '../features/search/report-words.ts';
import { opening, type Placement, placeReport, type Weighing } from '../features/threat-events/match.ts';
import { refreshThreatEvents } from '../features/threat-events/refresh.ts';
import { queueRematches } from '../features/threat-events/rematch.ts';
import { readWordCounts } from '../features/threat-events/word-counts.ts';
import { unique } from '../platform/collections.ts';
import type { Change } from '../platform/store/handles.ts';
import type { Report } from '../schema/intelligence.ts';

export type Result = Claim & { analysis: Analysis; stated: Stated | null | undefined };

/** What waits to be stored with the rest of its batch. */
interface Unrecorded {
  sightings: Testified[];
  links: Linking[];
}

async function record(change: Change, { sightings, links }: Unrecorded): Promise<void> {
  await recordSightings(change, sightings.splice(0));
  await addLinks(change, links.splice(0));
}

/** Stores a report's indicators, or has those of a new one wait. */
async function sight(change: Change, { report: claimed, analysis, stated }: Result, unrecorded: Unrecorded) {
  const retracted = stated?.indicators?.filter((indicator) => indicator.retracted) ?? [];
  if (retracted.length > 0) {
    await record(change, unrecorded);
    await retractValues(change, claimed, retracted);
  }
  const report = await asItIsNow(change, claimed);
  unrecorded.sightings.push({ witness: { ...report, testimony: analysis.testimony }, indicators: analysis.indicators });
  if (report.findings) {
    const started = change.stamp();
    await record(change, unrecorded);
    // Only now does what an earlier version gave go, so that a value in both is never retracted.
    await forgetFindings(change, report, started);
  }
  return report;
}

/** Stores what else was found in one report, matches it, and marks it complete. */
async function complete(change: Change, report: Report, { analysis, stated }: Result, weighing: Weighing) {
  const { indicators, ignored, profile, signature } = analysis;
  await change.insert(
    'ignored_values',
    ignored.map(({ kind, value, reason }, place) => ({ report_id: report.id, place, kind, value, reason })),
  );
  const analysed = {
    ...report,
    // A customer's document stays one, whatever it reads like.
    report_type: report.report_type === 'news' ? profile.reportType : report.report_type,
    report_subtype: profile.reportSubtype,
    criticality: profile.criticality,
    sectors: profile.sectors,
    regions: profile.regions,
    ioc_count: indicators.length,
    testimony: analysis.testimony,
    findings: {
      description: profile.description,
      event_class: profile.eventClass,
      event_type: profile.eventType,
      source_countries: profile.sourceCountries,
      victims: profile.victims,
      products: analysis.products,
      ...(await resolveEntities(change, analysis)),
    },
  };
  const { threat_event_id, match_reasons } = report;
  const kept: Placement | undefined = threat_event_id === null ? undefined : { threat_event_id, match_reasons };
  const placement =
    kept ?? (stated?.standsAlone ? opening(change) : await placeReport(change, analysed, signature, weighing));
  const { opens: _, ...placed } = placement;
  const completed = { ...analysed, ...placed, status: 'complete' as const, updated_at: change.stamp() };
  await change.put('reports', [completed]);
  await fileWords(change, analysed, placement, analysis.words);
  return completed;
}

/**
 * Everything that follows from the analysis of some reports, in the one transaction that makes them `complete`. Gives
 * back those that it has left for another, so as not to keep calls waiting.
 */
export async function storeResults(change: Change, analysed: Result[], model: Model): Promise<Result[]> {
  const results = await standing(change, analysed);
  const counts = await readWordCounts(
    change,
    results.map(({ report, analysis }) => ({ signature: analysis.signature, publishedAt: report.published_at })),
  );
  const unrecorded: Unrecorded = { sightings: [], links: [] };
  const reports: Awaited<ReturnType<typeof complete>>[] = [];
  for (const result of results) {
    const report = await sight(change, result, unrecorded);
    const completed = await complete(change, report, result, { counts, model });
    unrecorded.links.push(completed);
    reports.push(completed);
    if (change.holdsOthersUp()) break;
  }
  await record(change, unrecorded);
  await counts.save();

  // An account's alerts wait for its re-matches, so those are queued first.
  await queueRematches(change, reports);
  await refreshThreatEvents(change, unique(reports.map(({ threat_event_id }) => threat_event_id)));
  const ids = reports.map(({ id }) => id);
  await dequeue(change, ids);
  await announceIngests(change, ids);
  return results.slice(reports.length);
}
