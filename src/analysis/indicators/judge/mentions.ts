import type { Candidate } from '../find/candidate.ts';
import type { Refanged } from '../refang.ts';
import { runStart, textBefore } from '../text.ts';

/** A candidate with the words around it. */
export interface Mention extends Candidate {
  defanged: boolean;
  /** An entry of a list or table, and not part of a sentence. */
  listed: boolean;
  /** The words that lead up to it, or that introduce the list it is in. */
  lead: string;
  /** The rest of its sentence or row. */
  tail: string;
  /** The characters that touch it, whatever sentence they are in. */
  before: string;
  after: string;
}

const WINDOW = 160;
const TOUCHING = 40;
const SENTENCE_END = /[.!?]["”)]?\s+(?=[A-Z])|\n\s*\n/g;
const ENUMERATION_GAP = /^(?:\s*\([\w ]{1,30}\))?[\s,;/|"'“”`()[\]•*]*(?:(?:and|or|&)[\s"'“`]+)?$/;
const BULLET_OR_LABEL = /^[^\p{L}]*(?:o\s+|[\p{L}\d &/-]{1,24}[:=|\t][^\p{L}]*)?$/u;
const SENTENCE_GOES_ON = /^[,.)"”]*[ \t]+[a-z]+[ \t]+[a-z]+|^\)|^\s*[.,]\s+[A-Za-z]+ [a-z]/;
const BULLET = /[\s*•·▪◦\uf000-\uf0ff-]/;
const PAGE_NUMBER = /\bpage\s+\d|\n\s*\d{1,3}(?:\s?\/\s?\d{1,3})?\s*\n/i;
const INTRODUCTION = /[a-z]{2} [a-z]{2,} [a-z]{2}|:\s*\n|\b(?:C2|IPs?|IOCs?|domains|malicious)\b/;
const SPEAKS_OF_ONE = /^\s*\(|^\W*(?:which\s+)?(?:an?|the|is|was)\b/;
const MAX_ROW_LENGTH = 200;

export function mentionsOf(candidates: readonly Candidate[], refanged: Refanged): Mention[] {
  const { text } = refanged;
  const mentions: Mention[] = [];
  const enumerated: boolean[] = [];
  for (const candidate of candidates) {
    const { kind, value, start, end, url } = candidate;
    const previous = mentions.at(-1);
    const gap = previous && start - previous.end <= MAX_ROW_LENGTH ? text.slice(previous.end, start) : null;
    const before = textBefore(text, start, TOUCHING);
    const after = text.slice(end, end + TOUCHING);
    const continuesList = gap !== null && (ENUMERATION_GAP.test(gap) || isPageBreak(gap));
    const startsRow = startsLine(before, start) && !SENTENCE_GOES_ON.test(after);
    const isNextRow = startsRow && previous?.listed && gap !== null && /^[^\n]*\n[^\p{L}]*$/u.test(gap);
    const listed = startsRow || (gap !== null && previous?.listed === true && !/\n| [a-z]+ /.test(gap));
    enumerated.push(continuesList && !listed);
    mentions.push({
      kind,
      value,
      start,
      end,
      url,
      defanged: refanged.wasDefanged(candidate),
      listed,
      lead: previous && (continuesList || isNextRow) ? previous.lead : leadUpTo(text, start, listed),
      tail: tailFrom(text, end, listed),
      before,
      after,
    });
  }
  shareTails(mentions, enumerated);
  return mentions;
}

function startsLine(before: string, position: number): boolean {
  const lineStart = before.lastIndexOf('\n') + 1;
  return (lineStart > 0 || position <= TOUCHING) && BULLET_OR_LABEL.test(before.slice(lineStart));
}

function isPageBreak(gap: string): boolean {
  return PAGE_NUMBER.test(gap) && !INTRODUCTION.test(gap);
}

function leadUpTo(text: string, start: number, listed: boolean): string {
  const window = textBefore(text, start, WINDOW);
  // The capital stands in for the value, which may begin a sentence in lower case.
  const ownSentence = lastSentence(`${window}A`).slice(0, -1);
  if (!listed && /\w/.test(ownSentence)) return ownSentence;
  // A list's introduction is the sentence before it, even one that has ended.
  return lastSentence(window.slice(0, runStart(BULLET, window, window.length, 0)));
}

function lastSentence(passage: string): string {
  return passage.split(SENTENCE_END).at(-1) ?? '';
}

function tailFrom(text: string, end: number, listed: boolean): string {
  return text.slice(end, end + WINDOW).split(listed ? '\n' : SENTENCE_END, 1)[0] ?? '';
}

/** In "a, b and c are harmless", the ending speaks of all three; in "a and b, a harmless site", only of b. */
function shareTails(mentions: Mention[], enumerated: readonly boolean[]): void {
  for (let index = mentions.length - 1; index > 0; index--) {
    const [previous, current] = [mentions[index - 1], mentions[index]];
    if (enumerated[index] && previous && current && !SPEAKS_OF_ONE.test(current.tail)) previous.tail = current.tail;
  }
}
