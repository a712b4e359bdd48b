import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Engine } from '../support/deployment.ts';
import { whole } from '../support/figures.ts';

/** By their headings. */
export type Figures = Record<string, number>;

export interface Line {
  engine: Engine;
  reports: number;
  section: string;
  label: string;
  account?: 'plain' | 'private' | undefined;
  figures: Figures;
  error?: string;
}

export const nameOf = ({ label, account }: Pick<Line, 'label' | 'account'>) =>
  account ? `${label} [${account}]` : label;

export function show(value: number | undefined): string {
  if (value === undefined) return '';
  return Number.isInteger(value) || Math.abs(value) >= 100 ? whole(value) : value.toFixed(value < 10 ? 2 : 1);
}

const showAll = ({ figures, error }: Line) =>
  error
    ? `FAILED: ${error}`
    : Object.entries(figures)
        .map(([heading, value]) => `${heading} ${show(value)}`)
        .join(', ');

const keyOf = (line: Line) => `${line.engine} ${line.reports} ${line.section} ${nameOf(line)}`;

/** The lines of a file, in which one that is measured again takes the place of the earlier. */
export function openResults(file: string) {
  const earlier: Line[] = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
  const lines = new Map(earlier.map((line) => [keyOf(line), line]));
  return {
    all: () => [...lines.values()],
    add(line: Line): void {
      // A section that failed as a whole has a line with no label.
      lines.delete(keyOf({ ...line, label: '', account: undefined }));
      lines.set(keyOf(line), line);
      console.log(`${nameOf(line).padEnd(76)} ${showAll(line)}`);
    },
    save: () => writeFileSync(file, `[${[...lines.values()].map((line) => JSON.stringify(line)).join(',\n')}]\n`),
  };
}
