import { counted } from '../../platform/text.ts';
import { DAY, type Micros } from '../../platform/time.ts';
import { nameKey } from '../entities/name-key.ts';

/** What matching knows of a report. */
export interface Matchable {
  publishedAt: Micros;
  isRoundUp: boolean;
  victims: string[];
  cves: string[];
  actors: string[];
  malware: string[];
  indicatorCount: number;
}

/** What the store says that two reports have in common, beyond their entities. */
export interface Overlap {
  sameText: boolean;
  indicators: number;
}

export interface Match {
  strength: number;
  /** They name no indicator, since a key that may not read indicators sees them. */
  reasons: string[];
}

/** No report joins one that was published further off than this. */
export const MATCH_WINDOW = 90 * DAY;

// A company can be hit twice and a flaw used anew, so these say less after a shorter time than indicators do.
const VICTIM_WINDOW = 45 * DAY;
const FLAW_WINDOW = 30 * DAY;

const MAX_TERMS = 20;

export const textTerm = (fingerprint: string) => `text:${fingerprint}`;

/** The terms under which a report is filed, and by which its candidates are fetched. */
export function matchTerms(report: Matchable, fingerprint: string): string[] {
  const terms = [...report.victims.map((name) => `victim:${nameKey(name)}`), ...report.cves.map((id) => `cve:${id}`)];
  return [textTerm(fingerprint), ...new Set(report.isRoundUp ? [] : terms.slice(0, MAX_TERMS))];
}

function inBoth(ours: string[], theirs: string[]): string[] {
  const keys = new Set(theirs.map(nameKey));
  return ours.filter((name) => keys.has(nameKey(name)));
}

const conflict = (ours: string[], theirs: string[]) =>
  ours.length > 0 && theirs.length > 0 && inBoth(ours, theirs).length === 0;

const naming = (what: string, names: string[]) =>
  names.length > 0 ? [`Same ${what}: ${names.slice(0, 5).join(', ')}`] : [];

/** Whether two reports tell of one occurrence. A wrong join hides an incident, so doubt keeps them apart. */
export function compare(report: Matchable, other: Matchable, overlap: Overlap): Match | undefined {
  if (conflict(report.victims, other.victims)) return undefined;
  if (overlap.sameText) return { strength: 10, reasons: ['Same text'] };
  if (report.isRoundUp || other.isRoundUp) return undefined;

  const apart = Math.abs(report.publishedAt - other.publishedAt);
  const victims = inBoth(report.victims, other.victims);
  const cves = inBoth(report.cves, other.cves);
  const actors = inBoth(report.actors, other.actors);
  const malware = inBoth(report.malware, other.malware);

  const sameVictim = victims.length > 0 && apart <= VICTIM_WINDOW;
  const sameFlaw =
    cves.length > 0 &&
    cves.length * 2 >= Math.max(report.cves.length, other.cves.length) &&
    apart <= FLAW_WINDOW &&
    !conflict(report.actors, other.actors);
  // One value in common may be a rented server or a common tool, unless something else agrees or it is all there is.
  const isBacked =
    actors.length + malware.length + cves.length > 0 || Math.max(report.indicatorCount, other.indicatorCount) <= 2;
  const sameIndicators = overlap.indicators >= (isBacked ? 1 : 2);
  const strength = 3 * Number(sameVictim) + 2 * Number(sameIndicators) + Number(sameFlaw);
  if (strength === 0) return undefined;

  return {
    strength,
    reasons: [
      ...naming('victim', victims),
      ...naming('vulnerability', cves),
      ...(overlap.indicators > 0 ? [`${counted(overlap.indicators, 'indicator')} in common`] : []),
      ...naming('actor', actors),
      ...naming('malware', malware),
    ],
  };
}
