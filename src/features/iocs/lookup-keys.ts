import { boundsOf } from '../../analysis/indicators/addresses.ts';
import type { Observable } from '../../analysis/indicators/types.ts';
import { unique } from '../../platform/collections.ts';

/** The keys of the ranges that could hold this address: those filed under none, one and two of its first bytes. */
function rangeKeys(address: string): string[] {
  const bytes = boundsOf(address)?.first ?? [];
  return [0, 1, 2].map((length) => `range ${bytes.length} ${bytes.slice(0, length).join('.')}`);
}

/** What a value is filed under. Case and a URL's scheme are left out, as people type them unreliably. */
export function lookupKey({ kind, value }: Observable): string {
  if (kind === 'cidr') return rangeKeys(value)[Math.min(2, Number(value.split('/')[1]) >> 3)] ?? value;
  const folded = value.toLowerCase();
  return kind === 'url' ? folded.replace(/^[a-z][a-z\d+.-]*:\/\//, '').replace(/\/$/, '') : folded;
}

export const keysToLookUp = (typed: Observable) =>
  typed.kind === 'ip' || typed.kind === 'cidr'
    ? unique([lookupKey(typed), ...rangeKeys(typed.value)])
    : [lookupKey(typed)];

/** Ranges share keys, so one that a key brought up may still not hold the address or range asked for. */
export function holds(range: string, inner: string): boolean {
  const [outer, asked] = [boundsOf(range), boundsOf(inner)];
  const order = (a: number[], b: number[]) => Buffer.compare(Buffer.from(a), Buffer.from(b));
  return !!outer && !!asked && order(outer.first, asked.first) <= 0 && order(asked.last, outer.last) <= 0;
}
