import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { clientFor } from '../../test/support/client.ts';
import { watchfloor } from '../../test/support/command.ts';
import { sharedService } from '../../test/support/service.ts';

const service = sharedService();

const run = (line: string) => service.command(...line.split(' '));

async function json(line: string) {
  const { code, stdout, stderr } = await run(`${line} --json`);
  expect([code, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

const failure = (message: RegExp) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^error: .*${message.source}.*\n$`)),
});

test('an account is created, changed and listed', async () => {
  const { id } = await json('accounts create Harbour --owner Owner@Example.com --credits 50');
  expect(await json(`accounts update ${id} --name Quay`)).toEqual({ id });
  const [accounts, users] = await Promise.all([json('accounts list'), run(`users list --account ${id}`)]);

  expect(accounts).toContainEqual({ id, name: 'Quay', monthly_credits: 50, credits_used: 0 });
  expect(users.stdout).toMatch(/^id +email +role +active\n\S+ +owner@example\.com +owner +true\n$/);
});

test('a secret works, is shown once, and is then known only by its ends', async () => {
  const { id: account, user } = await service.account();
  const { id, secret } = await json(
    `keys create --account ${account} --user ${user.email} --scopes iocs.read --rate-limit 7 --expires 2150-01-01 --test`,
  );
  const client = clientFor(service.url, secret);
  expect(await client.get('/iocs/')).toMatchObject({ status: 200, headers: { 'x-ratelimit-limit': '7' } });
  expect((await client.get('/events/')).status).toBe(403);

  expect(await json(`keys revoke ${id}`)).toEqual({ id });
  const keys = await json(`keys list --account ${account}`);
  expect(keys).toHaveLength(2);
  expect(keys[1]).toMatchObject({
    id,
    prefix: 'svc_test_',
    last_four: secret.slice(-4),
    state: 'revoked',
    expires_at: '2150-01-01T00:00:00.000000Z',
  });
  const rows = await service.store.unbound.all((db) => db.selectFrom('api_keys').selectAll());
  expect(JSON.stringify([keys, rows])).not.toContain(secret.slice(9, -4));
});

test('only an active owner or admin creates a key', async () => {
  const { id } = await service.account();
  const create = `keys create --account ${id} --user pat@example.com`;

  await json(`users add pat@example.com --account ${id} --role member`);
  expect(await run(create)).toEqual(failure(/owner or an admin/));
  await json(`users add pat@example.com --account ${id} --role admin`);
  expect((await run(create)).stdout).toMatch(/only this once:\s+svc_live_\w+\s+$/);
  await json(`users deactivate pat@example.com --account ${id}`);
  expect(await run(create)).toEqual(failure(/no longer active/));
});

test.each([
  ['accounts create Harbour', /--owner/],
  ['accounts create Harbour --owner nobody --json', /"nobody" is not an email address/],
  ['users list --account 7', /No account has the id "7"/],
  ['keys create --account 7 --user a@example.com --scopes events.reed', /events\.reed is not a scope/],
  ['keys revoke svc_live_mistake', /No key has that id/],
  ['frobnicate', /unknown command/],
])('"%s" fails with one line', async (line, message) => {
  expect(await run(line)).toEqual(failure(message));
});

test.each([
  ['WATCHFLOOR_PORT', '80800'],
  ['WATCHFLOOR_DATABASE_URL', 'mysql://user:hunter2@127.0.0.1/db'],
])('an invalid %s is named, and its value is not repeated', async (name, value) => {
  const result = await watchfloor({ ...service.env, [name]: value }, 'accounts', 'list');
  expect(result).toEqual(failure(new RegExp(`${name} must be`)));
  expect(result.stderr).not.toContain(value);
});

test('a command that finds no store says where it made one', async () => {
  const folder = mkdtempDisposableSync(join(tmpdir(), 'watchfloor-'));
  onTestFinished(folder.remove);
  const { code, stdout, stderr } = await watchfloor({ WATCHFLOOR_DATA_DIR: folder.path }, 'accounts', 'list', '--json');
  expect([code, stdout, stderr]).toEqual([0, '[]\n', expect.stringContaining(`an empty store in ${folder.path}`)]);
});
