import type { ReportText } from '../report-text.ts';
import { rateCriticality } from './criticality.ts';
import { describe } from './description.ts';
import { classifyEvent, isRoundUp } from './event-type.ts';
import { readReport } from './reading.ts';
import { classifyReport } from './report-type.ts';
import { findTargeting } from './targeting.ts';
import { CLASS_OF_EVENT_TYPE, type Findings, type ReportProfile } from './types.ts';
import { findVictims } from './victims.ts';

/** Judges what kind of document a report is, what it says occurred, to whom, and how much that matters. */
export function profileReport(
  report: ReportText,
  found: Findings,
  reading = readReport(report, found.threatNames),
  stated: Pick<Partial<ReportProfile>, 'victims' | 'eventType' | 'sectors' | 'regions'> = {},
): ReportProfile {
  // A round-up tells many stories, so no one victim is its subject.
  const roundUp = stated.eventType ? stated.eventType === 'round-up' : isRoundUp(reading);
  const victims = stated.victims ?? (roundUp ? [] : findVictims(reading, report.source ?? null));
  const eventType = stated.eventType ?? (roundUp ? 'round-up' : classifyEvent(reading, found, victims));
  const read = findTargeting(reading, eventType, victims);
  const targeting = { ...read, sectors: stated.sectors ?? read.sectors, regions: stated.regions ?? read.regions };
  return {
    ...classifyReport(report, reading, found, eventType),
    eventClass: CLASS_OF_EVENT_TYPE[eventType],
    eventType,
    criticality: rateCriticality(reading, found, eventType, targeting),
    ...targeting,
    victims,
    description: describe(reading),
  };
}
