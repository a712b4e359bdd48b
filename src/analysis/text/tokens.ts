/** A word or a punctuation mark. Offsets count UTF-16 units in the text that was tokenised. */
export interface Token {
  text: string;
  /** Lower case, with straight apostrophes: the form in which word lists are looked up. */
  key: string;
  start: number;
  end: number;
  isWord: boolean;
  /** Tied to the word before it by a hyphen, which is no token itself: "state-backed" reads as "state backed". */
  hyphenated: boolean;
}

const LETTER_OR_DIGIT = /[\p{L}\p{N}\p{M}]/u;
const INVISIBLE = /[\s\p{Cc}\p{Cf}]/u;
const INITIALISM = /^(?:[A-Za-z]\.){1,4}[A-Za-z]$/;
const APOSTROPHES = "'’";
const HYPHENS = '-\u2010\u2011';

/** Splits text into words and marks. "U.S.", "1.4", "AT&T" and "C++" are one word each; a possessive "'s" stands apart. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let hyphenated = false;
  let start = 0;
  while (start < text.length) {
    const char = text.charAt(start);
    const previous = tokens.at(-1);
    const followsWord = previous?.isWord && previous.end === start;
    if (char === ' ' || (!isWordChar(text, start) && INVISIBLE.test(char))) {
      start += 1;
    } else if (followsWord && HYPHENS.includes(char) && isWordChar(text, start + 1)) {
      hyphenated = true;
      start += 1;
    } else {
      const isWord = isWordChar(text, start);
      const end = isWord ? wordEnd(text, start) : start + markLength(text, start);
      const written = text.slice(start, end);
      tokens.push({ text: written, key: keyOf(written), start, end, isWord, hyphenated });
      hyphenated = false;
      start = end;
    }
  }
  return tokens;
}

export function isCapitalised(token: Token): boolean {
  return token.isWord && token.text.charAt(0) !== token.key.charAt(0);
}

function keyOf(written: string): string {
  const lower = written.toLowerCase();
  return lower.includes('’') ? lower.replaceAll('’', "'") : lower;
}

function isWordChar(text: string, index: number): boolean {
  if (index < 0 || index >= text.length) return false;
  const code = text.charCodeAt(index);
  if (code > 127) return LETTER_OR_DIGIT.test(text.charAt(index));
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57);
}

function wordEnd(text: string, start: number): number {
  let end = start + 1;
  while (isWordChar(text, end) || joinsWord(text, end)) end += 1;
  if (text.startsWith('++', end)) return end + 2;
  return text[end] === '.' && INITIALISM.test(text.slice(start, end)) ? end + 1 : end;
}

function joinsWord(text: string, index: number): boolean {
  const char = text.charAt(index);
  if (char === ' ' || !isWordChar(text, index + 1)) return false;
  return char === '.' || char === '&' || (APOSTROPHES.includes(char) && !isPossessive(text, index));
}

function isPossessive(text: string, index: number): boolean {
  return APOSTROPHES.includes(text.charAt(index)) && text[index + 1] === 's' && !isWordChar(text, index + 2);
}

function markLength(text: string, index: number): number {
  return isPossessive(text, index) || (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
}
