import { identityOf, type Observable } from '../../analysis/indicators/types.ts';
import type { JudgedIndicator, StatedIndicator } from '../../analysis/stated.ts';
import type { JobKind } from '../../platform/jobs/runner.ts';
import { inTurn } from '../../platform/store/batches.ts';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import type { Store } from '../../platform/store/store.ts';
import { type Clock, MINUTE, type Micros } from '../../platform/time.ts';
import { deriveAnew, ownIocs, ownIocsById } from './save.ts';

const BATCH = 500;
/** By then, whatever was being analysed with the old lists has been stored. */
const SECOND_PASS = 2 * MINUTE;

/** In a change of the shared rows: has every owner's IOCs checked against the warning lists as they now are. */
export async function queueRejudging(change: Change): Promise<void> {
  const now = change.stamp();
  const owners = await change.unbound.all((db) =>
    db.selectFrom('owners').select('owner').where('erased_at', 'is', null),
  );
  await change.unbound.insert(
    'pending_warnings',
    owners.flatMap(({ owner }) => [
      { owner, queued_at: now, due_at: 0, after: 0 },
      { owner, queued_at: now, due_at: now + SECOND_PASS, after: now },
    ]),
  );
}

const passesDue = (db: Builder, $: Slots<{ now: Micros }>) =>
  db.selectFrom('pending_warnings').where('due_at', '<=', $.now);

const owing = (db: Builder, $: Slots<{ now: Micros }>) => passesDue(db, $).select('owner').distinct();

const nextPass = (db: Builder, $: Slots<{ now: Micros }>) =>
  passesDue(db, $).selectAll().where('owner', '=', VIEWER).orderBy('queued_at').limit(1);

const endPass = (db: Builder, $: Slots<{ queued_at: Micros; due_at: Micros }>) =>
  db.deleteFrom('pending_warnings').where('queued_at', '=', $.queued_at).where('due_at', '=', $.due_at);

const changedAfter = (db: Builder, $: Slots<{ after: Micros }>) =>
  ownIocs(db).where('updated_at', '>', $.after).orderBy('updated_at').limit(BATCH);

type Judge = (indicators: StatedIndicator[]) => Promise<JudgedIndicator[]>;

/** Whitelists the stored values that have come onto a warning list, and restores those that have left one. */
export const rejudgingJob = (store: Store, judge: Judge, clock: Clock): JobKind => ({
  name: 'rejudge',
  due: async () => (await store.unbound.all(owing, { now: clock() })).map(({ owner }) => owner),
  async run(owner) {
    const view = store.view(owner);
    const pass = await view.first(nextPass, { now: clock() });
    if (!pass) return false;
    const iocs = await view.all(changedAfter, { after: pass.after });
    const last = iocs.at(-1);
    const judged = last ? await judge(iocs.map(({ kind, value, verdict }) => ({ kind, value, verdict }))) : [];
    const warnings = new Map(judged.map((value) => [identityOf(value), value.whitelistReason]));
    const warningOf = (ioc: Observable) => warnings.get(identityOf(ioc)) ?? null;
    const ids = iocs.filter((ioc) => ioc.warning !== warningOf(ioc)).map(({ id }) => id);

    await inTurn(store, owner, async (change) => {
      const outdated = await change.all(ownIocsById, { ids });
      await deriveAnew(
        change,
        outdated.map((ioc) => ({ ...ioc, warning: warningOf(ioc) })),
      );
      if (last) await change.put('pending_warnings', [{ ...pass, after: last.updated_at }]);
      else await change.run(endPass, { queued_at: pass.queued_at, due_at: pass.due_at });
    });
    return true;
  },
});
