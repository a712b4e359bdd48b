import { API_ROOT } from '../../src/platform/http/endpoint.ts';
import { clientFor, clientWith, send } from '../../test/support/client.ts';
import { create } from '../../test/support/watching.ts';
import { lazily, nth, type Sample } from './sampling.ts';
import type { Stage } from './stage.ts';
import { surveyLists } from './survey.ts';
import { ask } from './timing.ts';

/** The field of an occurrence that names the entries of each type. */
const ENTRY_FIELDS = { 'threat-actors': 'actors', malware: 'malware', vulnerabilities: 'vulnerabilities' };
export type EntryType = keyof typeof ENTRY_FIELDS;
export const ENTRY_TYPES = Object.keys(ENTRY_FIELDS) as EntryType[];
export const LIBRARY = '/threat-library';

export const FROM_CONSOLE = { 'x-watchfloor-console': '1' };

type Named = { id: string; name: string };

/** The distinct values, the most frequent first. */
export function byFrequency<T>(values: T[]): T[] {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

async function sessionOf(stage: Stage, owner: number | 'operator') {
  const body = { token: await stage.signInToken(owner) };
  const { headers } = await send('POST', `${stage.url}${API_ROOT}/console/sign-in/`, { body, headers: FROM_CONSOLE });
  return { ...FROM_CONSOLE, cookie: headers['set-cookie']?.[0]?.split(';')[0] ?? '' };
}

/** An account, and what its requests are drawn from. The last account owns the private half. */
export async function stockOf(stage: Stage, name: 'plain' | 'private') {
  const account = nth(stage.built.accounts, name === 'plain' ? 0 : stage.built.accounts.length - 1);
  const client = clientFor(stage.url, account.secret);
  const lists = await surveyLists(stage, account, client, name === 'private');
  const idsIn = async (list: string): Promise<string[]> => (await client.read(list)).results.map(({ id }: Named) => id);

  const entries = {} as Record<EntryType, Named[]>;
  for (const type of ENTRY_TYPES) {
    const named: Named[] = lists.events.rows.flatMap((event) => event[ENTRY_FIELDS[type]]);
    const byId = new Map(named.map((entry) => [entry.id, entry]));
    entries[type] = byFrequency(named.map(({ id }) => byId.get(id) as Named));
    if (named.length === 0) entries[type] = (await client.read(`${LIBRARY}/${type}/`)).results;
  }

  const [member, operator] = [account.owner, 'operator' as const].map((who) => lazily(() => sessionOf(stage, who)));
  const credentials = async (role?: string) =>
    (await (role && (role === 'operator' ? operator : member)?.())) || { 'x-api-key': account.secret };
  const fixtures = new Map<unknown, Promise<unknown>>();
  const made: string[] = [];

  const stock = {
    name,
    stage,
    account,
    client,
    ...lists,
    /** The most reported first. */
    entries,
    organizationId: nth(await idsIn('/organizations/'), 0),
    ruleIds: await idsIn('/alerts/'),
    /** Calls as the console does. */
    session: async (role = 'member') => clientWith(stage.url, await credentials(role)),

    /** Times a request: under a session for an endpoint with a role, and otherwise with the key. */
    async ask(method: string, { path, body, headers, creates }: Sample, role?: string) {
      const url = path.startsWith('http') ? path : stage.url + API_ROOT + path;
      const answer = await ask(url, { method, body, headers: { ...(await credentials(role)), ...headers } });
      if (creates) made.push(`${path}${JSON.parse(answer.text()).id}/`);
      return answer;
    },

    /** Creates something that lasts until the end of the line, and gives its path. */
    make: async (list: string, body: object) => stock.temporary(`${list}${(await create(client, list, body)).id}/`),

    temporary(path: string): string {
      made.push(path);
      return path;
    },

    // biome-ignore lint/suspicious/noExplicitAny: the type of a stock cannot name itself
    once: <T>(make: (stock: any, index: number) => Promise<T>): Promise<T> =>
      fixtures.getOrInsertComputed(make, () => make(stock, 0)) as Promise<T>,

    /** Deletes what a line has made, and tells whether it had made anything. */
    async tidy(): Promise<boolean> {
      fixtures.clear();
      const paths = made.splice(0).reverse();
      for (const path of paths) await client.delete(path);
      return paths.length > 0;
    },
  };
  return stock;
}

export type Stock = Awaited<ReturnType<typeof stockOf>>;
