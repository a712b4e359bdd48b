import { randomUUID } from 'node:crypto';
import { unique } from '../../platform/collections.ts';
import { invalid } from '../../platform/errors.ts';
import { grantedBy, type Scope } from '../../platform/http/scopes.ts';
import { readId } from '../../platform/ids.ts';
import type { Reader, UnboundChange } from '../../platform/store/handles.ts';
import { formatTimeOrNull, type Micros } from '../../platform/time.ts';
import type { ApiKey } from '../../schema/access.ts';
import type { OwnedAccount } from './accounts.ts';
import { recordAmendment } from './audit.ts';
import { readName } from './names.ts';
import { hashSecret, newSecret } from './secrets.ts';
import type { OwnedUser } from './users.ts';

export const DEFAULT_RATE_LIMIT = 1200;

export interface KeyOptions {
  name?: string;
  scopes?: readonly Scope[];
  rateLimit?: number;
  creditCap?: number;
  expires?: Micros;
  test?: boolean;
}

export const nameOfKey = (key: Pick<ApiKey, 'name' | 'id'>) => key.name || `Unnamed key ${key.id.slice(0, 8)}`;

/** The secret is returned here and never again: only its hash and its two ends are stored. */
export async function createKey(
  change: UnboundChange,
  user: OwnedUser,
  options: KeyOptions,
  now: Micros,
  actor?: string,
) {
  if (!user.active) throw invalid(`${user.email} is no longer active, so cannot create a key.`);
  if (user.role === 'member')
    throw invalid(`Only an owner or an admin can create a key, and ${user.email} is a member.`);
  const id = randomUUID();
  const secret = newSecret(options.test ? 'test' : 'live');
  const key = {
    owner: user.owner,
    id,
    user_id: user.id,
    name: options.name === undefined ? '' : readName(options.name),
    hash: hashSecret(secret),
    prefix: secret.slice(0, secret.lastIndexOf('_') + 1),
    last_four: secret.slice(-4),
    scopes: unique(options.scopes ?? []),
    rate_limit: options.rateLimit ?? DEFAULT_RATE_LIMIT,
    credit_cap: options.creditCap ?? null,
    expires_at: options.expires ?? null,
    revoked_at: null,
    created_at: now,
  };
  await change.insert('api_keys', [key]);
  const detail = [...grantedBy(key.scopes)].join(', ');
  await recordAmendment(change, key, { action: 'key.create', name: nameOfKey(key), detail }, now, actor);
  return { id, secret };
}

export async function revokeKey(
  change: UnboundChange,
  typed: string,
  now: Micros,
  actor?: string,
): Promise<{ id: string }> {
  const id = readId(typed.trim());
  const key = id && (await change.first((db) => db.selectFrom('api_keys').selectAll().where('id', '=', id)));
  // What was typed is not repeated, since it may be the secret itself.
  if (!id || !key) throw invalid('No key has that id. "watchfloor keys list" shows the ids.');
  if (key.revoked_at !== null) return { id };
  await change.run((db) => db.updateTable('api_keys').set({ revoked_at: now }).where('id', '=', id));
  await recordAmendment(change, key, { action: 'key.revoke', name: nameOfKey(key) }, now, actor);
  return { id };
}

export function keyState(
  key: Pick<ApiKey, 'revoked_at' | 'expires_at'>,
  now: Micros,
): 'active' | 'expired' | 'revoked' {
  if (key.revoked_at !== null) return 'revoked';
  return key.expires_at !== null && key.expires_at <= now ? 'expired' : 'active';
}

export async function listKeys(reader: Reader, account: Pick<OwnedAccount, 'owner'> | undefined, now: Micros) {
  const keys = await reader.all((db) =>
    db
      .selectFrom('api_keys')
      .innerJoin('accounts', 'accounts.owner', 'api_keys.owner')
      .innerJoin('users', (join) => join.onRef('users.owner', '=', 'api_keys.owner').onRef('users.id', '=', 'user_id'))
      .selectAll('api_keys')
      .select(['accounts.id as account_id', 'users.email'])
      .where((eb) => eb.and(account ? [eb('api_keys.owner', '=', account.owner)] : []))
      .orderBy('api_keys.created_at'),
  );
  return keys.map((key) => ({
    id: key.id,
    account_id: key.account_id,
    name: key.name,
    prefix: key.prefix,
    last_four: key.last_four,
    user: key.email,
    state: keyState(key, now),
    expires_at: formatTimeOrNull(key.expires_at),
    rate_limit: key.rate_limit,
    credit_cap: key.credit_cap,
    scopes: key.scopes,
  }));
}
