import { findTechniqueIds, type Technique } from '../../src/analysis/identifiers/attack-ids.ts';
import { findTechniques } from '../../src/analysis/techniques/techniques.ts';
import { groupBy } from '../../src/platform/collections.ts';
import { fitWeights } from '../train/fit-weights.ts';
import { type LabelledReport, parentOf, readLabelledReports } from '../train/labelled-reports.ts';
import { type Comparison, type Measure, score } from './measure.ts';

const FOLDS = 5;

export const techniqueAccuracy: Measure = {
  name: 'techniques',
  title: `Techniques, ${FOLDS}-fold cross-validation by report`,
  run(dataFolder) {
    const reports = readLabelledReports(dataFolder);
    // The shipped weights have seen every report, so they are never scored.
    const heldOut = Array.from({ length: FOLDS }, (_, fold) => {
      const find = finderTrainedOn(reports.filter((_, at) => at % FOLDS !== fold));
      return reports.filter((_, at) => at % FOLDS === fold).map((report) => ({ report, ...compare(report, find) }));
    }).flat();
    const rows = [...groupBy(heldOut, ({ report }) => report.set)].map(([set, results]) => {
      const f1Of = (find: Finder) => score(results.map(({ report }) => compare(report, find))).f1;
      const figures = {
        reports: results.length,
        ...score(results),
        'f1, fitted on the other set': f1Of(finderTrainedOn(reports.filter((report) => report.set !== set))),
        'f1, written ids only': f1Of(findTechniqueIds),
      };
      return [set, figures];
    });
    return Object.fromEntries(rows);
  },
};

type Finder = (text: string) => Technique[];

function finderTrainedOn(reports: LabelledReport[]): Finder {
  const weights = fitWeights(reports);
  return (text) => findTechniques(text, weights);
}

function compare({ text, expected, counts }: LabelledReport, find: Finder): Comparison {
  const parents = find(text).map(({ id }) => parentOf(id));
  return { found: new Set(parents.filter(counts)), expected };
}
