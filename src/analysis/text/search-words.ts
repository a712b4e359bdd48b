import data from './stop-words.json' with { type: 'json' };

const STOP_WORDS = new Set(data.split(' '));
/** Chinese, Japanese and Thai put no spaces between words, so each character stands for one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const WORD = /cve-\d{4}-\d{4,}|[\p{L}\p{N}]+/gu;
const LONGEST_WORD = 64;

/** The words of a text or a query, without case, accents or a possessive. A CVE id is one word. */
export const splitWords = (text: string): string[] =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}|['’]s\b/gu, '')
    .replace(/\p{Pd}/gu, '-')
    .replace(UNSPACED, ' $& ')
    .match(WORD) ?? [];

/** The form under which a word is filed and sought, which its plural shares. Null for one too common to tell by. */
export function searchForm(word: string): string | null {
  if (STOP_WORDS.has(word)) return null;
  const singular = word.length > 3 ? word.replace(/(?<=[^s])s$|(?<=ch|sh|ss|x)es$/, '').replace(/ie$/, 'y') : word;
  return singular.slice(0, LONGEST_WORD).toWellFormed();
}
