import { createRoom } from '../room.ts';
import { MEGABYTE } from '../sizes.ts';
import { compactHeap } from './v8.ts';

/** What is left of 1 GB beside the process at rest and the bodies of requests. */
const FOR_WORK = 500 * MEGABYTE;
/** Work that needs less is bounded well enough by the number of threads. */
const LITTLE = 40 * MEGABYTE;
const MUCH = 150 * MEGABYTE;

const room = createRoom({ total: FOR_WORK, each: FOR_WORK });

export const reservedMemory = room.taken;

export const isMuch = (bytes: number) => bytes >= MUCH;

/** Runs work that may need this many bytes once they are free. Parties take turns. */
export async function withMemory<T>(party: unknown, bytes: number, work: () => Promise<T>): Promise<T> {
  if (bytes < LITTLE) return work();
  const leave = await room.enter(party, bytes);
  try {
    return await work();
  } finally {
    if (isMuch(bytes)) await compactHeap();
    leave();
  }
}
