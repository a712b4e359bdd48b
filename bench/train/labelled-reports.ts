import { readRows } from '../eval/data.ts';

export interface LabelledReport {
  set: string;
  text: string;
  /** Parent ids. */
  expected: Set<string>;
  /** Whether the set's annotators looked for a parent technique at all. */
  counts(id: string): boolean;
}

interface Row {
  title: string;
  text: string;
  techniques: string[];
}

export const parentOf = (id: string): string => id.slice(0, 5);

export function readLabelledReports(folder: string): LabelledReport[] {
  const annoCtr = readRows<Row>(folder, 'labelled/entities-annoctr.jsonl.gz');
  const tram = readRows<Row>(folder, 'labelled/techniques-tram.jsonl.gz');
  const inTram = new Set(tram.flatMap(({ techniques }) => techniques.map(parentOf)));
  return [
    ...annoCtr.map((row) => labelled('AnnoCTR', row, () => true)),
    ...tram.map((row) => labelled('TRAM', row, (id) => inTram.has(id))),
  ];
}

function labelled(set: string, { title, text, techniques }: Row, counts: (id: string) => boolean): LabelledReport {
  return { set, text: `${title}\n${text}`, expected: new Set(techniques.map(parentOf)), counts };
}
