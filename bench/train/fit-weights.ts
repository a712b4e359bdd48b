import { findTechniqueIds } from '../../src/analysis/identifiers/attack-ids.ts';
import { readEvidence } from '../../src/analysis/techniques/evidence.ts';
import { type Signals, sigmoid, signalsOf, type Weights } from '../../src/analysis/techniques/signals.ts';
import { type LabelledReport, parentOf } from './labelled-reports.ts';

// Full-batch AdaGrad, so the same reports always give the same weights.
const STEPS = 300;
const RATE = 0.5;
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
  return regress(cases);
}

function regress(cases: { signals: Signals; right: boolean }[]): Weights {
  const parameters = new Map<string, { weight: number; slope: number; squares: number }>();
  const rows = cases.map(({ signals, right }) => ({
    right,
    inputs: signals.map(([name, value]) => {
      const parameter = parameters.get(name) ?? { weight: 0, slope: 0, squares: 1 };
      parameters.set(name, parameter);
      return { parameter, value };
    }),
  }));
  for (let step = 0; step < STEPS; step += 1) {
    for (const { inputs, right } of rows) {
      const error =
        Number(right) - sigmoid(inputs.reduce((sum, { parameter, value }) => sum + parameter.weight * value, 0));
      for (const { parameter, value } of inputs) parameter.slope += error * value;
    }
    for (const parameter of parameters.values()) {
      const slope = parameter.slope - SHRINKAGE * parameter.weight;
      parameter.squares += slope ** 2;
      parameter.weight += (RATE * slope) / Math.sqrt(parameter.squares);
      parameter.slope = 0;
    }
  }
  const weights = [...parameters].map(([name, { weight }]) => [name, Number(weight.toFixed(2))] as const);
  return Object.fromEntries(weights.filter(([, weight]) => weight !== 0).sort(([a], [b]) => (a < b ? -1 : 1)));
}
