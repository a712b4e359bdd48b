import { OwnerErased } from '../errors.ts';
import type { Log } from '../log.ts';
import type { Job } from '../store/engine.ts';
import type { Owner } from '../store/schema.ts';
import type { Store } from '../store/store.ts';

/** Lets work go on without a slot or a lane. The job runs again once it ends, and `drain` and `stop` wait for it. */
type Detach = (work: Promise<void>) => void;

export interface JobKind {
  name: string;
  /** Does a bounded share of the owner's work, and says whether there may be more. The signal tells of a shutdown. */
  run(owner: Owner, stopping: AbortSignal, detach: Detach): Promise<boolean>;
  /** The owners with work that is due. Retries, and jobs lost in a crash, are made anew from this. */
  due(): Promise<Owner[]>;
  /** For work that mostly waits: this many run at once, of one owner too, and take no slot from the other kinds. */
  lanes?: number;
}

const CONCURRENCY = 4;
// Jobs of this process start at once. The poll finds those of commands and of other processes.
const POLL_MS = 200;
const SWEEP_MS = 5000;

export interface JobRunner {
  start(): void;
  /** Works until nothing is due, without timers. */
  drain(): Promise<void>;
  /** Takes no more jobs, and waits for those that are running. */
  stop(): Promise<void>;
}

/** Owners take turns, one share of work each, so that a long backlog holds up nobody else. */
export function createJobRunner(store: Store, kinds: JobKind[], log: Log): JobRunner {
  const waiting = new Map<string, Job>();
  const running = new Map<Job, Promise<void>>();
  const detached = new Set<Promise<void>>();
  const timers: NodeJS.Timeout[] = [];
  let filling: Promise<void> = Promise.resolve();
  let fillIsQueued = false;
  let sweepIsDue = true;
  let mayBeQueued = true;
  const stopping = new AbortController();

  /** The turn at which each job last started. */
  const lastTurns = new Map<string, number>();
  let turn = 0;

  const keyOf = (job: Job) => `${job.name} ${job.owner}`;
  const wait = (job: Job) => waiting.set(keyOf(job), job);
  const lastTurnOf = (job: Job) => lastTurns.get(keyOf(job)) ?? 0;

  const kindOf = (job: Job) => kinds.find(({ name }) => name === job.name);
  const inSlots = () => [...running.keys()].filter((job) => !kindOf(job)?.lanes);

  function canStart(job: Job): boolean {
    const lanes = kindOf(job)?.lanes;
    const sameKind = [...running.keys()].filter(({ name }) => name === job.name);
    if (lanes) return sameKind.length < lanes;
    return inSlots().length < CONCURRENCY && !sameKind.some(({ owner }) => owner === job.owner);
  }

  function detach(job: Job, work: Promise<void>): void {
    const ended = work
      .then(
        () => void wait({ ...job }),
        (err) => log.error({ err, job: job.name }, 'A job failed'),
      )
      .then(() => {
        detached.delete(ended);
        fill();
      });
    detached.add(ended);
  }

  async function run(job: Job): Promise<void> {
    try {
      if (await kindOf(job)?.run(job.owner, stopping.signal, (work) => detach(job, work))) wait({ ...job });
    } catch (err) {
      if (!(err instanceof OwnerErased)) log.error({ err, job: job.name }, 'A job failed');
    }
  }

  /** Passes over the jobs that are known here already, behind which a newcomer would wait a whole round. */
  async function takeNew(): Promise<Job | undefined> {
    for (let job = await store.takeJob(); job; job = await store.takeJob()) {
      if (!waiting.has(keyOf(job))) return job;
    }
    // Until the runner is started, this process's own jobs go through the queue too.
    mayBeQueued = timers.length === 0;
    return undefined;
  }

  /** Of those that can start, the one that has gone longest without a turn. */
  const nextInTurn = () =>
    [...waiting.values()]
      .filter(canStart)
      .reduce<Job | undefined>((next, job) => (next && lastTurnOf(next) <= lastTurnOf(job) ? next : job), undefined);

  async function fillSlots(): Promise<void> {
    fillIsQueued = false;
    const swept = sweepIsDue && !stopping.signal.aborted ? kinds : [];
    sweepIsDue = false;
    for (const { name, due } of swept) for (const owner of await due()) wait({ name, owner });
    while (!stopping.signal.aborted) {
      const taken = mayBeQueued && inSlots().length < CONCURRENCY ? await takeNew() : undefined;
      if (taken) wait(taken);
      const job = nextInTurn();
      if (job) {
        waiting.delete(keyOf(job));
        lastTurns.set(keyOf(job), ++turn);
        running.set(
          job,
          run(job).then(() => {
            running.delete(job);
            fill();
          }),
        );
      } else if (!taken) return;
    }
  }

  function fill(): void {
    if (fillIsQueued) return;
    fillIsQueued = true;
    filling = filling.then(fillSlots).catch((err) => log.error({ err }, 'Looking for jobs failed'));
  }

  function poll(): void {
    mayBeQueued = true;
    fill();
  }

  function sweep(): void {
    sweepIsDue = true;
    fill();
  }

  async function settle(): Promise<void> {
    for (await filling; running.size + detached.size > 0 || fillIsQueued; await filling) {
      await Promise.all([...running.values(), ...detached]);
    }
  }

  return {
    start() {
      store.onJob((job) => {
        wait(job);
        fill();
      });
      timers.push(setInterval(poll, POLL_MS), setInterval(sweep, SWEEP_MS));
      sweep();
    },
    drain() {
      sweep();
      return settle();
    },
    stop() {
      stopping.abort();
      for (const timer of timers) clearInterval(timer);
      return settle();
    },
  };
}
