import { scan } from '../../src/analysis/indicators/find/scan.ts';
import { refang } from '../../src/analysis/indicators/refang.ts';
import { readRows } from './data.ts';
import { asLabel, type Label } from './indicator-labels.ts';
import type { Measure } from './measure.ts';

interface Case {
  kind: string;
  text: string;
  expect: Label[];
  reject: string[];
}

export const extractionCases: Measure = {
  name: 'cases',
  title: 'Known faults of extractors, before any judgement',
  run(dataFolder) {
    const all = readRows<Case>(dataFolder, 'labelled/extraction-cases.jsonl');
    const cases = all.filter(({ kind }) => !kind.startsWith('entity-'));
    const failed = cases.filter((each) => !passes(each)).map(({ kind }) => kind);
    return { indicators: { cases: cases.length, passed: cases.length - failed.length, failed: failed.join(', ') } };
  },
};

function passes({ text, expect, reject }: Case): boolean {
  const found = scan(refang(text))
    .flatMap((candidate) => (candidate.url ? [candidate, candidate.url.host] : [candidate]))
    .map(asLabel);
  return (
    expect.every((wanted) => found.some(({ type, value }) => type === wanted.type && value === wanted.value)) &&
    !found.some(({ value }) => reject.includes(value))
  );
}
