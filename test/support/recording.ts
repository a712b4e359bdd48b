import type { Endpoint } from '../../src/platform/http/endpoint.ts';
import { type Parameter, TIME_FORMAT } from '../../src/platform/http/parameters.ts';
import { ENDPOINTS } from '../../src/server/endpoints.ts';
import type { Client } from './client.ts';
import { feedsOf } from './feeds.ts';
import { wordsOn } from './packages.ts';
import { addressOf, collectionsOf, pathWith, sampleOf, type World } from './world.ts';

/** What to ask, where a descriptor cannot say. */
export interface Questions {
  times: string[];
  /** By the name of a query parameter: its values, or the list whose ids it takes. */
  parameters: Record<string, string[] | { idsOf: string }>;
  /** By endpoint name, beside the sample's. */
  bodies: Record<string, unknown[]>;
  /**
   * Lists too long to walk, each with a filter that picks the entries to ask about. Only a first page is recorded,
   * and the filters of their sub-resources are left to the clusters, which run the same queries.
   */
  catalogues: Record<string, string>;
}

const VARYING_HEADERS = ['x-request-id', 'date', 'x-ratelimit-reset'];
const KEYS_AT_ONCE = 12;

interface Call {
  method: string;
  address: string;
  body: unknown;
  toTheEnd: boolean;
}

type IdsIn = (list: string) => Promise<string[]>;

/** Every way to fill in the path with ids that the account can see. */
async function visibleIds(idsIn: IdsIn, endpoint: Endpoint, { catalogues }: Questions): Promise<string[][]> {
  let found: string[][] = [[]];
  for (const collection of collectionsOf(endpoint)) {
    const longer: string[][] = [];
    for (const ids of found) {
      const list = pathWith(collection, ids) + (catalogues[collection] ?? '');
      longer.push(...(await idsIn(list)).map((id) => [...ids, id]));
    }
    found = longer;
  }
  return found;
}

async function valuesOf(idsIn: IdsIn, name: string, parameter: Parameter<unknown>, questions: Questions) {
  const given = questions.parameters[name];
  if (given) return 'idsOf' in given ? idsIn(given.idsOf) : given;
  if (parameter.expected === TIME_FORMAT) return questions.times;
  const schema = parameter.schema as { type: string; enum?: string[]; minimum: number; maximum?: number };
  if (schema.enum) return schema.enum;
  if (schema.type === 'boolean') return ['true', 'false'];
  if (schema.type === 'integer') return [schema.minimum, schema.maximum ?? schema.minimum + 1].map(String);
  throw new Error(`No values are known for the parameter ${name}: add some to the questions of the isolation test.`);
}

/** Each id is walked in small pages. Each filter value is asked once, of the ids in turn, as all run the same query. */
async function callsTo(endpoint: Endpoint, world: World, idsIn: IdsIn, questions: Questions): Promise<Call[]> {
  const sample = await sampleOf(endpoint, world);
  const { cursor, page_size, ...filters } = endpoint.query ?? {};
  const isCatalogue = endpoint.path in questions.catalogues;
  const isInCatalogue = collectionsOf(endpoint).some((collection) => collection in questions.catalogues);
  const paging = cursor && page_size && !isCatalogue && { page_size: '3' };
  const visible = await visibleIds(idsIn, endpoint, questions);
  const asked = visible.map((ids) => ({ ids, query: { ...sample.query, ...paging } }));
  for (const [name, parameter] of isInCatalogue ? [] : Object.entries(filters)) {
    for (const value of await valuesOf(idsIn, name, parameter, questions)) {
      const ids = visible[asked.length % visible.length];
      if (ids) asked.push({ ids, query: { ...sample.query, [name]: value } });
    }
  }
  return asked.flatMap((one) =>
    [sample.body, ...(questions.bodies[endpoint.name] ?? [])].map((body) => ({
      method: endpoint.method,
      address: addressOf(endpoint.path, one),
      body,
      toTheEnd: !isCatalogue,
    })),
  );
}

async function record(client: Client, calls: Call[]) {
  const answers: { call: string; headers: object; text: string }[] = [];
  for (const { method, address: first, body, toTheEnd } of calls) {
    for (let address = first; address;) {
      const answer = await client.call(method, address, { body });
      if (answer.status !== 200) throw new Error(`${method} ${address} answered ${answer.status}: ${answer.text}`);
      answers.push({
        call: `${method} ${address}`,
        headers: Object.fromEntries(Object.entries(answer.headers).filter(([name]) => !VARYING_HEADERS.includes(name))),
        // A PDF's bytes hold the moment of its making.
        text:
          answer.headers['content-type'] === 'application/pdf'
            ? await wordsOn(answer)
            : answer.text.replace(/"bundle--[\da-f-]{36}"/, '"bundle"'),
      });
      address = toTheEnd && answer.body?.next;
    }
  }
  return answers;
}

/** What the reading endpoints answer the world's account: for each id, each filter and each page. Its feeds too. */
export async function recordAnswers(world: World, questions: Questions) {
  const lists = new Map<string, Promise<string[]>>();
  const idsIn: IdsIn = (list) =>
    lists.getOrInsertComputed(list, async () =>
      (await world.tenant.all(list)).flatMap((row) => (row.event ? [row.id, row.event.id] : row.id)),
    );
  const reading = ENDPOINTS.filter((one) => !('write' in one));
  const calls = (await Promise.all(reading.map((endpoint) => callsTo(endpoint, world, idsIn, questions)))).flat();

  // Each key is new, has a cap of its own and makes a fixed share of the calls, so its meters repeat in every recording.
  const clients: Client[] = [];
  while (clients.length < KEYS_AT_ONCE) clients.push(await world.tenant.key({ creditCap: 50_000 }));
  const shareOf = (turn: number) => calls.filter((_, index) => index % KEYS_AT_ONCE === turn);
  const polls = feedsOf(world).map((feed) => feed.record());
  return (await Promise.all([...clients.map((client, turn) => record(client, shareOf(turn))), ...polls])).flat();
}
