import { normaliseCidr, normaliseIp } from '../addresses.ts';
import { matchAt } from '../text.ts';
import { only, type Reading } from './candidate.ts';

const PREFIX = /\/\d{1,3}(?![\w/?%-]|\.\w)/y;
const SHORTEST_PREFIX = 8;

/** Reads the address between `start` and `end` as a range, if a prefix length follows it. */
export function readRange(text: string, start: number, end: number): Reading | null {
  const address = text.slice(start, end);
  const prefix = matchAt(PREFIX, text, end);
  const value = prefix && normaliseCidr(address + prefix);
  if (!value) return null;
  const bits = Number(prefix.slice(1));
  const isWholeNetwork = value === normaliseIp(address) + prefix;
  // In 203.0.113.9/2 the number is a path: nobody means a quarter of the internet.
  if (bits < SHORTEST_PREFIX && !isWholeNetwork) return null;
  const single = bits === (address.includes(':') ? 128 : 32) && normaliseIp(address);
  return only(single ? { kind: 'ip', value: single } : { kind: 'cidr', value }, start, end + prefix.length);
}
