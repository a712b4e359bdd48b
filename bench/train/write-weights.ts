import { existsSync, writeFileSync } from 'node:fs';
import type { Weights } from '../../src/analysis/regression.ts';

/** Runs a training command: fits weights on the data folder that it was given, and writes them into the source. */
export async function writeWeights(part: string, train: (dataFolder: string) => Weights | Promise<Weights>) {
  const [dataFolder] = process.argv.slice(2);
  if (!dataFolder || !existsSync(dataFolder)) {
    console.error(`Usage: npm run train:${part} -- DIR`);
    console.error('DIR is the data folder described in docs/accuracy.md.');
    process.exit(2);
  }
  const file = new URL(`../../src/analysis/${part}/data/weights.json`, import.meta.url);
  const weights = await train(dataFolder);
  writeFileSync(file, `${JSON.stringify(weights, null, 2)}\n`);
  console.log(`Wrote ${Object.keys(weights).length} weights to ${file.pathname}`);
}
