import { learn } from '../../src/analysis/knowledge.ts';
import { librariesOf } from '../eval/library.ts';
import { examplesOf, fitMatching, readOccurrences } from './occurrences.ts';
import { writeWeights } from './write-weights.ts';

await writeWeights('matching', async (dataFolder) => {
  const knowledge = learn((await librariesOf(dataFolder)).starter);
  const sets = (['short', 'mixed'] as const).map((set) => readOccurrences(dataFolder, set));
  return fitMatching(sets.map((items) => examplesOf(items, knowledge)));
});
