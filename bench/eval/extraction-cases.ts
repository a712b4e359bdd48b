import { buildDictionary, type Dictionary } from '../../src/analysis/entities/dictionary.ts';
import { findEntities } from '../../src/analysis/entities/entities.ts';
import { scan } from '../../src/analysis/indicators/find/scan.ts';
import { refang } from '../../src/analysis/indicators/refang.ts';
import { findCountries } from '../../src/analysis/profile/regions.ts';
import { readRows } from './data.ts';
import { asLabel, type Label } from './indicator-labels.ts';
import { librariesOf } from './library.ts';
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
  async run(dataFolder) {
    const all = readRows<Case>(dataFolder, 'labelled/extraction-cases.jsonl');
    const isAboutEntities = ({ kind }: Case) => kind.startsWith('entity-');
    const entities = Object.entries(await librariesOf(dataFolder)).map(([library, { threats }]) => {
      const dictionary = buildDictionary(threats);
      return [
        `entities, ${library} library`,
        tally(all.filter(isAboutEntities), (text) => entitiesIn(text, dictionary)),
      ];
    });
    return {
      indicators: tally(
        all.filter((each) => !isAboutEntities(each)),
        candidatesIn,
      ),
      ...Object.fromEntries(entities),
    };
  },
};

function candidatesIn(text: string): Label[] {
  return scan(refang(text))
    .flatMap((candidate) => (candidate.url ? [candidate, candidate.url.host] : [candidate]))
    .map(asLabel);
}

function entitiesIn(text: string, dictionary: Dictionary): Label[] {
  const { entities } = findEntities(text, [], dictionary);
  return [
    ...entities.flatMap(({ type, name, mentions }) => [name, ...mentions].map((value) => ({ type, value }))),
    ...findCountries(text).map(({ code }) => ({ type: 'country', value: code })),
  ];
}

function tally(cases: Case[], find: (text: string) => Label[]) {
  const failed = cases.filter((each) => !passes(each, find(each.text))).map(({ kind }) => kind);
  return { cases: cases.length, passed: cases.length - failed.length, failed: failed.join(', ') };
}

function passes({ expect, reject }: Case, found: Label[]): boolean {
  return (
    expect.every((wanted) => found.some(({ type, value }) => type === wanted.type && value === wanted.value)) &&
    !found.some(({ value }) => reject.includes(value))
  );
}
