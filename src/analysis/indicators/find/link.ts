import { unescape as unescapeUrl } from 'node:querystring';
import names from '../data/names.json' with { type: 'json' };
import { lastLabel, readHost } from '../hosts.ts';
import { matchAt, runStart, textBefore } from '../text.ts';
import { parseUrl, type Url } from '../urls.ts';
import { type Candidate, nothingUntil, type Reading } from './candidate.ts';

const SCHEME = new RegExp(`(?:${names.schemes.join('|')})$`, 'i');
const MAX_SCHEME_LENGTH = 16;
const USER = String.raw`(?:[\w.%+:~!$-]{1,256}@)?`;
// An ASCII name is tried first, so that one in Chinese or Japanese prose does not swallow the words after it.
const HOST = String.raw`\[[\da-f:.]{2,45}\]|(?:[\w.-]|-\r?\n){0,252}\.[a-z\d-]{0,62}[a-z\d](?![\w\p{sc=Latin}\p{sc=Cyrillic}]|\.\w)|[\p{L}\p{M}\p{N}_.-]{0,252}[\p{L}\p{N}]`;
const AUTHORITY = new RegExp(String.raw`${USER}(?:${HOST})(?::\d{1,5})?`, 'iuy');

const PLAIN = String.raw`[^\s\x00-\x1f\x7f-\x9f<>"'\x60|\\^{}()[\],;?«»\u2013\u2014\u2018-\u201f\u2022\u2026\u3000-\u303f\ue000-\uf8ff\uff00-\uffef]`;
// Brackets belong to a URL only in pairs. Commas and semicolons more often separate fields.
const PIECE = String.raw`${PLAIN}+|\(${PLAIN}{0,100}\)|\[${PLAIN}{0,100}\]|\{${PLAIN}{0,100}\}|;(?=\w{1,40}=)`;
const REST = new RegExp(String.raw`(?:${PIECE}){0,200}(?:\?(?:${PIECE}|\?|,(?!\w{1,16}:\/\/)){0,400})?`, 'y');
const TRAILING_PUNCTUATION = /[.,:!?*]/;
const FOOTNOTE = /\[\d{1,3}\]$/;
const LINE_BREAK = /[ \t]?\r?\n[ \t]{0,40}/y;
const END_OF_LINE = /[ \t]{0,8}(?:[\r\n]|$)/y;
const MAX_WRAPPED_LINES = 8;
/** Shorter than this, a URL was not broken for lack of room. */
const FULL_LINE = 40;
const FILE_EXTENSIONS = new Set(names.fileExtensions);
const REDIRECT_TARGET = /[?&=](https?(?::|%3a)(?:\/|%2f){2}[^&#]{1,2000})/i;

/** Reads the URL around a `://`. */
export function readLink(text: string, colon: number, floor: number): Reading {
  const scheme = SCHEME.exec(textBefore(text, colon, Math.min(MAX_SCHEME_LENGTH, colon - floor)))?.[0];
  const hostStart = colon + '://'.length;
  return (scheme && readUrl(text, colon - scheme.length, hostStart)) || nothingUntil(hostStart);
}

export function readUrl(text: string, start: number, hostStart: number): Reading | null {
  const authority = matchAt(AUTHORITY, text, hostStart);
  const origin = text.slice(start, hostStart) + authority.replace(/\s/g, '');
  if (!parseUrl(origin)) return null;
  const { path, end } = readPath(text, hostStart + authority.length, origin.length);
  const url = parseUrl(origin + path.toWellFormed());
  if (!url) return null;
  const target = redirectTarget(url);
  return { candidates: (target ? [url, target] : [url]).map((found) => asCandidate(found, start, end)), end };
}

function asCandidate(url: Url, start: number, end: number): Candidate {
  const { kind, value } = url.hasScheme || url.path ? { kind: 'url' as const, value: url.value } : url.host;
  return kind === 'url' ? { kind, value, start, end, url } : { kind, value, start, end };
}

function readPath(text: string, start: number, originLength: number): { path: string; end: number } {
  if (!/[/?#]/.test(text.charAt(start))) return { path: '', end: start };
  let path = matchAt(REST, text, start);
  let end = start + path.length;
  for (let lines = 1; lines < MAX_WRAPPED_LINES; lines++) {
    const lineBreak = matchAt(LINE_BREAK, text, end);
    const next = lineBreak && matchAt(REST, text, end + lineBreak.length);
    const nextEnd = end + lineBreak.length + next.length;
    END_OF_LINE.lastIndex = nextEnd;
    if (!next || !continues(path, next, originLength + path.length >= FULL_LINE && END_OF_LINE.test(text))) break;
    path += next;
    end = nextEnd;
  }
  const unnoted = path.replace(FOOTNOTE, '');
  const length = runStart(TRAILING_PUNCTUATION, unnoted, unnoted.length, 0);
  return { path: path.slice(0, length), end: end - (path.length - length) };
}

/** Whether the first word of the next line is the rest of a URL. In a list or a table it is the next entry instead. */
function continues(path: string, next: string, fillsLines: boolean): boolean {
  const [head = ''] = next.split(/[/:?]/, 1);
  const isOwnValue =
    next.includes('://') || next.includes('@') || readHost(head) !== null || /^[\da-f]{32,}$/i.test(next);
  if (isOwnValue || /^(?:[\d/.:-]{1,10}|\[\d+\]|\W+|N\/A)$/.test(next)) return false;
  if (/[-_&%?]$/.test(path) || (path.endsWith('=') && fillsLines)) return true;
  if (FILE_EXTENSIONS.has(lastLabel(path).toLowerCase())) return /^[?&]\w/.test(next);
  if (/^[A-Z][a-z]*\d{0,2}\b/.test(next) && !next.endsWith('/')) return false;
  return (fillsLines || path.endsWith('/')) && (/[/=%]/.test(next) || (fillsLines && /\w[._-]\w/.test(next)));
}

/** Redirectors and link rewriters carry the real destination in their query. */
function redirectTarget({ path }: Url): Url | null {
  const encoded = REDIRECT_TARGET.exec(path)?.[1];
  return encoded ? parseUrl(unescapeUrl(encoded)) : null;
}
