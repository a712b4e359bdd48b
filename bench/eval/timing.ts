const LARGE = 5_000_000;
const RUNS = 5;

export function fill(text: string): string {
  return ''.padEnd(LARGE, text);
}

/** The fastest run is the one least disturbed by other work on the machine. */
export function fastestMs(work: () => unknown): number {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

export const awkwardTexts = (real: string) => ({
  'one line': real.replace(/\s/g, ' '),
  '"a." repeated': fill('a.'),
  'one letter': fill('a'),
});
