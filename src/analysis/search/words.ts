import { isIPv6 } from 'node:net';
import { domainToASCII } from 'node:url';
import { unique } from '../../platform/collections.ts';
import { refang } from '../indicators/refang.ts';
import { matchAt, runStart } from '../indicators/text.ts';
import { codesOf, isSmallLetterOrDigit } from '../text/codes.ts';

/** Chinese, Japanese and Thai put no spaces between words, so each character stands for one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const BEYOND_ASCII = /[\u0080-\uffff]+/g;
const CVE = /cve-\d{4}-\d{4,}/y;
const E_OF_PLURAL = /(?:ch|sh|ss|x|i)e$/;
const LONGEST_WORD = 64;
const LONGEST_ADDRESS = 320;
/** Of a domain that finds the hosts under it. With no limit, a host's words would grow as the square of its length. */
const MOST_LABELS = 5;

/** Stands between two texts, so that no phrase runs from one into the next. */
export const BREAK = '_';

/** The form that a word shares with its plural. */
function singular(word: string): string {
  if (word.length > LONGEST_WORD) return word.slice(0, LONGEST_WORD).replace(/\p{Cs}/u, '');
  const last = word.charAt(word.length - 1);
  if (word.length <= 3 || (last !== 's' && last !== 'e')) return word;
  const bare = last === 's' && word.charAt(word.length - 2) !== 's' ? word.slice(0, -1) : word;
  if (!E_OF_PLURAL.test(bare)) return bare;
  return bare.endsWith('ie') ? `${bare.slice(0, -2)}y` : bare.slice(0, -1);
}

/** Leaves only letters and digits beyond ASCII. Patterns of Unicode's classes are too slow to run over a whole text. */
const foldBeyondAscii = (run: string) =>
  run
    .replace(/\p{M}/gu, '')
    .replace(/\p{Pd}/gu, '-')
    .replace(UNSPACED, ' $& ')
    .replace(/[^\p{L}\p{N}-]/gu, ' ');

const isOfWord = (code: number) => isSmallLetterOrDigit(code) || code > 127;

/** The words of a text or a query, without case, accents, plural or possessive. A CVE id is one word. */
export function splitWords(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/['’]s\b/g, '')
    .replace(BEYOND_ASCII, foldBeyondAscii);
  const codes = codesOf(folded);
  const words: string[] = [];
  for (let start = 0, { length } = folded; start < length;) {
    let end = start;
    while (isOfWord(codes[end] as number)) end += 1;
    if (end - start === 3 && folded[end] === '-') end = Math.max(end, start + matchAt(CVE, folded, start).length);
    if (end > start) words.push(singular(folded.slice(start, end)));
    start = Math.max(end, start + 1);
  }
  return words;
}

/** From a dot or a colon inside a word to the next space. Prose has few. */
const DOTTED = /[.:][^ \n]+/g;
const RUN = /[\p{L}\p{M}\p{N}_.:@+-]+/gu;
const IPV4 = /(?<!\d\.?)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)/g;
const MAILBOX_OR_HOST =
  /(?<![\w.+-])([\w.+-]+@)?((?:[\p{L}\p{M}\p{N}_-]+\.)+(?:xn--[a-z\d-]+|\p{L}[\p{L}\p{N}]+))|[\p{L}\p{M}\p{N}_-]+/gu;

function addressesOfRun(run: string): string[] {
  const bare = run.replace(/\.+$|(?<!:):$/, '');
  if (isIPv6(bare)) return /\d/.test(bare) ? [new URL(`http://[${bare}]`).hostname.slice(1, -1)] : [];
  const named = [...bare.replace(/\.{2,}|\+(?![\w.+-]*@)/g, ' ').matchAll(MAILBOX_OR_HOST)].flatMap(
    ([, mailbox = '', written]) => {
      const host = written && domainToASCII(written.replace(/^[_-]+/, '')).match(/^[\w.-]+$/)?.[0];
      return host ? mailbox + host : [];
    },
  );
  return [...(bare.match(IPV4) ?? []), ...named];
}

/** IP addresses, host names and mailboxes, each as one word, since their parts in a row would also find longer ones. */
export function addressesIn(refanged: string): string[] {
  const dotted = Array.from(refanged.matchAll(DOTTED), ({ 0: rest, index }) =>
    refanged.slice(runStart(/[^ \n]/, refanged, index, 0), index + rest.length),
  );
  const runs = dotted.join(' ').toLowerCase().replace(UNSPACED, ' ').match(RUN) ?? [];
  return unique(runs.filter((run) => run.length <= LONGEST_ADDRESS && /[.:]./.test(run))).flatMap(addressesOfRun);
}

/** A host is also found by the domains above it, and a mailbox by its host. */
function withDomains(address: string): string[] {
  if (!/\.[a-z][^.]*$/.test(address)) return [address];
  const host = address.replace(/.*@/, '');
  const labels = host.split('.').slice(-MOST_LABELS);
  return [address, host, ...labels.slice(1).map((_, at) => labels.slice(at).join('.'))];
}

/** The words under which texts are found, joined by spaces: each text's in order, and then their addresses. */
export function wordsOf(texts: string[]): string {
  const plain = texts.map(refang);
  return [
    ...plain.map((text) => splitWords(text).join(' ')),
    unique(addressesIn(plain.join('\n')).flatMap(withDomains)).join(' '),
  ]
    .filter(Boolean)
    .join(` ${BREAK} `);
}
