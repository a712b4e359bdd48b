import Type from 'typebox';
import { groupBy } from '../../platform/collections.ts';
import { endpoint } from '../../platform/http/endpoint.ts';
import { MONTH } from '../../platform/http/parameters.ts';
import { SCOPES } from '../../platform/http/scopes.ts';
import { OneOf, Time } from '../../platform/http/shapes.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { formatTime, monthOf, startOfNextMonth } from '../../platform/time.ts';
import { total } from '../accounts/use.ts';
import { readBalance } from './credits.ts';

const Use = { calls: Type.Integer(), credits: Type.Integer() };

const Usage = Type.Object({
  month: Type.String({ description: 'The UTC month, as YYYY-MM.' }),
  credits_limit: Type.Integer(),
  credits_used: Type.Integer({ description: 'By this key.' }),
  credits_remaining: Type.Integer({ description: "What is left of the account's pool, or of the key's cap if less." }),
  resets_at: Time(),
  scopes: Type.Array(OneOf(SCOPES), { description: 'What this key may do.' }),
  days: Type.Array(
    Type.Object({
      date: Type.String({ format: 'date' }),
      ...Use,
      endpoints: Type.Array(Type.Object({ endpoint: Type.String(), ...Use })),
    }),
  ),
});

const useOfKey = (db: Builder, $: Slots<{ keyId: string; first: string; last: string }>) =>
  db
    .selectFrom('key_usage')
    .select(['day', 'endpoint', 'calls', 'credits'])
    .where('key_id', '=', $.keyId)
    .where('day', '>=', $.first)
    .where('day', '<=', $.last)
    .orderBy('day')
    .orderBy('endpoint');

export const getUsage = endpoint({
  method: 'GET',
  path: '/usage/',
  name: 'getUsage',
  tag: 'Usage',
  summary: "Read the calling key's scopes and use of credits",
  scopes: [],
  cost: 0,
  query: { month: MONTH },
  response: Usage,
  async handle({ view, caller, query, now }) {
    const within = query.month ?? now;
    const month = monthOf(within);
    const rows = await view.all(useOfKey, { keyId: caller.keyId, first: `${month}-01`, last: `${month}-31` });
    const { limit, remaining } = await readBalance(view, caller.keyId, within);
    return {
      month,
      credits_limit: limit,
      credits_used: total(rows).credits,
      credits_remaining: remaining,
      resets_at: formatTime(startOfNextMonth(within)),
      scopes: [...caller.scopes],
      days: [...groupBy(rows, ({ day }) => day)].map(([date, endpoints]) => ({ date, ...total(endpoints), endpoints })),
    };
  },
});
