import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../../platform/errors.ts';
import type { Caller } from '../../platform/http/endpoint.ts';
import { grantedBy } from '../../platform/http/scopes.ts';
import type { Reader } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Owner } from '../../platform/store/schema.ts';
import { type Micros, SECOND } from '../../platform/time.ts';
import { keyState } from '../accounts/keys.ts';
import { hashSecret, isWellFormed } from '../accounts/secrets.ts';

/** How long a revocation or a deactivation can take to reach a running server. */
const REMEMBERED_FOR = 2 * SECOND;

export interface Key extends Caller {
  owner: Owner;
  rateLimit: number;
  creatorIsActive: boolean;
}

const keyByHash = (db: Builder, $: Slots<{ hash: string }>) =>
  db
    .selectFrom('api_keys')
    .innerJoin('accounts', 'accounts.owner', 'api_keys.owner')
    .innerJoin('users', (join) => join.onRef('users.owner', '=', 'api_keys.owner').onRef('users.id', '=', 'user_id'))
    .select(['api_keys.owner', 'api_keys.id', 'scopes', 'rate_limit', 'expires_at', 'revoked_at', 'users.active'])
    .select(['accounts.id as account_id', 'accounts.name', 'accounts.secret'])
    .where('hash', '=', $.hash);

const unauthorized = (reason: string) => new Refusal(401, reason, { 'www-authenticate': 'Bearer' });

export const bearerIn = (authorization = '') => /^Bearer +(.+)$/i.exec(authorization)?.[1];

function secretIn(headers: IncomingHttpHeaders): string {
  const secret = headers['x-api-key'] || bearerIn(headers.authorization);
  if (!secret) throw unauthorized('No API key was sent. Use the X-API-Key header or Authorization: Bearer.');
  return String(secret);
}

export function createAuthenticator(store: Reader) {
  async function load(secret: string, hash: string, now: Micros) {
    const row = isWellFormed(secret) ? await store.first(keyByHash, { hash }) : undefined;
    if (!row) throw unauthorized('The API key is not valid.');
    const key: Key = {
      owner: row.owner,
      account: { id: row.account_id, name: row.name, secret: row.secret },
      keyId: row.id,
      scopes: grantedBy(row.scopes),
      rateLimit: row.rate_limit,
      creatorIsActive: row.active,
    };
    return { key, row, loadedAt: now };
  }
  const recent = new LRUCache<string, Awaited<ReturnType<typeof load>>>({ max: 10_000 });

  return async function authenticate(headers: IncomingHttpHeaders, now: Micros): Promise<Key> {
    const secret = secretIn(headers);
    const hash = hashSecret(secret);
    let known = recent.get(hash);
    if (!known || Math.abs(now - known.loadedAt) > REMEMBERED_FOR) {
      known = await load(secret, hash, now);
      recent.set(hash, known);
    }
    const state = keyState(known.row, now);
    if (state !== 'active') throw unauthorized(`The API key is ${state}.`);
    return known.key;
  };
}
