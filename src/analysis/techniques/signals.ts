import type { Cue } from './cues.ts';
import { type Evidence, firmCues } from './evidence.ts';

/** Named numbers that the report model weighs. */
export type Signals = [name: string, value: number][];

/** Few labelled reports have fewer characters than this, so the fitted weights say little about shorter texts. */
export const SHORT_REPORT = 4000;

export function signalsOf(id: string, evidence: Evidence, textLength: number): Signals {
  const cues = [...evidence.cues.keys()];
  const firm = firmCues(evidence);
  const loose = cues.filter((cue) => !firm.includes(cue));
  const mentions = (some: Cue[]) => Math.log1p(some.reduce((sum, cue) => sum + (evidence.cues.get(cue) ?? 0), 0));
  return [
    ['bias', 1],
    ['length', Math.log(Math.max(textLength, SHORT_REPORT) / SHORT_REPORT)],
    ['any firm cue', Math.min(1, firm.length)],
    ['firm cues', Math.log1p(firm.length)],
    ['firm mentions', mentions(firm)],
    ['loose mentions', mentions(loose)],
    ['best sentence', evidence.best],
    ['best cued sentence', evidence.bestCued],
    ['all sentences', Math.log1p(evidence.total)],
    [id, 1],
    ...cues.map((cue): Signals[number] => [`${cue.id} ${cue.wording}`, 0.5]),
  ];
}

export function weigh(signals: Signals, weights: Record<string, number>): number {
  return signals.reduce((sum, [name, value]) => sum + value * (weights[name] ?? 0), 0);
}
