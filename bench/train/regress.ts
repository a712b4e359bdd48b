import { type Signals, sigmoid, type Weights } from '../../src/analysis/regression.ts';

export interface Case {
  signals: Signals;
  right: boolean;
}

interface Fitting {
  steps: number;
  /** How hard each weight is pulled towards its prior, which is zero unless given. */
  shrinkage: number;
  priors?: Weights;
}

const RATE = 0.5;

/** Fits a logistic regression by full-batch AdaGrad, so the same cases always give the same weights. */
export function regress(cases: Case[], { steps, shrinkage, priors = {} }: Fitting): Weights {
  const parameters = new Map<string, { prior: number; weight: number; slope: number; squares: number }>();
  const rows = cases.map(({ signals, right }) => ({
    right,
    inputs: signals.map(([name, value]) => {
      const prior = priors[name] ?? 0;
      const parameter = parameters.get(name) ?? { prior, weight: prior, slope: 0, squares: 1 };
      parameters.set(name, parameter);
      return { parameter, value };
    }),
  }));
  for (let step = 0; step < steps; step += 1) {
    for (const { inputs, right } of rows) {
      const error =
        Number(right) - sigmoid(inputs.reduce((sum, { parameter, value }) => sum + parameter.weight * value, 0));
      for (const { parameter, value } of inputs) parameter.slope += error * value;
    }
    for (const parameter of parameters.values()) {
      const slope = parameter.slope - shrinkage * (parameter.weight - parameter.prior);
      parameter.squares += slope ** 2;
      parameter.weight += (RATE * slope) / Math.sqrt(parameter.squares);
      parameter.slope = 0;
    }
  }
  const weights = [...parameters].map(([name, { weight }]) => [name, Number(weight.toFixed(2))] as const);
  return Object.fromEntries(weights.filter(([, weight]) => weight !== 0).sort(([a], [b]) => (a < b ? -1 : 1)));
}
