/** By row, then by column. */
type Figures = Record<string, Record<string, string | number>>;

/** One table of figures. To add one, write a file that exports it and list it in main.ts. */
export interface Measure {
  /** Selects it on the command line. */
  name: string;
  title: string;
  run(dataFolder: string): Figures | Promise<Figures>;
}

export interface Comparison {
  found: ReadonlySet<string>;
  expected: ReadonlySet<string>;
}

/** Counts are summed over reports before dividing, so a long report weighs more than a short one. */
export function score(comparisons: readonly Comparison[]): { precision: number; recall: number; f1: number } {
  let [right, found, expected] = [0, 0, 0];
  for (const comparison of comparisons) {
    right += [...comparison.found].filter((key) => comparison.expected.has(key)).length;
    found += comparison.found.size;
    expected += comparison.expected.size;
  }
  return { precision: ratio(right, found), recall: ratio(right, expected), f1: ratio(2 * right, found + expected) };
}

export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : Number((part / whole).toFixed(3));
}
