import { randomUUID } from 'node:crypto';
import { createKey, type KeyOptions, revokeKey } from '../../src/features/accounts/keys.ts';
import { addUser, deactivateUser } from '../../src/features/accounts/users.ts';
import { SCOPES } from '../../src/platform/http/scopes.ts';
import { MILLISECOND } from '../../src/platform/time.ts';
import { type Client, clientFor } from './client.ts';
import type { Tenant, TestService } from './service.ts';

export const setClock = (service: TestService, time: string) =>
  service.advance(Date.parse(time) * MILLISECOND - service.clock());

export const creditsLeft = async (client: Client): Promise<number> => (await client.read('/usage/')).credits_remaining;

export const revoke = (service: TestService, { keyId }: { keyId: string }) =>
  service.store.changeUnbound((change) => revokeKey(change, keyId, service.clock()));

/** A key of a new admin, who can then leave the account. */
export async function adminKey({ store, clock, url }: TestService, tenant: Tenant, options: KeyOptions = {}) {
  const { user, key } = await store.changeUnbound(async (change) => {
    const user = await addUser(change, tenant.row, { email: `${randomUUID()}@example.com`, role: 'admin' }, clock());
    return { user, key: await createKey(change, user, { scopes: SCOPES, ...options }, clock()) };
  });
  return {
    ...clientFor(url, key.secret),
    keyId: key.id,
    leave: () => store.changeUnbound((change) => deactivateUser(change, user)),
  };
}
