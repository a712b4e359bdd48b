import type { JobKind } from '../../platform/jobs/runner.ts';
import type { Log } from '../../platform/log.ts';
import type { Outbound } from '../../platform/outbound/client.ts';
import type { Change, View } from '../../platform/store/handles.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import { type Clock, DAY, MINUTE, type Micros } from '../../platform/time.ts';
import { emptyTally } from './files.ts';
import { readMark } from './knowledge.ts';
import { type SyncChoices, syncLibrary } from './sync.ts';

const SCHEDULE = 'library-refresh';
const FIRST_RETRY = 30 * MINUTE;

interface Schedule extends SyncChoices {
  due: Micros;
  /** Runs begun since the last in which nothing failed. */
  attempts: number;
}

/** Null until the operator has synced, so a new install contacts nothing. */
export const readSchedule = async (view: View): Promise<Schedule | null> =>
  JSON.parse((await readMark(view, SCHEDULE)) ?? 'null');

export const saveSchedule = (change: Change, schedule: Schedule | null) =>
  change.put('marks', [{ name: SCHEDULE, value: JSON.stringify(schedule) }]);

export const scheduled = (choices: SyncChoices, attempts: number, now: Micros): Schedule => ({
  ...choices,
  attempts,
  due: now + (attempts === 0 ? DAY : Math.min(DAY, FIRST_RETRY * 2 ** (attempts - 1))),
});

export function libraryRefreshJob(
  parts: { store: Store; outbound: Outbound; clock: Clock },
  mirror: URL | undefined,
  log: Log,
): JobKind {
  const { store, clock } = parts;

  // The retry is booked before the run, which keeps other workers off it and also outlasts a crash.
  async function claim(change: Change): Promise<Schedule | undefined> {
    const schedule = await readSchedule(change);
    if (!schedule || schedule.due > clock()) return undefined;
    await saveSchedule(change, scheduled(schedule, schedule.attempts + 1, clock()));
    return schedule;
  }

  async function succeed(change: Change): Promise<void> {
    const schedule = await readSchedule(change);
    if (schedule) await saveSchedule(change, scheduled(schedule, 0, clock()));
  }

  return {
    name: SCHEDULE,
    async due() {
      const schedule = await readSchedule(store.view(SHARED));
      return schedule && schedule.due <= clock() ? [SHARED] : [];
    },
    async run(_, signal) {
      const schedule = await store.change(SHARED, claim);
      if (!schedule) return false;
      const tally = emptyTally();
      const options = {
        epss: schedule.epss,
        mirror: mirror?.href ?? schedule.mirror,
        conditional: true,
        tally,
        signal,
      };
      try {
        log.info(await syncLibrary(parts, options), 'Refreshed the library');
      } catch (error) {
        if (signal.aborted) return false;
        throw error;
      }
      if (tally.failures.length > 0)
        log.warn({ failures: tally.failures }, 'Library downloads failed, and will be retried');
      else await store.change(SHARED, succeed);
      return false;
    },
  };
}
