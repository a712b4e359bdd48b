import { normaliseDomain } from '../hosts.ts';
import { matchAt, textBefore } from '../text.ts';
import type { IocKind } from '../types.ts';
import { nothingUntil, only, type Reading } from './candidate.ts';

/** The narrowest table column in which a wrapped hash is still found. */
export const MIN_HASH_PIECE = 10;
const KIND_BY_LENGTH: Record<number, IocKind> = { 32: 'md5', 40: 'sha1', 64: 'sha256' };
const SHA512_LENGTH = 128;
const HEX_RUN = /[\da-f]*/iy;
// A piece is a whole word, and not the start of a date, a page number, an address or a file name.
const NEXT_PIECE = /(?:-?[ \t]{0,8}(?:\r?\n[ \t]{0,40}){1,2}| )([\da-f]{1,128})(?![\w/:-]|\.\w)/iy;
const REST_OF_NAME = /[\w.-]{1,200}/y;
const ALGORITHM = /(?:(md5)|sha-?(1|256|512))\W{0,8}$/i;
const LENGTH_BY_SHA: Record<string, number> = { 1: 40, 256: 64, 512: SHA512_LENGTH };

export function readHash(text: string, start: number): Reading {
  const first = matchAt(HEX_RUN, text, start);
  const firstEnd = start + first.length;
  if (first.length > SHA512_LENGTH || /[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(firstEnd))) {
    return nothingUntil(firstEnd);
  }
  const { digits, end } = joinWrapped(text, start, first) ?? { digits: first, end: firstEnd };
  const kind = KIND_BY_LENGTH[digits.length];
  if (!kind || isPartOfName(text, end)) return nothingUntil(end);
  return only({ kind, value: digits.toLowerCase() }, start, end);
}

/** Joins the pieces of a hash that a page or a table cell broke, if they add up to a whole one. */
function joinWrapped(text: string, start: number, first: string): { digits: string; end: number } | null {
  let joined = null;
  let digits = first;
  NEXT_PIECE.lastIndex = start + first.length;
  for (let next = NEXT_PIECE.exec(text); next && digits.length < SHA512_LENGTH; next = NEXT_PIECE.exec(text)) {
    const piece = next[1] ?? '';
    if (piece.length > first.length + 2) break;
    digits += piece;
    if (isOneHash(digits, first, piece, labelledLength(text, start))) joined = { digits, end: NEXT_PIECE.lastIndex };
    // Lines are filled before they wrap, so a short piece is the last.
    if (piece.length < first.length - 2) break;
  }
  return joined;
}

function isOneHash(digits: string, first: string, last: string, labelled: number | null): boolean {
  if (!(digits.length in KIND_BY_LENGTH) && digits.length !== SHA512_LENGTH) return false;
  if (labelled !== null) return digits.length === labelled;
  if (!(first.length in KIND_BY_LENGTH)) return digits.length !== SHA512_LENGTH || first.length > 64;
  // The first piece is a hash by itself, so the next could be another, or a size or a date.
  return !(last.length in KIND_BY_LENGTH) && last.length > 8 && /[a-f]/i.test(last) && digits.length <= 64;
}

function labelledLength(text: string, start: number): number | null {
  const [, md5, sha = ''] = ALGORITHM.exec(textBefore(text, start, 16)) ?? [];
  return md5 ? 32 : (LENGTH_BY_SHA[sha] ?? null);
}

/** Tunnelling malware and cloud services put hexadecimal ids in host names. Samples are named `<hash>.zip`. */
function isPartOfName(text: string, end: number): boolean {
  const rest = matchAt(REST_OF_NAME, text, end);
  return text[end] === '@' || (!/^\.\w+\.?$/.test(rest) && normaliseDomain(`a${rest}`) !== null);
}
