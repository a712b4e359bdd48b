import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';

export interface ThreadLimits {
  seconds: number;
  megabytes: number;
  /** How long an idle thread is kept; for good unless stated. */
  idleSeconds?: number;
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

  async function run(input: Input): Promise<Output> {
    const signal = AbortSignal.timeout(limits.seconds * 1000);
    try {
      return await pool.run(input, { signal });
    } catch (error) {
      if (signal.aborted) throw new LimitExceeded(`it took longer than ${limits.seconds} seconds`);
      if ((error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY') {
        throw new LimitExceeded(`it needed more than ${limits.megabytes} MB of memory`);
      }
      throw error;
    }
  }

  return { run: (input) => inTurn(run, input), close: () => pool.destroy() };
}
