import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export function readText(folder: string, file: string): string {
  const bytes = readFileSync(join(folder, file));
  return (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
}

/** Reads a JSON Lines file. */
export function readRows<Row>(folder: string, file: string): Row[] {
  const lines = readText(folder, file).split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => JSON.parse(line));
}
