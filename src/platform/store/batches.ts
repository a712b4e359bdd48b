import { setTimeout } from 'node:timers/promises';
import type { Change } from './handles.ts';
import type { Owner } from './schema.ts';
import type { Store } from './store.ts';

const PAUSE_MS = 3;

/** One batch of a long job. The pause after it lets a running server, which shares the write lock, have its turn. */
export async function inTurn<T>(store: Store, owner: Owner, work: (change: Change) => Promise<T>): Promise<T> {
  const result = await store.change(owner, work);
  await setTimeout(PAUSE_MS);
  return result;
}
