import { groupMentions } from '../text/mentions.ts';

export interface CveMention {
  id: string;
  /** Its distinct spellings in the text. */
  mentions: string[];
}

// Word processors swap in other dashes, and page layout breaks lines at them.
const DASH = String.raw`[-_\u00ad\u2010-\u2015\u2212\ufe63\uff0d]`;
const GAP = String.raw`[\s\u200b]`;
const SEPARATOR = `(?:${GAP}{0,3}${DASH}{1,2}${GAP}{0,12}|${GAP}{1,3})`;
const CVE = String.raw`CVE${SEPARATOR}?(1999|20\d\d)${SEPARATOR}(\d{4,7})(?!\d)`;
const CVE_IN_TEXT = new RegExp(`(?<![a-z])${CVE}`, 'gi');
const CVE_ALONE = new RegExp(`^${CVE}$`, 'i');

/** The CVE ids in a text, in order of first appearance. */
export function findCves(text: string): CveMention[] {
  const found = Array.from(text.matchAll(CVE_IN_TEXT), (match) => [idOf(match), match[0]] as const);
  return groupMentions(found).map(([id, mentions]) => ({ id, mentions }));
}

/** The normal form of a typed CVE id, or null when it is anything else. */
export function readCve(typed: string): string | null {
  const match = CVE_ALONE.exec(typed.trim());
  return match && idOf(match);
}

function idOf([, year, number]: RegExpExecArray): string {
  return `CVE-${year}-${String(Number(number)).padStart(4, '0')}`;
}
