import { type Span, sliceWhole } from './text.ts';

const MAX_EVIDENCE_LENGTH = 240;

/** The passage around a span, as written, cut between words where the span leaves room. */
export function evidenceFor(written: string, { start, end }: Span): string {
  const room = Math.max(0, MAX_EVIDENCE_LENGTH - (end - start));
  // What introduces a value usually says more than what follows it.
  const from = Math.max(0, start - Math.ceil((room * 2) / 3));
  const to = Math.min(written.length, from + MAX_EVIDENCE_LENGTH);
  const cutWord = from === 0 ? 0 : written.slice(from, start).search(/\s/) + 1;
  const lastBreak = to === written.length ? -1 : written.slice(end, to).search(/\s\S*$/);
  return sliceWhole(written, from + cutWord, lastBreak < 0 ? to : end + lastBreak).trim();
}
