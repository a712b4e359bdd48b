import type { Signals } from '../regression.ts';
import type { Cue } from './cues.ts';
import { type Evidence, firmCues } from './evidence.ts';

/** Few labelled reports have fewer characters than this, so the fitted weights say little about shorter texts. */
export const SHORT_REPORT = 4000;

/** Each technique and each cue is a signal of its own. */
export function signalsOf(id: string, evidence: Evidence, textLength: number): Signals {
  const cues = [...evidence.keys()];
  const firm = firmCues(evidence);
  const loose = cues.filter((cue) => !firm.includes(cue));
  const mentions = (some: Cue[]) => Math.log1p(some.reduce((sum, cue) => sum + (evidence.get(cue) ?? 0), 0));
  return [
    ['bias', 1],
    ['length', Math.log(Math.max(textLength, SHORT_REPORT) / SHORT_REPORT)],
    ['firm cues', Math.log(firm.length)],
    ['firm mentions', mentions(firm)],
    ['loose mentions', mentions(loose)],
    [id, 1],
    ...cues.map((cue): Signals[number] => [`${cue.id} ${cue.wording}`, 0.5]),
  ];
}
