import type { ReportText } from '../report-text.ts';
import { findPhrases, indexLexicon } from '../text/phrases.ts';
import data from './data/report-types.json' with { type: 'json' };
import { publisherKind } from './publishers.ts';
import type { Reading } from './reading.ts';
import { CLASS_OF_EVENT_TYPE, type EventType, type Findings, type ReportProfile, type ReportType } from './types.ts';
import { weighCues } from './weigh-cues.ts';

const VOICES = indexLexicon(data.voices);
const TITLE_SUBTYPES = indexLexicon(data.titleSubtypes);
const ADVISORY_ADDRESS = /advisor(?:y|ies)|psirt|security-?bulletin|\/alerts?\//i;
/** Journalists quote an indicator or two; a list of them is original research. */
const RESEARCH_INDICATORS = 3;

export function classifyReport(
  report: ReportText,
  reading: Reading,
  found: Findings,
  eventType: EventType,
): Pick<ReportProfile, 'reportType' | 'reportSubtype'> {
  const reportType = typeOf(report, reading, found, eventType);
  return { reportType, reportSubtype: subtypeOf(reportType, reading, eventType) };
}

function typeOf(
  { source = null, url = null }: ReportText,
  reading: Reading,
  found: Findings,
  eventType: EventType,
): ReportType {
  const publisher = publisherKind(source, url);
  if (publisher === 'government') return 'advisory';
  if (publisher === 'news') return 'news';
  const voices = weighCues(VOICES, reading);
  const [advisory = 0, research = 0, press = 0] = (['advisory', 'research', 'press'] as const).map((voice) =>
    voices.get(voice),
  );
  // Vendors issue advisories about flaws; elsewhere they only cite those of others.
  const mayAdvise = publisher !== 'vendor' || CLASS_OF_EVENT_TYPE[eventType] === 'vulnerability';
  if (ADVISORY_ADDRESS.test(url ?? '') || (mayAdvise && advisory > Math.max(research, press))) return 'advisory';
  const isResearch = publisher === 'vendor' || research > press || found.indicators >= RESEARCH_INDICATORS;
  return isResearch ? 'vendor_report' : 'news';
}

function subtypeOf(reportType: ReportType, { title }: Reading, eventType: EventType): string | null {
  if (eventType === 'round-up') return 'round-up';
  const eventClass = CLASS_OF_EVENT_TYPE[eventType];
  if (reportType === 'advisory' && eventClass !== 'other') {
    return eventClass === 'vulnerability' ? 'vulnerability-advisory' : 'threat-advisory';
  }
  const announced = findPhrases(TITLE_SUBTYPES, title.tokens)[0]?.values[0];
  if (announced || reportType !== 'vendor_report' || eventClass === 'other') return announced ?? null;
  if (eventType === 'malware') return 'malware-analysis';
  return eventClass === 'vulnerability' ? 'vulnerability-research' : 'threat-research';
}
