import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import { LEASE } from '../../platform/jobs/lease.ts';
import type { JobKind } from '../../platform/jobs/runner.ts';
import type { Change, View } from '../../platform/store/handles.ts';
import { onceStoreIsBack } from '../../platform/store/outages.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import { type Micros, SECOND } from '../../platform/time.ts';
import { attempt, type Claim, type Courier, handedBack } from './attempt.ts';
import { DELIVER } from './outbox.ts';
import { createRecorder } from './outcomes.ts';

/** For one receiver: the requests under way, and the claims held, those requests included. */
const SENT_AT_ONCE = 8;
const HELD_AT_ONCE = 64;
/** A claim with less than this left is handed back, as it might run out before its outcome is written. */
const TIME_TO_SEND = 35 * SECOND;
const SHUTDOWN_GRACE_MS = 2000;

/** With the bare column, SQLite would read a whole index that starts with it, and not that of the due times. */
const owing = (db: Builder, $: Slots<{ now: Micros }>) =>
  db
    .selectFrom('deliveries')
    .select((eb) => eb('owner', '+', eb.lit(0)).as('owner'))
    .where('due_at', '<=', $.now)
    .distinct();

const rulesOwed = (db: Builder, $: Slots<{ now: Micros }>) =>
  db
    .selectFrom('alert_rules')
    .select(['id', 'webhook'])
    .where((eb) =>
      eb(
        eb
          .selectFrom('deliveries')
          .select('due_at')
          .where('deliveries.owner', '=', VIEWER)
          .whereRef('rule_id', '=', 'alert_rules.id')
          .where('due_at', '<=', $.now)
          .limit(eb.lit(1)),
        'is not',
        null,
      ),
    );

const nextDue = (db: Builder, $: Slots<{ ruleId: string; now: Micros; limit: number }>) =>
  db
    .selectFrom('deliveries')
    .selectAll()
    .where('owner', '=', VIEWER)
    .where('rule_id', '=', $.ruleId)
    .where('due_at', '<=', $.now)
    .orderBy('due_at')
    .orderBy('created_at')
    .limit($.limit);

const lease = (db: Builder, $: Slots<{ ids: string[]; until: Micros }>) =>
  db.updateTable('deliveries').set({ due_at: $.until }).where('id', 'in', $.ids);

/**
 * A turn only claims what is due. The sends go on outside the runner, in a queue for each receiver, which is one
 * account's address. The queues share no limit that hanging receivers could use up.
 */
export function deliveryJob(courier: Courier): JobKind {
  const { store, clock } = courier;
  const record = createRecorder(courier);
  const queues = new Map<string, { inTurn: LimitFunction; held: number }>();
  const cutOff = new AbortController();
  setMaxListeners(0, cutOff.signal);
  const cutOffSoon = () => setTimeout(() => cutOff.abort(), SHUTDOWN_GRACE_MS).unref();

  const roomAt = (receiver: string) => HELD_AT_ONCE - (queues.get(receiver)?.held ?? 0);

  /** A queue is filled again when half of it is free, and not after every send. */
  async function wanting(view: View) {
    return (await view.all(rulesOwed, { now: clock() }))
      .map(({ id, webhook }) => ({ ruleId: id, receiver: `${view.owner} ${webhook?.url}` }))
      .filter(({ receiver }) => roomAt(receiver) >= HELD_AT_ONCE / 2);
  }

  async function claim(change: Change) {
    const now = clock();
    const until = now + LEASE;
    const claims: (Claim & { receiver: string })[] = [];
    const room = new Map<string, number>();
    for (const { ruleId, receiver } of await wanting(change)) {
      const limit = room.get(receiver) ?? roomAt(receiver);
      const due = limit > 0 ? await change.all(nextDue, { ruleId, now, limit }) : [];
      room.set(receiver, limit - due.length);
      claims.push(...due.map((delivery) => ({ owner: change.owner, delivery, until, receiver })));
    }
    await change.run(lease, { ids: claims.map(({ delivery }) => delivery.id), until });
    return claims;
  }

  async function send(receiver: string, held: Claim, stopping: AbortSignal): Promise<void> {
    const queue = queues.getOrInsertComputed(receiver, () => ({ inTurn: pLimit(SENT_AT_ONCE), held: 0 }));
    queue.held++;
    try {
      const outcome = await queue.inTurn(() =>
        stopping.aborted || held.until - clock() < TIME_TO_SEND
          ? handedBack(held)
          : attempt(courier, held, cutOff.signal),
      );
      // Otherwise an outage would have it sent again.
      await onceStoreIsBack(() => record(outcome), stopping);
    } finally {
      if (--queue.held === 0) queues.delete(receiver);
    }
  }

  return {
    name: DELIVER,
    lanes: 16,
    due: async () => (await store.unbound.all(owing, { now: clock() })).map(({ owner }) => owner),
    async run(owner, stopping, detach) {
      // Adding the same listener again does nothing.
      stopping.addEventListener('abort', cutOffSoon);
      if ((await wanting(store.view(owner))).length === 0) return false;
      for (const { receiver, ...held } of await store.change(owner, claim, 'relaxed'))
        detach(send(receiver, held, stopping));
      return false;
    },
  };
}
