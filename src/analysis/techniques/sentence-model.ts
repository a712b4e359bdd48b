/** One technique's logistic regression over a sentence's terms: stems, and pairs of neighbouring stems. */
export interface SentenceWeights {
  bias: number;
  terms: Record<string, number>;
}

interface Term {
  /** Technique number and weight, in turn. */
  weights: number[];
  pairs?: Map<string, Term>;
  lastSentence: number;
}

/** Gives the log-odds that a sentence describes each technique, in the order listed. The array is reused. */
export type SentenceScorer = (stems: readonly string[]) => Float32Array;

/** Long sentences hold more terms by chance, so each counts for less. */
export const termValue = (words: number): number => Math.sqrt(16 / Math.max(16, words));

export function sentenceScorer(techniques: readonly SentenceWeights[]): SentenceScorer {
  const index = new Map<string, Term>();
  techniques.forEach(({ terms }, technique) => {
    for (const wording in terms) {
      const space = wording.indexOf(' ');
      let term = termIn(index, space < 0 ? wording : wording.slice(0, space));
      if (space >= 0) {
        term.pairs ??= new Map();
        term = termIn(term.pairs, wording.slice(space + 1));
      }
      term.weights.push(technique, terms[wording] ?? 0);
    }
  });
  const biases = Float32Array.from(techniques, ({ bias }) => bias);
  const scores = new Float32Array(biases.length);
  let sentence = 0;

  function add(term: Term | undefined, value: number): void {
    if (!term || term.lastSentence === sentence) return;
    term.lastSentence = sentence;
    for (let at = 0; at < term.weights.length; at += 2) {
      const technique = term.weights[at] ?? 0;
      scores[technique] = (scores[technique] ?? 0) + (term.weights[at + 1] ?? 0) * value;
    }
  }

  return (stems) => {
    sentence += 1;
    scores.set(biases);
    const value = termValue(stems.length);
    let previous: Term | undefined;
    for (const stem of stems) {
      add(previous?.pairs?.get(stem), value);
      previous = index.get(stem);
      add(previous, value);
    }
    return scores;
  };
}

function termIn(index: Map<string, Term>, stem: string): Term {
  const term = index.get(stem) ?? { weights: [], lastSentence: 0 };
  index.set(stem, term);
  return term;
}
