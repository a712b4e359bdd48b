import { existsSync, writeFileSync } from 'node:fs';
import { readAttackExamples } from './attack-examples.ts';
import { fitReports } from './fit-reports.ts';
import { fitSentences } from './fit-sentences.ts';
import { readLabelledReports } from './labelled-reports.ts';

const MODEL_FILE = new URL('../../src/analysis/techniques/data/model.json', import.meta.url);

const [dataFolder] = process.argv.slice(2);
if (!dataFolder || !existsSync(dataFolder)) {
  console.error('Usage: npm run train:techniques -- DIR');
  console.error('DIR is the data folder described in docs/accuracy.md.');
  process.exit(2);
}

function entryPerLine(entries: object): string {
  const lines = Object.entries(entries).map(([key, value]) => `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return `{\n${lines.join(',\n')}\n  }`;
}

const sentences = fitSentences(readAttackExamples(dataFolder));
const report = fitReports(readLabelledReports(dataFolder), sentences);
writeFileSync(MODEL_FILE, `{\n  "sentences": ${entryPerLine(sentences)},\n  "report": ${entryPerLine(report)}\n}\n`);
console.log(`Wrote the weights of ${Object.keys(sentences).length} techniques to ${MODEL_FILE.pathname}`);
