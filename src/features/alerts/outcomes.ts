import { setTimeout } from 'node:timers/promises';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Owner } from '../../platform/store/schema.ts';
import type { Courier, Outcome } from './attempt.ts';
import { cancelDeliveries } from './outbox.ts';
import { findRule } from './queries.ts';

const GATHER_MS = 20;

const leasesOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('deliveries').select(['id', 'due_at']).where('id', 'in', $.ids);

async function disable(change: Change, ruleId: string, gone: string): Promise<void> {
  const rule = await findRule(change, ruleId);
  if (rule?.webhook?.url !== gone) return;
  const disabled_reason = 'The receiver of its webhook answered 410 Gone.';
  await change.put('alert_rules', [{ ...rule, enabled: false, disabled_reason, updated_at: change.stamp() }]);
  await cancelDeliveries(change, ruleId);
}

async function save(change: Change, outcomes: Outcome[]): Promise<void> {
  const rows = await change.all(leasesOf, { ids: outcomes.map(({ delivery }) => delivery.id) });
  const leases = new Map(rows.map(({ id, due_at }) => [id, due_at]));
  // A delivery that was cancelled or taken over meanwhile stays as it is, unless it did arrive.
  const standing = outcomes.filter(
    ({ claim, delivery: { id, status } }) =>
      leases.get(id) === claim.until || (leases.has(id) && status === 'delivered'),
  );
  await change.put('deliveries', [...new Map(standing.map(({ delivery }) => [delivery.id, delivery])).values()]);
  for (const { delivery, gone } of standing) if (gone) await disable(change, delivery.rule_id, gone);
}

/** An account's outcomes that come close together are written in one transaction. */
export function createRecorder({ store }: Courier): (outcome: Outcome) => Promise<void> {
  const gathering = new Map<Owner, { outcomes: Outcome[]; saved: Promise<void> }>();

  function gather(owner: Owner) {
    const outcomes: Outcome[] = [];
    const saved = setTimeout(GATHER_MS).then(() => {
      gathering.delete(owner);
      return store.change(owner, (change) => save(change, outcomes), 'relaxed');
    });
    return { outcomes, saved };
  }

  return (outcome) => {
    const { owner } = outcome.claim;
    const { outcomes, saved } = gathering.getOrInsertComputed(owner, () => gather(owner));
    outcomes.push(outcome);
    return saved;
  };
}
