import { normaliseIp } from '../addresses.ts';
import { matchAt, runStart } from '../text.ts';
import { nothingUntil, only, type Reading } from './candidate.ts';
import { readRange } from './range.ts';

const GROUPS = /[\da-f:]*(?:(?:\.\d{1,3}){3})?/iy;
const GROUP_DIGITS = 4;

export function readIpv6(text: string, colon: number, floor: number): Reading {
  let start = runStart(/[\da-f]/i, text, colon, Math.max(floor, colon - GROUP_DIGITS));
  // What precedes the colon may be the end of a label, as in "addr:2001:db8::1".
  const afterLabel = /\w/.test(text.charAt(start - 1)) || start === colon;
  if (afterLabel && text[colon + 1] !== ':') start = colon + 1;
  const run = matchAt(GROUPS, text, start);
  const written = run.endsWith(':') && !run.endsWith('::') ? run.slice(0, -1) : run;
  const end = start + written.length;

  // Scope operators in code (Face::add) are valid addresses too, but have no digit or touch other letters.
  const standsApart = !/\w/.test(text.charAt(start - 1) + text.charAt(end));
  const value = standsApart && /\d/.test(written) && normaliseIp(written);
  if (value) return readRange(text, start, end) ?? only({ kind: 'ip', value }, start, end);
  // The last group may begin another value.
  return nothingUntil(start + run.lastIndexOf(':'));
}
