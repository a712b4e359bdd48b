import { indexLexicon } from '../text/phrases.ts';
import data from './data/criticality.json' with { type: 'json' };
import type { Reading } from './reading.ts';
import type { Targeting } from './targeting.ts';
import {
  CLASS_OF_EVENT_TYPE,
  CRITICALITIES,
  type Criticality,
  type EventType,
  type Findings,
  isIncidentClass,
} from './types.ts';
import { weighCues } from './weigh-cues.ts';

const BASE_POINTS: Record<EventType, number> = data.basePoints;
const THRESHOLDS: Record<Criticality, number> = data.thresholds;
const SIGNALS = indexLexicon(data.signals);
const CVSS_SCORE = /CVSS(?: ?v?[234](?:\.[01])?(?= ))?\D{1,25}(\d\d?\.\d)/;
const CRITICAL_CVSS = 9;

/** The event type's own points, plus those of each aggravating fact that the report states. */
export function rateCriticality(
  reading: Reading,
  found: Findings,
  eventType: EventType,
  targeting: Targeting,
): Criticality {
  const eventClass = CLASS_OF_EVENT_TYPE[eventType];
  if (eventClass === 'other' || eventType === 'takedown') return 'low';
  const signals = weighCues(SIGNALS, reading);
  const isFlaw = eventClass === 'vulnerability';
  const facts: Record<keyof typeof data.factPoints, boolean> = {
    severeFlaw: isFlaw && (signals.has('severeFlaw') || hasCriticalScore(reading)),
    takeover: isFlaw && signals.has('takeover'),
    urgency: signals.has('urgency'),
    largeScale: signals.has('largeScale'),
    disruption: isIncidentClass(eventClass) && signals.has('disruption'),
    sensitiveData: isIncidentClass(eventClass) && signals.has('sensitiveData'),
    essentialSector: targeting.sectors.some((sector) => data.essentialSectors.includes(sector)),
    stateActor: signals.has('stateActor'),
    indicators: found.indicators > 0,
  };
  const points = (Object.keys(facts) as (keyof typeof facts)[])
    .filter((fact) => facts[fact])
    .reduce((sum, fact) => sum + data.factPoints[fact], BASE_POINTS[eventType]);
  return CRITICALITIES.findLast((level) => points >= THRESHOLDS[level]) ?? 'low';
}

function hasCriticalScore({ title, lead }: Reading): boolean {
  return [title, ...lead].some(({ text }) => Number(CVSS_SCORE.exec(text)?.[1]) >= CRITICAL_CVSS);
}
