import { findPhrases, indexPhrases } from '../text/phrases.ts';
import data from './data/event-types.json' with { type: 'json' };
import type { Reading } from './reading.ts';
import { CLASS_OF_EVENT_TYPE, type EventType, type Findings, isIncidentClass, type Victim } from './types.ts';
import { weighCues } from './weigh-cues.ts';

type ScoredType = Exclude<EventType, 'round-up'>;

const CUE_LISTS: Record<ScoredType, { strong: string[]; weak: string[] }> = data.cues;
const TYPES = Object.keys(CUE_LISTS) as ScoredType[];
const CUES = indexPhrases(
  TYPES.flatMap((type) => [
    [{ type, weight: data.weights.strong }, CUE_LISTS[type].strong] as const,
    [{ type, weight: data.weights.weak }, CUE_LISTS[type].weak] as const,
  ]),
);
const ROUND_UP = indexPhrases([[true, data.roundUpTitles]]);

export function isRoundUp({ title }: Reading): boolean {
  return findPhrases(ROUND_UP, title.tokens).length > 0;
}

/** Scores every type by its cue phrases and by what was found in the report; the earlier type wins a tie. */
export function classifyEvent(reading: Reading, found: Findings, victims: readonly Victim[]): EventType {
  const { weights } = data;
  const scores = new Map<EventType, number>();
  const score = (type: EventType) => scores.get(type) ?? 0;
  const add = (type: EventType, points: number) => scores.set(type, score(type) + points);

  for (const [{ type, weight }, prominence] of weighCues(CUES, reading)) add(type, weight * prominence);
  if (found.cves > 0) add('vulnerability-disclosure', weights.finding);
  if (found.indicators > 0 || found.threatNames.length > 0) add('campaign', weights.finding);
  if (victims.some(({ role }) => role === 'supplier')) add('data-breach', weights.finding);
  if (victims.length > 0) {
    add('intrusion', weights.threshold);
    add('ransomware', score('ransomware-operation'));
  }

  // A named victim makes the report an incident, whatever flaw or malware was the means.
  const candidates = victims.length > 0 ? TYPES.filter(canHaveVictim) : TYPES;
  const best = candidates.reduce((leader, type) => (score(type) > score(leader) ? type : leader));
  if (score(best) < weights.threshold) return 'general';
  const refinements: Partial<Record<EventType, string[]>> = data.refinements;
  return TYPES.find((type) => refinements[best]?.includes(type) && score(type) >= weights.refinement) ?? best;
}

function canHaveVictim(type: EventType): boolean {
  return isIncidentClass(CLASS_OF_EVENT_TYPE[type]) || type === 'takedown';
}
