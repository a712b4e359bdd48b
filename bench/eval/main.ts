import { existsSync } from 'node:fs';
import { entityAccuracy } from './entity-accuracy.ts';
import { entitySpeed } from './entity-speed.ts';
import { extractionCases } from './extraction-cases.ts';
import { indicatorAccuracy } from './indicator-accuracy.ts';
import { indicatorLinearity, indicatorSpeed } from './indicator-speed.ts';
import { largestOccurrences, occurrenceAccuracy } from './occurrence-accuracy.ts';
import { standards } from './standards.ts';
import { supplierAccuracy } from './supplier-accuracy.ts';
import { techniqueAccuracy } from './technique-accuracy.ts';
import { techniqueSpeed } from './technique-speed.ts';
import { victimAccuracy } from './victim-accuracy.ts';

const MEASURES = [
  indicatorAccuracy,
  entityAccuracy,
  extractionCases,
  indicatorSpeed,
  indicatorLinearity,
  entitySpeed,
  techniqueAccuracy,
  techniqueSpeed,
  occurrenceAccuracy,
  largestOccurrences,
  supplierAccuracy,
  victimAccuracy,
  standards,
];
const NAMES = MEASURES.map(({ name }) => name);

const [dataFolder, ...chosen] = process.argv.slice(2);
if (!dataFolder || !existsSync(dataFolder) || chosen.some((name) => !NAMES.includes(name))) {
  console.error(`Usage: npm run eval -- DIR [${NAMES.join('] [')}]`);
  console.error('DIR is the data folder described in docs/accuracy.md.');
  process.exit(2);
}

for (const { title, run } of MEASURES.filter(({ name }) => chosen.length === 0 || chosen.includes(name))) {
  console.log(`\n${title}`);
  console.table(await run(dataFolder));
}
