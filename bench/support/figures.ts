export const whole = (value: number) => Math.round(value).toLocaleString('en-US');

/** Milliseconds that the work took, with its result. */
export async function timed<T>(work: () => Promise<T>): Promise<[number, T]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

/** The nearest-rank percentile. */
export const percentile = (values: number[], rank: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? Number.NaN;

export const medianAndP95 = (times: number[]) => [50, 95].map((rank) => percentile(times, rank).toFixed(1));
