import { fitWeights } from './fit-weights.ts';
import { readLabelledReports } from './labelled-reports.ts';
import { writeWeights } from './write-weights.ts';

await writeWeights('techniques', (dataFolder) => fitWeights(readLabelledReports(dataFolder)));
