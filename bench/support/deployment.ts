import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createAccount, lockAccounts } from '../../src/features/accounts/accounts.ts';
import { createKey, type KeyOptions } from '../../src/features/accounts/keys.ts';
import { addUser } from '../../src/features/accounts/users.ts';
import { SCOPES } from '../../src/platform/http/scopes.ts';
import { createLog } from '../../src/platform/log.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { openStore, type Store } from '../../src/platform/store/store.ts';
import { systemClock } from '../../src/platform/time.ts';
import { SCHEMA } from '../../src/schema/schema.ts';
import { BIN, environment, watchfloor } from '../../test/support/command.ts';
import { newStore, type StorePlace } from '../../test/support/stores.ts';

export type Engine = 'SQLite' | 'PostgreSQL';
export type Deployment = Awaited<ReturnType<typeof deploy>>;

export const OWNER = 'bench@example.com';
/** The limits are checked on every call, but no run reaches them. */
const PLENTY = 1_000_000_000;

export async function stopProcess(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
  if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
}

export async function firstLine(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(output)) return line;
  throw new Error('The server ended before it was listening.');
}

interface Starting {
  role?: 'api' | 'worker';
  settings?: Record<string, string>;
  /** A command that the server is run under, which must end by executing it. */
  under?: string[];
}

/** An empty store or a copy of a closed one, on which processes of the built server can be started. */
export async function deploy(engine: Engine, settings: Record<string, string> = {}, original?: Partial<StorePlace>) {
  const place = await newStore(original);
  const env: Record<string, string> = { ...place.env, WATCHFLOOR_LOG_LEVEL: 'warn', ...settings };
  if (engine === 'SQLite') delete env.WATCHFLOOR_DATABASE_URL;
  const children: ChildProcess[] = [];

  /** Resolves once it listens. */
  async function start({ role, settings: own, under = [] }: Starting = {}) {
    const [program = '', ...args] = [...under, process.execPath, BIN, 'serve', '--json'];
    const child = spawn(program, role ? [...args, '--role', role] : args, {
      env: environment({ ...env, ...own }),
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    children.push(child);
    const { url }: { url: string } = JSON.parse(await firstLine(child.stdout));
    return { url, pid: child.pid, stop: () => stopProcess(child), kill: () => stopProcess(child, 'SIGKILL') };
  }

  async function command(...args: string[]) {
    const { code, stdout, stderr } = await watchfloor(env, ...args, '--json');
    if (code !== 0) throw new Error(`watchfloor ${args[0]} failed: ${stderr}`);
    return JSON.parse(stdout);
  }

  async function withStore<T>(work: (store: Store) => Promise<T>): Promise<T> {
    const store = await openStore(readSettings(env), SCHEMA, systemClock, createLog('warn'));
    return work(store).finally(store.close);
  }

  /** An account with a key of every scope. It is made in this process, as two commands for each of many take long. */
  const addAccount = ({ credits = PLENTY, ...options }: KeyOptions & { credits?: number } = {}) =>
    withStore((store) =>
      store.changeUnbound(async (change) => {
        await lockAccounts(change);
        const account = await createAccount(change, 'Bench', credits, systemClock());
        const user = await addUser(change, account, { email: OWNER, role: 'owner' }, systemClock());
        const key = await createKey(change, user, { scopes: SCOPES, rateLimit: PLENTY, ...options }, systemClock());
        return { id: account.id, owner: account.owner, keyId: key.id, secret: key.secret };
      }),
    );

  /** Stops every process, and deletes the store. */
  async function remove(): Promise<void> {
    await Promise.all(children.map((child) => stopProcess(child)));
    await place.remove();
  }

  return { engine, env, start, command, withStore, addAccount, remove };
}
