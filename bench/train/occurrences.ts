import { analyse } from '../../src/analysis/analyse.ts';
import type { Knowledge } from '../../src/analysis/knowledge.ts';
import { type Card, cardOf, countedWords, periodOf, recentPeriods } from '../../src/analysis/matching/card.ts';
import { type Candidate, compare, FOUNDERS } from '../../src/analysis/matching/decide.ts';
import type { Signature } from '../../src/analysis/matching/signature.ts';
import { filedTerms, REPORTS_PER_TERM, shortlist, soughtTerms } from '../../src/analysis/matching/terms.ts';
import type { Weights } from '../../src/analysis/regression.ts';
import { unique } from '../../src/platform/collections.ts';
import type { Micros } from '../../src/platform/time.ts';
import { readRows } from '../eval/data.ts';
import priors from './matching-priors.json' with { type: 'json' };
import { type Case, regress } from './regress.ts';

export type SetName = 'short' | 'mixed' | 'leaks';

export interface LabelledItem {
  title: string;
  text: string;
  source: string;
  url: string | null;
  published_at: string;
  occurrence: string;
}

export interface Example {
  signature: Signature;
  publishedAt: Micros;
  occurrence: string;
}

export const readOccurrences = (dataFolder: string, set: SetName) =>
  readRows<LabelledItem>(dataFolder, `labelled/occurrences-${set}.jsonl.gz`);

export const examplesOf = (items: LabelledItem[], knowledge: Knowledge): Example[] =>
  items.map((item) => ({
    signature: analyse({ ...item, hints: [] }, knowledge).signature,
    publishedAt: Date.parse(item.published_at) * 1000,
    occurrence: item.occurrence,
  }));

/** Files the examples in turn, in memory, as the store would. `place` chooses each one's occurrence. */
function replay(
  examples: Example[],
  place: (example: Example, card: Card, candidates: Candidate[], filed: Candidate[]) => string,
): Candidate[] {
  const filed: Candidate[] = [];
  const index = new Map<string, { arrival: number; publishedAt: Micros }[]>();
  const counts = new Map<number, Map<string, number>>();
  const countsIn = (period: number) => counts.getOrInsertComputed(period, () => new Map<string, number>());
  for (const example of examples) {
    const { signature, publishedAt } = example;
    const card = cardOf(signature, publishedAt, (word) =>
      recentPeriods(publishedAt).reduce((sum, period) => sum + (countsIn(period).get(word) ?? 0), 0),
    );
    const sought = soughtTerms(card);
    const hits = sought.flatMap(({ term, reach }) =>
      (index.get(term) ?? [])
        .filter((entry) => Math.abs(entry.publishedAt - publishedAt) <= reach)
        .slice(-REPORTS_PER_TERM)
        .map(({ arrival }) => ({ term, report_id: String(arrival), arrived_at: arrival })),
    );
    const candidates = shortlist(sought, hits).flatMap((arrival) => filed[Number(arrival)] ?? []);
    const founders = unique(candidates.map(({ occurrence }) => occurrence)).flatMap((occurrence) =>
      filed.filter((earlier) => earlier.occurrence === occurrence).slice(0, FOUNDERS),
    );
    const occurrence = place(example, card, unique([...candidates, ...founders]), filed);
    const current = countsIn(periodOf(publishedAt));
    if (!filed.some((earlier) => earlier.occurrence === occurrence))
      for (const word of countedWords(signature)) current.set(word, (current.get(word) ?? 0) + 1);
    for (const term of filedTerms(card)) index.getOrInsert(term, []).push({ arrival: filed.length, publishedAt });
    filed.push({ occurrence, card });
  }
  return filed;
}

/** Each case is a report and a candidate occurrence, with the earlier reports grouped as labelled. */
export function fitMatching(sets: Example[][]): Weights {
  const cases: Case[] = [];
  for (const examples of sets) {
    replay(examples, ({ occurrence }, card, candidates) => {
      for (const comparison of compare(card, candidates)) {
        if ('signals' in comparison) cases.push({ ...comparison, right: comparison.occurrence === occurrence });
      }
      return occurrence;
    });
  }
  return regress(cases, { steps: 1000, shrinkage: 1, priors });
}
