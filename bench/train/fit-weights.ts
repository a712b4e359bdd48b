import { findTechniqueIds } from '../../src/analysis/identifiers/attack-ids.ts';
import type { Weights } from '../../src/analysis/regression.ts';
import { readEvidence } from '../../src/analysis/techniques/evidence.ts';
import { signalsOf } from '../../src/analysis/techniques/signals.ts';
import { type LabelledReport, parentOf } from './labelled-reports.ts';
import { regress } from './regress.ts';

const STEPS = 300;
/** Pulls each weight towards zero, which matters most for a technique or cue that few reports hold. */
const SHRINKAGE = 2;

/** Fits the logistic regression that decides, from a report's evidence, whether an analyst would list a technique. */
export function fitWeights(reports: LabelledReport[]): Weights {
  const cases = reports.flatMap(({ text, expected, counts }) => {
    const written = findTechniqueIds(text).map(({ id }) => parentOf(id));
    return [...readEvidence(text)]
      .filter(([id]) => counts(id) && !written.includes(id))
      .map(([id, evidence]) => ({ signals: signalsOf(id, evidence, text.length), right: expected.has(id) }));
  });
  return regress(cases, { steps: STEPS, shrinkage: SHRINKAGE });
}
