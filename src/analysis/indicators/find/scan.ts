import type { Candidate, Reading } from './candidate.ts';
import { NAME_LETTERS, readDotted } from './dotted.ts';
import { MIN_HASH_PIECE, readHash } from './hash.ts';
import { readIpv6 } from './ipv6.ts';
import { readLink } from './link.ts';

// Every value holds one of these. Prose holds few, so the search skips nearly all of it at native speed,
// and each reader looks back a bounded distance and resumes after what it read, which keeps the scan linear.
const ANCHOR = new RegExp(
  String.raw`\.[${NAME_LETTERS}]|:\/\/|:[\da-fA-F]{0,4}:|${'[\\da-fA-F]'.repeat(MIN_HASH_PIECE)}`,
  'g',
);

/** Everything shaped like an indicator in refanged text, in order. */
export function scan(text: string): Candidate[] {
  const found: Candidate[] = [];
  let position = 0;
  for (;;) {
    ANCHOR.lastIndex = position;
    const anchor = ANCHOR.exec(text);
    if (!anchor) return found;
    const { candidates, end } = read(text, anchor, found.at(-1)?.end ?? 0);
    found.push(...candidates);
    position = Math.max(end, anchor.index + 1);
  }
}

function read(text: string, { 0: mark, index }: RegExpExecArray, floor: number): Reading {
  if (mark.startsWith('.')) return readDotted(text, index, floor);
  if (mark === '://') return readLink(text, index, floor);
  if (mark.startsWith(':')) return readIpv6(text, index, floor);
  return readHash(text, index);
}
