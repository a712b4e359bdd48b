import { countLeading } from '../sorted.ts';
import type { Span } from '../text.ts';
import { anyOf, phrase } from './cues.ts';

type Section = 'indicators' | 'references' | 'body';

/** A publisher's advice to check the values that follow before acting on them. */
interface Caveat {
  start: number;
  sentence: string;
}

export interface Outline {
  sectionAt(position: number): Section;
  /** The last caveat before a position, unless the report has since moved on to another subject. */
  caveatAt(position: number): Caveat | null;
}

const SHORT_LINE = /(?:^|\n)[ \t#*\d.]{0,12}([A-Za-z][^\n.,]{1,60})(?=\n)/g;
const INDICATOR_HEADING = phrase`^(?:\S+ ){0,3}${anyOf('indicatorHeadings')}(?: \S+){0,3}\W*$`;
const REFERENCE_HEADING = phrase`^${anyOf('referenceHeadings')}\W*$`;
const OTHER_HEADING = phrase`^${anyOf('otherHeadings')}\W*$`;
const VETTING = new RegExp(anyOf('vetting'), 'gi');
const POINTS_AHEAD = /\b(?:these|following|below|them)\b/i;
/** A list has ended when this much text passes without a value. It also disarms headings that are only menu entries. */
const SECTION_GAP = 1200;
const CAVEAT_CONTEXT = 60;
/** About two pages: the tables that a caveat introduces, when no heading ends them. */
const CAVEAT_REACH = 8000;

export function outlineOf(text: string, values: readonly Span[]): Outline {
  const headings: { start: number; section: Section }[] = [];
  for (const { 1: line = '', index } of text.matchAll(SHORT_LINE)) {
    const section = sectionOpenedBy(line);
    if (section) headings.push({ start: index, section });
  }
  const subjectChanges = headings.filter(({ section }) => section !== 'indicators');
  const caveats = [...text.matchAll(VETTING)]
    .map(({ 0: advice, index }) => ({ start: index, sentence: sentenceAround(text, index, advice.length) }))
    .filter(({ sentence }) => POINTS_AHEAD.test(sentence));
  const afterGaps = values.filter(({ start }, index) => {
    const lastSeen = Math.max(values[index - 1]?.end ?? 0, lastBefore(headings, start)?.start ?? 0);
    return start - lastSeen > SECTION_GAP;
  });
  return {
    sectionAt(position) {
      const heading = lastBefore(headings, position);
      const gapEnd = lastBefore(afterGaps, position + 1)?.start ?? 0;
      return heading && heading.start >= gapEnd ? heading.section : 'body';
    },
    caveatAt(position) {
      const caveat = lastBefore(caveats, position);
      const subjectStart = lastBefore(subjectChanges, position)?.start ?? 0;
      return caveat && caveat.start >= Math.max(subjectStart, position - CAVEAT_REACH) ? caveat : null;
    },
  };
}

function sectionOpenedBy(line: string): Section | null {
  if (REFERENCE_HEADING.test(line)) return 'references';
  if (INDICATOR_HEADING.test(line) && /^(?:[A-Z]|\S+\s*$)/.test(line)) return 'indicators';
  return OTHER_HEADING.test(line) ? 'body' : null;
}

function sentenceAround(text: string, start: number, length: number): string {
  const before = text
    .slice(Math.max(0, start - CAVEAT_CONTEXT), start)
    .split(/\.\s/)
    .at(-1);
  const [rest] = text.slice(start, start + length + CAVEAT_CONTEXT).split(/\.\s/);
  return `${before}${rest}`;
}

function lastBefore<Item extends { start: number }>(items: readonly Item[], position: number): Item | undefined {
  return items[countLeading(items.length, (index) => (items[index]?.start ?? 0) < position) - 1];
}
