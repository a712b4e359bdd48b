import { parse } from 'csv-parse/sync';
import { type Client, send } from './client.ts';

export type TestFeed = Awaited<ReturnType<typeof createFeed>>;

export const basic = (password: string, user = 'anyone') => ({
  authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`,
});

const furnished = new WeakMap<object, TestFeed[]>();

/** The feeds of a world whose answers are recorded. Only their creation showed their tokens. */
export const feedsOf = (world: object): TestFeed[] => furnished.getOrInsert(world, []);

/** A new feed, and a consumer that holds its token. */
export async function createFeed(tenant: Client, definition: object = {}) {
  const created = await tenant.post('/feeds/', { name: 'Block', ...definition });
  if (created.status !== 201) throw new Error(`Creating a feed answered ${created.status}: ${created.text}`);
  const { id, token, urls } = created.body as {
    id: string;
    token: string;
    urls: Record<'taxii' | 'misp' | 'txt' | 'csv', string>;
  };

  const poll = (url: string, headers = {}) => send('GET', url, { headers: { ...basic(token), ...headers } });

  async function read(url: string) {
    const answer = await poll(url);
    if (answer.status !== 200) throw new Error(`GET ${url} answered ${answer.status}: ${answer.text}`);
    return answer;
  }

  /** What the consumer is told in all four forms. */
  async function record() {
    const events = Object.keys((await read(`${urls.misp}manifest.json`)).body).map((event) => `${event}.json`);
    const addresses = [
      urls.txt,
      urls.csv,
      ...['', 'objects/', 'manifest/'].map((below) => urls.taxii + below),
      ...['manifest.json', 'hashes.csv', ...events].map((file) => urls.misp + file),
    ];
    return Promise.all(
      addresses.map(async (address) => {
        const { headers, text } = await read(address);
        return { call: `GET ${address}`, headers: { ...headers, date: undefined, 'x-request-id': undefined }, text };
      }),
    );
  }

  return {
    record,
    id,
    token,
    urls,
    poll,
    read,
    path: `/feeds/${id}/`,
    lines: async () => (await read(urls.txt)).text.split('\n').slice(0, -1),
    rows: async () => parse<Record<string, string>>((await read(urls.csv)).text, { columns: true }),
  };
}
