import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { MEGABYTE } from '../sizes.ts';

export interface ThreadLimits {
  seconds: number;
  megabytes: number;
  /** How long an idle thread is kept; for good unless stated. */
  idleSeconds?: number;
  /** For tasks that may fill buffers, which a thread's own limit does not count. */
  watchesProcess?: true;
}

export class LimitExceeded extends Error {}

export interface Threads<Input, Output> {
  run(input: Input): Promise<Output>;
  close(): Promise<void>;
}

/** Runs the default export of a built module, named by its path under dist/, off the event loop. */
export function createThreads<Input, Output>(module: string, limits: ThreadLimits): Threads<Input, Output> {
  const maxThreads = Math.min(4, Math.max(2, availableParallelism() - 1));
  const pool = new Piscina<Input, Output>({
    filename: createRequire(import.meta.url).resolve(`#dist/${module}`),
    minThreads: 0,
    maxThreads,
    idleTimeout: (limits.idleSeconds ?? Number.POSITIVE_INFINITY) * 1000,
    resourceLimits: { maxOldGenerationSizeMb: limits.megabytes },
  });
  // A thread that dies between tasks is replaced; unheard, its error event would end the process.
  pool.on('error', () => {});

  // Tasks wait here and not in the pool, so that time spent waiting does not count against their limit.
  const inTurn = pLimit(maxThreads);

  /** Memory can be measured only for the whole process, so it may grow by the limit of each task at work, and a margin. */
  function watchGrowth(onExcess: () => void): NodeJS.Timeout {
    const before = process.memoryUsage.rss();
    let atWork = 0;
    return setInterval(() => {
      atWork = Math.max(atWork, inTurn.activeCount);
      if (process.memoryUsage.rss() - before > (atWork + 0.5) * limits.megabytes * MEGABYTE) onExcess();
    }, 50);
  }

  async function run(input: Input): Promise<Output> {
    const signal = AbortSignal.timeout(limits.seconds * 1000);
    const swollen = new AbortController();
    const watch = limits.watchesProcess && watchGrowth(() => swollen.abort());
    try {
      return await pool.run(input, { signal: AbortSignal.any([signal, swollen.signal]) });
    } catch (error) {
      if (signal.aborted) throw new LimitExceeded(`it took longer than ${limits.seconds} seconds`);
      if (swollen.signal.aborted || (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY') {
        throw new LimitExceeded(`it needed more than ${limits.megabytes} MB of memory`);
      }
      throw error;
    } finally {
      clearInterval(watch);
    }
  }

  return { run: (input) => inTurn(run, input), close: () => pool.destroy() };
}
