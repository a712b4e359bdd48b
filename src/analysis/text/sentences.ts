import words from './sentence-words.json' with { type: 'json' };

/** A trimmed stretch of the text: `text` is exactly what lies between the offsets, line breaks included. */
export interface Sentence {
  text: string;
  start: number;
  end: number;
}

/** Text with no boundary is cut at this length, so that work done per sentence stays bounded. */
export const MAX_SENTENCE_LENGTH = 1000;

const ABBREVIATIONS = new Set(words.abbreviations.split(' '));
const CONNECTIVES = new Set(words.connectives.split(' '));
/** Words that start a new sentence even after "U.S." or "Inc.". */
const OPENERS = new Set(words.openers.split(' '));
const BOUNDARY = /[.!?…]["'”’)\]]{0,2}(?=\s)|[。！？]|\n/g;
const INITIALS = /^(?:[a-z]\.)*[a-z]$/;
const BLOCK_START = /^(?:[\r\n#>|•]|[-*] |\d{1,2}[.)] |$)/;
const LOWER_CASE_START = /^[\p{Ll},;]/u;
/** A line this long that stops without punctuation was wrapped by a page margin, not by its writer. */
const FULL_LINE = 70;
const SHORTEST_WRAPPED_LINE = 25;
const LOOK_AROUND = 16;

/** Yields sentences lazily. Headings, menu items and table rows come out singly; hard-wrapped lines are joined. */
export function* splitSentences(text: string): Generator<Sentence> {
  let start = 0;
  while (start < text.length) {
    const window = text.slice(start, start + MAX_SENTENCE_LENGTH + 1);
    const length = firstSentenceLength(window);
    const written = window.slice(0, length).trimEnd();
    const sentence = written.trimStart();
    const end = start + written.length;
    if (sentence) yield { text: sentence, start: end - sentence.length, end };
    start += length;
  }
}

/** The longest start of a text within `limit` units that ends between words, or at least between characters. */
export function cutAtWord(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const space = text.lastIndexOf(' ', limit);
  if (space > limit / 2) return text.slice(0, space);
  const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? limit - 1 : limit);
}

function firstSentenceLength(window: string): number {
  let lineStart = window.length - window.trimStart().length;
  if (lineStart > 0) return lineStart;
  BOUNDARY.lastIndex = 0;
  for (let match = BOUNDARY.exec(window); match && match.index < MAX_SENTENCE_LENGTH; match = BOUNDARY.exec(window)) {
    const end = match.index + match[0].length;
    if (end > MAX_SENTENCE_LENGTH) break;
    const following = window.slice(end, end + LOOK_AROUND);
    if (match[0] === '\n') {
      if (!isWrapped(window.slice(lineStart, match.index).trim(), following)) return end;
      lineStart = end;
    } else if (endsSentence(window, match.index, following)) {
      return end;
    }
  }
  return cutAtWord(window, MAX_SENTENCE_LENGTH).length;
}

function endsSentence(window: string, mark: number, following: string): boolean {
  if (following.startsWith(' ') && LOWER_CASE_START.test(following.trimStart())) return false;
  if (window[mark] !== '.') return true;
  const word = lastWord(window.slice(Math.max(0, mark - LOOK_AROUND), mark)).toLowerCase();
  if (!ABBREVIATIONS.has(word) && !INITIALS.test(word)) return true;
  return OPENERS.has(following.trimStart().split(/[\s,]/, 1)[0] ?? '');
}

function isWrapped(line: string, following: string): boolean {
  const next = following.replace(/^[ \t]+/, '');
  if (BLOCK_START.test(next) || line.startsWith('#') || line.endsWith(':')) return false;
  if (line.endsWith(',') || CONNECTIVES.has(lastWord(line))) return true;
  if (line.endsWith('.') || !line.includes(' ')) return false;
  return line.length >= (LOWER_CASE_START.test(next) ? SHORTEST_WRAPPED_LINE : FULL_LINE);
}

function lastWord(text: string): string {
  return text.slice(Math.max(text.lastIndexOf(' '), text.lastIndexOf('\n'), text.lastIndexOf('(')) + 1);
}
