import type { Span } from '../text.ts';
import type { Observable } from '../types.ts';
import type { Url } from '../urls.ts';

/** One place in the refanged text that has the shape of an indicator. */
export interface Candidate extends Observable, Span {
  url?: Url;
}

/** What a reader found at an anchor, and where scanning goes on. */
export interface Reading {
  candidates: Candidate[];
  end: number;
}

export function nothingUntil(end: number): Reading {
  return { candidates: [], end };
}

export function only(observable: Observable, start: number, end: number): Reading {
  return { candidates: [{ kind: observable.kind, value: observable.value, start, end }], end };
}
