import { uniqueBy } from '../../platform/collections.ts';
import { DAY, type Micros } from '../../platform/time.ts';
import { isIncidentClass } from '../profile/types.ts';
import type { Card } from './card.ts';
import { websiteKeys } from './organisations.ts';

/** A key of the index, with how far apart two reports under it may be published and what sharing it is worth. */
export interface Term {
  term: string;
  reach: Micros;
  worth: number;
}

const WORD_REACH = 21 * DAY;
const FLAW_REACH = 45 * DAY;
/** A gang's post and the victim's own notice can be months apart. */
export const LONGEST_REACH = 120 * DAY;
const FOR_EVER = 50 * 365 * DAY;

const FILED_WORDS = 12;
const SOUGHT_WORDS = 16;
export const REPORTS_PER_TERM = 10;
const MAX_CANDIDATES = 20;

const termsOf = (kind: string, keys: string[], reach: Micros, worth: number) =>
  keys.map((key): Term => ({ term: `${kind}:${key}`, reach, worth }));

function terms(card: Card, wordCount: number): Term[] {
  const text = termsOf('text', [card.fingerprint], FOR_EVER, 1000);
  if (card.form === 'round-up') return text;
  const isIncident = isIncidentClass(card.eventClass);
  const words = card.form === 'listing' ? [] : card.words.slice(0, wordCount);
  // The victim is not always recognised as one, so the names in an incident's title are filed as victims too.
  const names = isIncident ? words.flatMap(([stem, , , inTitle, isName]) => (inTitle && isName ? stem : [])) : [];
  const victimKeys = card.victims.flatMap(({ key, stems }) => [key, ...stems.slice(0, 1)]);
  const websites = [...card.victims, ...card.suspects].flatMap(websiteKeys);
  return uniqueBy(
    [
      ...text,
      ...termsOf('victim', [...victimKeys, ...websites, ...names.slice(0, 3)], LONGEST_REACH, 2),
      ...termsOf('cve', card.cves, FLAW_REACH, 2),
      ...termsOf('number', card.incidentNumbers, LONGEST_REACH, 10),
      ...termsOf('ioc', [...card.indicators, ...(card.isNote ? card.observables : [])], LONGEST_REACH, 2),
      ...words.flatMap(([stem, weight]) => termsOf('word', [stem], WORD_REACH, weight)),
      ...termsOf('link', [...(card.address ? [card.address] : []), ...card.links], FLAW_REACH, 2),
    ],
    ({ term }) => term,
  );
}

export const filedTerms = (card: Card) => terms(card, FILED_WORDS).map(({ term }) => term);

export const soughtTerms = (card: Card) => terms(card, SOUGHT_WORDS);

export interface Hit {
  term: string;
  report_id: string;
  arrived_at: Micros;
}

/** The few reports that are worth a full comparison. */
export function shortlist(sought: Term[], hits: Hit[]): string[] {
  const worth = new Map(sought.map(({ term, worth }) => [term, worth]));
  const reports = new Map<string, { report_id: string; arrived_at: Micros; total: number }>();
  for (const { term, report_id, arrived_at } of hits)
    reports.getOrInsertComputed(report_id, () => ({ report_id, arrived_at, total: 0 })).total += worth.get(term) ?? 0;
  return [...reports.values()]
    .sort((a, b) => Math.round(100 * (b.total - a.total)) || b.arrived_at - a.arrived_at)
    .slice(0, MAX_CANDIDATES)
    .map(({ report_id }) => report_id);
}
