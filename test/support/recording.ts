import type { Endpoint } from '../../src/platform/http/endpoint.ts';
import { type Parameter, TIME_FORMAT } from '../../src/platform/http/parameters.ts';
import { ENDPOINTS } from '../../src/server/endpoints.ts';
import type { Client } from './client.ts';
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

const TIMED_HEADERS = ['date', 'x-ratelimit-reset'];

async function idsIn(client: Client, list: string): Promise<string[]> {
  return (await client.all(list)).flatMap((row) => (row.event ? [row.id, row.event.id] : row.id));
}

/** Every way to fill in the path with ids that the client can see. */
async function visibleIds(client: Client, endpoint: Endpoint, { catalogues }: Questions): Promise<string[][]> {
  let found: string[][] = [[]];
  for (const collection of collectionsOf(endpoint)) {
    const longer: string[][] = [];
    for (const ids of found) {
      const list = pathWith(collection, ids) + (catalogues[collection] ?? '');
      longer.push(...(await idsIn(client, list)).map((id) => [...ids, id]));
    }
    found = longer;
  }
  return found;
}

async function valuesOf(client: Client, name: string, parameter: Parameter<unknown>, questions: Questions) {
  const given = questions.parameters[name];
  if (given) return 'idsOf' in given ? idsIn(client, given.idsOf) : given;
  if (parameter.expected === TIME_FORMAT) return questions.times;
  const schema = parameter.schema as { type: string; enum?: string[]; minimum: number; maximum?: number };
  if (schema.enum) return schema.enum;
  if (schema.type === 'boolean') return ['true', 'false'];
  if (schema.type === 'integer') return [schema.minimum, schema.maximum ?? schema.minimum + 1].map(String);
  throw new Error(`No values are known for the parameter ${name}: add some to the questions of the isolation test.`);
}

/** Every answer that the world's account can get from the reading endpoints: each id, each filter and each page. */
export async function recordAnswers(world: World, questions: Questions) {
  // With a new key and a cap of its own, the meters count from the same start in every recording.
  const client = await world.tenant.key({ creditCap: 50_000 });
  const answers: { call: string; status: number; headers: object; text: string }[] = [];

  async function record(method: string, first: string, body: unknown, toTheEnd: boolean) {
    for (let address = first; address; ) {
      const answer = await client.call(method, address, { body });
      if (answer.status !== 200) throw new Error(`${method} ${address} answered ${answer.status}: ${answer.text}`);
      answers.push({
        call: `${method} ${address}`,
        status: answer.status,
        headers: Object.fromEntries(Object.entries(answer.headers).filter(([name]) => !TIMED_HEADERS.includes(name))),
        text: answer.text.replace(/"bundle--[\da-f-]{36}"/, '"bundle"'),
      });
      address = toTheEnd && answer.body?.next;
    }
  }

  for (const endpoint of ENDPOINTS.filter((one) => !('write' in one))) {
    const sample = await sampleOf(endpoint, world);
    const { cursor, page_size, ...filters } = endpoint.query ?? {};
    const queries: Record<string, string>[] = [{}];
    const isCatalogue = endpoint.path in questions.catalogues;
    const isInCatalogue = collectionsOf(endpoint).some((collection) => collection in questions.catalogues);
    for (const [name, parameter] of isInCatalogue ? [] : Object.entries(filters)) {
      for (const value of await valuesOf(client, name, parameter, questions)) queries.push({ [name]: value });
    }
    const paging = cursor && page_size && !isCatalogue && { page_size: '3' };
    for (const ids of await visibleIds(client, endpoint, questions)) {
      for (const query of queries) {
        const address = addressOf(endpoint.path, { ids, query: { ...sample.query, ...paging, ...query } });
        for (const body of [sample.body, ...(questions.bodies[endpoint.name] ?? [])]) {
          await record(endpoint.method, address, body, !isCatalogue);
        }
      }
    }
  }
  return answers;
}
