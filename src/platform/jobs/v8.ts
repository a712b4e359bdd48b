import { Session } from 'node:inspector/promises';
import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { MEGABYTE } from '../sizes.ts';

const QUIET_MS = 10_000;
/** The share of its time that a thread at rest spends on sweeps and the odd call. */
const AT_REST = 0.02;
const WORTH_FREEING = 24 * MEGABYTE;

/** On a machine with memory to spare, V8 would let garbage grow to several times what is in use. */
export const SLOW_GROWTH = '--heap-growing-percent=30';

/** The flags hold for the process's threads too. */
export function tuneForServing(): void {
  setFlagsFromString(SLOW_GROWTH);
  // Where a batch of rows outlives one collection, V8 would take all later rows for long-lived, and keep their garbage.
  setFlagsFromString('--no-allocation-site-pretenuring');
  shrinkAtRest();
}

const heapBytes = () => getHeapStatistics().total_physical_size;

/** Unlike `gc()`, this also hands the emptied pages back to the system. The session opens no port. */
export async function compactHeap(): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // The answer comes from inside the collector, where the session must not be closed.
  await setImmediate();
  session.disconnect();
}

/** V8 collects garbage only while it allocates, so a thread would keep all that its last burst of work took. */
export function shrinkAtRest(): void {
  let settled = 0;
  let last = performance.eventLoopUtilization();
  setInterval(async () => {
    const { utilization } = performance.eventLoopUtilization(last);
    last = performance.eventLoopUtilization();
    if (utilization > AT_REST || heapBytes() < settled + WORTH_FREEING) return;
    await compactHeap();
    settled = heapBytes();
  }, QUIET_MS).unref();
}
