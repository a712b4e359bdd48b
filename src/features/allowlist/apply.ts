import { randomUUID } from 'node:crypto';
import { NIL } from 'uuid';
import type { Observable } from '../../analysis/indicators/types.ts';
import type { JobKind } from '../../platform/jobs/runner.ts';
import { inTurn } from '../../platform/store/batches.ts';
import type { Change } from '../../platform/store/handles.ts';
import { listing } from '../../platform/store/listing.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { type Owner, SHARED, type Tables } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import type { PendingAllowance } from '../../schema/iocs.ts';
import { spanOf } from '../iocs/hosts.ts';
import { keysToLookUp } from '../iocs/lookup-keys.ts';
import { refreshOverlays } from '../iocs/overlays.ts';
import { deriveAnew } from '../iocs/save.ts';
import { allowancesFor } from './matching.ts';

const ALLOWLIST = 'allowlist';
const IN_THE_CALL = 2000;
const BATCH = 250;

const iocsUnder = (db: Builder, $: Slots<{ keys: string[] }>) =>
  db.selectFrom('iocs').selectAll().where('lookup_key', 'in', $.keys);

const iocsByHost = listing(
  (db: Builder, $: Slots<{ end: string }>) => db.selectFrom('iocs').selectAll().where('host_key', '<', $.end),
  { table: 'iocs', by: ['host_key', 'id'], direction: 'asc' },
);

/** Brings these rows into line with the allow-list as it now is. */
async function reconsider(change: Change, iocs: Tables['iocs'][]): Promise<void> {
  const allowanceOf = await allowancesFor(change, iocs);
  const outdated = iocs.filter((ioc) => !ioc.retracted && ioc.whitelist_reason !== (allowanceOf(ioc) ?? ioc.warning));
  const isShared = ({ owner, overlay }: Tables['iocs']) => owner === SHARED || overlay;
  await refreshOverlays(
    change,
    outdated.filter(isShared).map(({ id }) => id),
  );
  await deriveAnew(
    change,
    outdated.filter((ioc) => !isShared(ioc)),
  );
}

/** Reconsiders the next rows of a span, and stores how far it came if there may be more. */
async function advance(change: Change, pending: PendingAllowance, limit: number): Promise<boolean> {
  const after = [pending.after_key, pending.after_id];
  const iocs = await iocsByHost.read(change, { end: pending.end_key }, { after, limit });
  await reconsider(change, iocs);
  const last = iocs[limit - 1];
  if (last) await change.put('pending_allowances', [{ ...pending, after_key: last.host_key, after_id: last.id }]);
  return last !== undefined;
}

/** After an entry has been added or deleted: updates the IOCs in its reach, and leaves to a job what is too many. */
export async function applyEntry(change: Change, entry: Observable): Promise<void> {
  // These are the value itself and the ranges around it.
  await reconsider(change, await change.all(iocsUnder, { keys: keysToLookUp(entry) }));
  const span = spanOf(entry);
  if (!span) return;
  const pending = { id: randomUUID(), after_key: span.first, after_id: NIL, end_key: span.end };
  if (await advance(change, pending, IN_THE_CALL)) await change.enqueue(ALLOWLIST);
}

const owing = (db: Builder) => db.selectFrom('pending_allowances').select('owner').distinct();

const nextPending = (db: Builder) => db.selectFrom('pending_allowances').selectAll().limit(1);

const deletePending = (db: Builder, $: Slots<{ id: string }>) =>
  db.deleteFrom('pending_allowances').where('id', '=', $.id);

/** Says whether there may be more. */
const applyBatch = (store: Store, owner: Owner) =>
  inTurn(store, owner, async (change) => {
    const pending = await change.first(nextPending, {});
    if (pending && !(await advance(change, pending, BATCH))) await change.run(deletePending, { id: pending.id });
    return pending !== undefined;
  });

/** Does now whatever the job has yet to do for an account. It takes no lock if that is nothing. */
export async function finishAllowances(store: Store, owner: Owner): Promise<void> {
  while (await store.view(owner).first(nextPending, {})) await applyBatch(store, owner);
}

export const allowlistJob = (store: Store): JobKind => ({
  name: ALLOWLIST,
  due: async () => (await store.unbound.all(owing, {})).map(({ owner }) => owner),
  run: (owner) => applyBatch(store, owner),
});
