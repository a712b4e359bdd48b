import { knownTechniques } from '../../src/analysis/identifiers/attack-ids.ts';
import { sigmoid } from '../../src/analysis/techniques/evidence.ts';
import { type SentenceWeights, termValue } from '../../src/analysis/techniques/sentence-model.ts';
import type { Example } from './attack-examples.ts';

const MIN_EXAMPLES = 20;
const MIN_TERM_COUNT = 4;
const EPOCHS = 4;
const RATE = 0.4;
const MAX_TERMS = 40;
const MIN_WEIGHT = 0.3;

const termsOf = (stems: string[]) => new Set([...stems, ...stems.slice(1).map((stem, at) => `${stems[at]} ${stem}`)]);

/** Fits one logistic regression a technique, against the examples of all the others. */
export function fitSentences(examples: Example[]): Record<string, SentenceWeights> {
  const termSets = examples.map(({ stems }) => termsOf(stems));
  const counts = new Map<string, number>();
  for (const terms of termSets) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const vocabulary = [...counts].filter(([, count]) => count >= MIN_TERM_COUNT).map(([term]) => term);
  const numbers = new Map(vocabulary.map((term, number) => [term, number]));
  const rows = examples.map(({ stems, techniques }, at) => ({
    terms: Int32Array.from([...(termSets[at] ?? [])].flatMap((term) => numbers.get(term) ?? [])),
    value: termValue(stems.length),
    techniques,
    // Multiples of the golden ratio shuffle the examples the same way on every run.
    place: (at * 0.6180339887) % 1,
  }));
  rows.sort((a, b) => a.place - b.place);

  const fitted: Record<string, SentenceWeights> = {};
  for (const id of knownTechniques().map(({ id }) => id)) {
    const labels = Uint8Array.from(rows, ({ techniques }) => Number(techniques.has(id)));
    if (labels.reduce((sum, label) => sum + label, 0) < MIN_EXAMPLES) continue;
    const full = descend(rows, labels, vocabulary.length);
    // Keep the terms that do most work, then fit again so that they make up for the rest.
    const worth = (term: number) =>
      Math.abs(full.weights[term] ?? 0) * Math.log(counts.get(vocabulary[term] ?? '') ?? 1);
    const kept = [...vocabulary.keys()]
      .filter((term) => (full.weights[term] ?? 0) > MIN_WEIGHT)
      .sort((a, b) => worth(b) - worth(a))
      .slice(0, MAX_TERMS);
    const isKept = new Uint8Array(vocabulary.length);
    for (const term of kept) isKept[term] = 1;
    const { bias, weights } = descend(rows, labels, vocabulary.length, isKept);
    const terms = kept
      .map((term) => [vocabulary[term] ?? '', Number((weights[term] ?? 0).toFixed(1))] as const)
      .filter(([, weight]) => weight >= MIN_WEIGHT)
      .sort((a, b) => b[1] - a[1]);
    fitted[id] = { bias: Number(bias.toFixed(1)), terms: Object.fromEntries(terms) };
  }
  return fitted;
}

/** AdaGrad, with weights held at zero or above: a sentence about two techniques counts for both. */
function descend(rows: { terms: Int32Array; value: number }[], labels: Uint8Array, size: number, isKept?: Uint8Array) {
  const weights = new Float32Array(size);
  const squares = new Float32Array(size).fill(0.5);
  let bias = -6;
  for (let epoch = 0; epoch < EPOCHS; epoch += 1) {
    rows.forEach(({ terms, value }, row) => {
      let sum = 0;
      for (let at = 0; at < terms.length; at += 1) sum += weights[terms[at] ?? 0] ?? 0;
      const error = (labels[row] ?? 0) - sigmoid(bias + sum * value);
      bias += 0.02 * error;
      if (Math.abs(error) < 0.005) return;
      for (const term of terms) {
        if (isKept && !isKept[term]) continue;
        const square = (squares[term] ?? 0) + (error * value) ** 2;
        squares[term] = square;
        weights[term] = Math.max(0, (weights[term] ?? 0) + (RATE * error * value) / Math.sqrt(square));
      }
    });
  }
  return { bias, weights };
}
