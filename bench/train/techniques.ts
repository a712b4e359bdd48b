import { existsSync, writeFileSync } from 'node:fs';
import { fitWeights } from './fit-weights.ts';
import { readLabelledReports } from './labelled-reports.ts';

const WEIGHTS_FILE = new URL('../../src/analysis/techniques/data/weights.json', import.meta.url);

const [dataFolder] = process.argv.slice(2);
if (!dataFolder || !existsSync(dataFolder)) {
  console.error('Usage: npm run train:techniques -- DIR');
  console.error('DIR is the data folder described in docs/accuracy.md.');
  process.exit(2);
}

const weights = fitWeights(readLabelledReports(dataFolder));
writeFileSync(WEIGHTS_FILE, `${JSON.stringify(weights, null, 2)}\n`);
console.log(`Wrote ${Object.keys(weights).length} weights to ${WEIGHTS_FILE.pathname}`);
