import { normaliseIp, readNetwork } from '../addresses.ts';
import { matchAt } from '../text.ts';
import { only, type Reading } from './candidate.ts';

const PREFIX = /\/\d{1,3}(?![\w/?%-]|\.\w)/y;
const SHORTEST_PREFIX = 8;

/** Reads the address between `start` and `end` as a range, if a prefix length follows it. */
export function readRange(text: string, start: number, end: number): Reading | null {
  const address = text.slice(start, end);
  const prefix = matchAt(PREFIX, text, end);
  const network = prefix && readNetwork(address + prefix);
  if (!network) return null;
  // In 203.0.113.9/2 the number is a path: nobody means a quarter of the internet.
  const isPath = Number(prefix.slice(1)) < SHORTEST_PREFIX && network.value !== normaliseIp(address) + prefix;
  return isPath ? null : only(network, start, end + prefix.length);
}
