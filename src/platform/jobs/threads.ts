import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { createRoom } from '../room.ts';
import { MEGABYTE } from '../sizes.ts';
import { builtModule, OutOfMemory, runApart } from './apart.ts';
import { isMuch, reservedMemory } from './memory.ts';

export interface ThreadLimits {
  seconds: number;
  megabytes: number;
  /** How long an idle thread is kept; for good unless stated. */
  idleSeconds?: number;
  /** The last thread is kept however long it is idle. */
  keepsOne?: true;
  /** For tasks that may fill buffers, which a thread's own limit does not count. */
  watchesProcess?: true;
}

/** The largest inputs need half of the usual time on an idle machine, and must not fail on a busy one. */
const PATIENCE_WITH_LARGE = 4;

/** V8 would give each thread 96 MB for new objects. */
const YOUNG_MEGABYTES = 24;

export class LimitExceeded extends Error {}

export interface Threads<Input, Output> {
  /** The tasks of one `party` never take every thread. */
  run(input: Input, party?: unknown): Promise<Output>;
  close(): Promise<void>;
}

/**
 * Runs the default export of a built module, named by its path under dist/, off the event loop. A task for which
 * `memoryFor` expects many bytes gets a process in place of a thread.
 */
export function createThreads<Input, Output>(
  module: string,
  limits: ThreadLimits,
  memoryFor: (input: Input) => number = () => 0,
): Threads<Input, Output> {
  const maxThreads = Math.min(4, Math.max(2, availableParallelism() - 1));
  let pool: Piscina<Input, Output> | undefined;
  let isClosed = false;

  function openPool(): Piscina<Input, Output> {
    if (isClosed) throw new Error('The threads have been closed.');
    const opened = new Piscina<Input, Output>({
      filename: builtModule(module),
      minThreads: limits.keepsOne ? 1 : 0,
      maxThreads,
      idleTimeout: (limits.idleSeconds ?? Number.POSITIVE_INFINITY) * 1000,
      resourceLimits: { maxOldGenerationSizeMb: limits.megabytes, maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
      // Or an idle thread would block, and run no timer.
      atomics: 'disabled',
    });
    // A thread that dies between tasks is replaced; unheard, its error event would end the process.
    opened.on('error', () => {});
    return opened;
  }

  // Tasks wait here and not in the pool, so that time spent waiting does not count against their limit.
  const room = createRoom({ total: maxThreads, each: maxThreads - 1 });

  /** Memory can be measured only for the whole process, so it may grow by the limit of each task at work, and a margin. */
  function watchGrowth(onExcess: () => void): NodeJS.Timeout {
    const before = process.memoryUsage.rss();
    const each = limits.megabytes * MEGABYTE;
    let allowed = 0;
    return setInterval(() => {
      allowed = Math.max(allowed, room.taken() * each + Math.max(each / 4, reservedMemory() / 2));
      if (process.memoryUsage.rss() - before > allowed) onExcess();
    }, 50);
  }

  async function run(input: Input, party: unknown = Symbol()): Promise<Output> {
    const leave = await room.enter(party);
    const expected = memoryFor(input);
    const isLarge = isMuch(expected);
    const megabytes = Math.max(limits.megabytes, Math.ceil(expected / MEGABYTE));
    const seconds = limits.seconds * (isLarge ? PATIENCE_WITH_LARGE : 1);
    const signal = AbortSignal.timeout(seconds * 1000);
    const swollen = new AbortController();
    const watch = limits.watchesProcess && !isLarge ? watchGrowth(() => swollen.abort()) : undefined;
    try {
      if (isLarge) return await runApart(module, input, megabytes, signal);
      pool ??= openPool();
      return await pool.run(input, { signal: AbortSignal.any([signal, swollen.signal]) });
    } catch (error) {
      if (signal.aborted) throw new LimitExceeded(`it took longer than ${seconds} seconds`);
      const isFull =
        error instanceof OutOfMemory || (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
      if (isFull || swollen.signal.aborted) throw new LimitExceeded(`it needed more than ${megabytes} MB of memory`);
      throw error;
    } finally {
      clearInterval(watch);
      leave();
    }
  }

  async function close(): Promise<void> {
    isClosed = true;
    await pool?.destroy();
  }

  return { run, close };
}
