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
): ReportProfile {
  // A round-up tells many stories, so no one victim is its subject.
  const roundUp = isRoundUp(reading);
  const victims = roundUp ? [] : findVictims(reading, report.source ?? null);
  const eventType = roundUp ? 'round-up' : classifyEvent(reading, found, victims);
  const targeting = findTargeting(reading, eventType, victims);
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
