import { normaliseIp } from '../addresses.ts';
import { MAX_DOMAIN_LENGTH, normaliseDomain, readHost } from '../hosts.ts';
import { KINDS } from '../kinds.ts';
import { matchAt, runStart } from '../text.ts';
import { type Candidate, nothingUntil, only, type Reading } from './candidate.ts';
import { readUrl } from './link.ts';
import { readRange } from './range.ts';

/** Scripts that put spaces between words. In Chinese or Japanese prose a name would run into its sentence. */
export const NAME_LETTERS = String.raw`a-zA-Z\d\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0370-\u052f\u05d0-\u05ea\u0620-\u064a\u1e00-\u1eff`;
const NAME_CHARACTER = new RegExp(`[${NAME_LETTERS}_.-]`);
const NAME_RUN = new RegExp(`${NAME_CHARACTER.source}*`, 'y');
const MAILBOX_CHARACTER = /[\w.%+-]/;
const MAX_MAILBOX_LENGTH = 64;
const REST_OF_MAILBOX = /(?:[+%][\w.%+-]{0,63})?@[\w-]{1,63}\./y;
const PATH_FOLLOWS = /(?::\d{1,5})?\/[\w~%?#.-]/y;
const NEXT_HOST = /\/[\w.-]{1,253}/y;
const PORT = /:\d{1,5}\b/y;
const EMBEDDED_IPV4 = /(?<![a-zA-Z\d.])\d{1,3}(?:\.\d{1,3}){3}(?![a-zA-Z\d]|\.[a-z\d])/g;
const NEXT_SENTENCE = /\.[A-Z][a-z]+$/;

/** Reads the word around a dot: a domain, an IPv4 address or range, an email address or a URL with no scheme. */
export function readDotted(text: string, dot: number, floor: number): Reading {
  const runEnd = dot + matchAt(NAME_RUN, text, dot).length;
  let start = runStart(NAME_CHARACTER, text, dot, Math.max(floor, dot - MAX_DOMAIN_LENGTH - 1));
  if (runEnd - start > MAX_DOMAIN_LENGTH || matchAt(REST_OF_MAILBOX, text, runEnd)) return nothingUntil(runEnd);

  // An ellipsis or a dotted leader separates words.
  const leader = text.slice(start, dot + 1).lastIndexOf('..');
  if (leader >= 0) start += leader + 2;
  if (text[start - 1] === '%') start += matchAt(/[23][\dA-F]|40/iy, text, start).length;
  start += matchAt(/[_.-]*/y, text, start).length;
  const [untilEllipsis = ''] = text.slice(start, runEnd).split('..', 1);
  const word = untilEllipsis.slice(0, runStart(/[_.-]/, untilEllipsis, untilEllipsis.length, 0));
  const end = start + word.length;

  const host = readHost(word);
  if (!host) return { candidates: valuesInside(word, start), end };
  const email = text[start - 1] === '@' ? readEmail(text, start - 1, end, floor) : null;
  const range = host.kind === 'ip' ? readRange(text, start, end) : null;
  const url = !range && hasPath(text, end) ? readUrl(text, start, start) : null;
  return email ?? range ?? url ?? only(host, start, end + matchAt(PORT, text, end).length);
}

function readEmail(text: string, at: number, end: number, floor: number): Reading | null {
  let start = runStart(MAILBOX_CHARACTER, text, at, Math.max(floor, at - MAX_MAILBOX_LENGTH));
  start += matchAt(/[.-]*/y, text, start).length;
  const value = KINDS.email.normalise(text.slice(start, end));
  return value ? only({ kind: 'email', value }, start, end) : null;
}

/** A slash between two addresses, or two names with a common ending, means "or". */
function hasPath(text: string, hostEnd: number): boolean {
  if (!matchAt(PATH_FOLLOWS, text, hostEnd)) return false;
  const next = matchAt(NEXT_HOST, text, hostEnd).slice(1).replace(/\.$/, '');
  return !(normaliseIp(next) || /\.(?:net|org)$/.test(next) || (next.endsWith('.com') && next.length > 7));
}

/** Values joined to other text: a range of addresses, a labelled one, or a name that runs into the next sentence. */
function valuesInside(word: string, start: number): Candidate[] {
  const beforeSentence = word.replace(NEXT_SENTENCE, '');
  const domain = beforeSentence !== word && !/[A-Z]/.test(beforeSentence) && normaliseDomain(beforeSentence);
  if (domain) return only({ kind: 'domain', value: domain }, start, start + beforeSentence.length).candidates;
  if (!/\d\.\d+\.\d/.test(word)) return [];
  return [...word.matchAll(EMBEDDED_IPV4)].flatMap(({ 0: written, index }) => {
    const value = normaliseIp(written);
    return value ? only({ kind: 'ip', value }, start + index, start + index + written.length).candidates : [];
  });
}
