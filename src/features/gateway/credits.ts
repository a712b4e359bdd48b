import { unique } from '../../platform/collections.ts';
import { OwnerErased, Refusal } from '../../platform/errors.ts';
import type { Reader, UnboundChange } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Tables } from '../../platform/store/schema.ts';
import { counted } from '../../platform/text.ts';
import { formatDate, type Micros, monthOf, secondsUntil, startOfNextMonth } from '../../platform/time.ts';
import type { Key } from './authentication.ts';

/** What a key may still spend this month: what is left of the account's pool, or of its own cap if that is less. */
export interface Balance {
  limit: number;
  remaining: number;
}

export interface Charge {
  key: Key;
  endpoint: string;
  /** Below zero for a refund. */
  credits: number;
  at: Micros;
}

const allowances = (db: Builder, $: Slots<{ keyIds: string[]; month: string }>) =>
  db
    .selectFrom('api_keys')
    .innerJoin('accounts', 'accounts.owner', 'api_keys.owner')
    .leftJoin('credit_use as pool', (join) =>
      join
        .onRef('pool.owner', '=', 'accounts.owner')
        .on('pool.month', '=', $.month)
        .onRef('pool.holder_id', '=', 'accounts.id'),
    )
    .leftJoin('credit_use as own', (join) =>
      join
        .onRef('own.owner', '=', 'api_keys.owner')
        .on('own.month', '=', $.month)
        .onRef('own.holder_id', '=', 'api_keys.id'),
    )
    .select(['api_keys.id', 'credit_cap', 'monthly_credits', 'pool.used as pool_used', 'own.used as key_used'])
    .where('api_keys.id', 'in', $.keyIds);

interface Allowance {
  credit_cap: number | null;
  monthly_credits: number;
  pool_used: number | null;
  key_used: number | null;
}

function balanceOf(allowance: Allowance, fromPool = 0, fromCap = 0): Balance {
  const cap = allowance.credit_cap ?? Infinity;
  const inPool = allowance.monthly_credits - (allowance.pool_used ?? 0) - fromPool;
  const inCap = cap - (allowance.key_used ?? 0) - fromCap;
  return { limit: Math.min(allowance.monthly_credits, cap), remaining: Math.max(0, Math.min(inPool, inCap)) };
}

export async function readBalance(reader: Reader, keyId: string, now: Micros): Promise<Balance> {
  const allowance = await reader.first(allowances, { keyIds: [keyId], month: monthOf(now) });
  if (!allowance) throw new OwnerErased();
  return balanceOf(allowance);
}

/** It reports no credits left even when a few are, since clients tell the two kinds of 429 apart by that zero. */
export const outOfCredits = (cost: number, { remaining }: Balance, now: Micros) =>
  new Refusal(
    429,
    `Monthly credits exhausted: this call costs ${counted(cost, 'credit')} and the balance is ${remaining}.`,
    {
      'x-credits-remaining': 0,
      'retry-after': secondsUntil(startOfNextMonth(now), now),
    },
  );

/** Debits, in order, each of one month's charges that its balance covers. Gives the balance after each, or its refusal. */
export async function debit(change: UnboundChange, month: string, charges: Charge[]): Promise<(Balance | Refusal)[]> {
  // Sent together, and run in this order.
  const [, rows] = await Promise.all([
    change.lock('credits', unique(charges.map(({ key }) => key.owner))),
    change.all(allowances, { keyIds: unique(charges.map(({ key }) => key.keyId)), month }),
  ]);
  const byKey = new Map(rows.map((row) => [row.id, row]));
  const spent = new Map<string, Tables['credit_use']>();
  const usage = new Map<string, Tables['key_usage']>();

  const outcomes = charges.map(({ key: { owner, account, keyId }, endpoint, credits, at }) => {
    const allowance = byKey.get(keyId);
    if (!allowance) return new OwnerErased();
    const spentBy = (holder_id: string) =>
      spent.getOrInsertComputed(holder_id, () => ({ owner, month, holder_id, used: 0 }));
    const [pool, cap] = [spentBy(account.id), spentBy(keyId)];
    const before = balanceOf(allowance, pool.used, cap.used);
    if (credits > before.remaining) return outOfCredits(credits, before, at);
    pool.used += credits;
    cap.used += credits;
    const day = formatDate(at);
    const use = usage.getOrInsertComputed(keyId + day + endpoint, () => ({
      owner,
      key_id: keyId,
      day,
      endpoint,
      calls: 0,
      credits: 0,
    }));
    use.calls += Math.sign(credits);
    use.credits += credits;
    return balanceOf(allowance, pool.used, cap.used);
  });

  await change.add('credit_use', [...spent.values()]);
  await change.add('key_usage', [...usage.values()]);
  return outcomes;
}
