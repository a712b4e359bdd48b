import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { parseAllDocuments } from 'yaml';
import { chunks } from '../../src/platform/collections.ts';
import { send } from '../../test/support/client.ts';
import { create } from '../../test/support/watching.ts';
import { untilEnriched } from '../support/ingest.ts';
import { type Server, startServer } from '../support/server.ts';
import { readRows } from './data.ts';
import type { Measure } from './measure.ts';

type StixObject = { id: string; modified?: string } & Record<string, unknown>;

const filesIn = (folder: string, names: RegExp) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => names.test(name))
    .sort()
    .map((name) => join(folder, name));

const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));

function validatorsIn(schemas: string) {
  const ajv = addFormats(new Ajv2020({ strict: false, unicodeRegExp: false }));
  for (const file of filesIn(join(schemas, 'stix2.1/schemas'), /\.json$/)) ajv.addSchema(readJson(file));
  return {
    bundle: ajv.getSchema(readJson(join(schemas, 'stix2.1/schemas/common/bundle.json')).$id),
    rule: ajv.compile(readJson(join(schemas, 'sigma/json-schema/sigma-detection-rule-schema.json'))),
  };
}

/** The library, every structured source and the long reports as shared ones, and a tenth of those again as the account's. */
async function fill(server: Server, data: string): Promise<void> {
  await server.command('library', 'import', join(data, 'library'), join(data, 'warninglists'));
  for (const [module, folder, names] of [
    ['stix', 'stix', /\.(json|stix2)(\.gz)?$/],
    ['misp', 'misp', /\.json(\.gz)?$/],
    ['csaf', 'csaf', /[iv]\w+-[\d-]+\.json$/],
    ['ioc-list', 'abusech', /\.(csv|json)$/],
  ] as const) {
    await server.command('import', ...filesIn(join(data, 'feeds', folder), names), '--module', module);
  }

  await server.command('import', join(data, 'load/reports.jsonl.gz'));
  for (const { title, text } of readRows<{ title: string; text: string }>(data, 'load/reports.jsonl.gz').filter(
    (_, at) => at % 10 === 0,
  )) {
    await server.client.post('/events/ingest/', { title, text });
  }
  await untilEnriched(server);
}

async function packagesOf({ client }: Server, eventIds: string[]): Promise<string[]> {
  const paths: string[] = [];
  for (const threat_event_ids of chunks(eventIds, 50)) {
    const path = `/reports/${(await client.post('/reports/generate/', { threat_event_ids })).body.results[0].id}/`;
    while ((await client.read(path)).status === 'GENERATING') await setTimeout(50);
    paths.push(`${path}download/`);
  }
  return paths;
}

/** A whole collection, as a bundle. */
async function collectionOf({ client }: Server) {
  const { urls, token } = await create(client, '/feeds/', { name: 'All', min_confidence: 0, max_tlp: 'TLP:RED' });
  return async () => {
    const objects: StixObject[] = [];
    for (let next = ''; next !== undefined;) {
      const headers = { authorization: `Bearer ${token}` };
      const { body } = await send('GET', `${urls.taxii}objects/${next && `?next=${next}`}`, { headers });
      objects.push(...body.objects);
      next = body.next;
    }
    return { type: 'bundle', id: `bundle--${crypto.randomUUID()}`, objects };
  };
}

const referencesOf = (object: StixObject) =>
  Object.entries(object).flatMap(([name, value]) => (/_refs?$/.test(name) ? (value as string | string[]) : []));

async function measure(server: Server, data: string) {
  const { client } = server;
  const valid = validatorsIn(join(data, 'schemas'));
  await fill(server, data);
  const eventIds = (await client.all('/threat-events/')).map(({ id }) => id);
  const packages = await packagesOf(server, eventIds);
  const entries: string[] = [];
  for (const type of ['threat-actors', 'malware', 'vulnerabilities']) {
    const rows = await client.all(`/threat-library/${type}/?include_empty=false`);
    entries.push(...rows.map(({ id }) => `/threat-library/${type}/${id}/stix/`));
  }
  const reading = (paths: string[]) => paths.map((path) => () => client.read(path));
  const outputs = {
    'IOC export': reading(['/iocs/export/?format=stix', '/iocs/export/?format=stix&since=2000-01-01']),
    'Threat Events': reading(eventIds.map((id) => `/threat-events/${id}/stix/`)),
    'Library entries': reading(entries),
    Packages: reading(packages.map((path) => `${path}?type=stix`)),
    TAXII: [await collectionOf(server)],
  };

  const contents = new Map<string, string>();
  const figures: Record<string, Record<string, number>> = {};
  for (const [name, readers] of Object.entries(outputs)) {
    const row = { files: readers.length, objects: 0, invalid: 0, dangling: 0, unstable: 0, 'two contents': 0 };
    for (const read of readers) {
      const [bundle, again] = [await read(), await read()];
      const objects: StixObject[] = bundle.objects ?? [];
      const ids = new Set(objects.map(({ id }) => id));
      // An object that an earlier bundle held word for word has passed already.
      const unseen = objects.filter((object) => !contents.has(`${object.id} ${object.modified}`));
      row.objects += objects.length;
      row.invalid += Number(!valid.bundle?.({ ...bundle, objects: unseen.length > 0 ? unseen : undefined }));
      row.dangling += objects.flatMap(referencesOf).filter((id) => !ids.has(id)).length;
      row.unstable += Number(JSON.stringify(bundle.objects) !== JSON.stringify(again.objects));
      for (const object of objects) {
        const text = JSON.stringify(object);
        row['two contents'] += Number(
          contents.getOrInsertComputed(`${object.id} ${object.modified}`, () => text) !== text,
        );
      }
    }
    figures[name] = row;
  }

  const rules = [];
  for (const path of packages) {
    rules.push(...parseAllDocuments((await client.get(`${path}?type=sigma`)).text).map((document) => document.toJS()));
  }
  const invalid = rules.filter((rule) => !valid.rule(rule)).length;
  return { ...figures, 'Sigma rules': { files: packages.length, objects: rules.length, invalid } };
}

export const standards: Measure = {
  name: 'standards',
  title: "STIX and Sigma output for the real corpus, against the standards' own schemas",
  async run(data) {
    const server = await startServer('SQLite');
    return measure(server, data).finally(server.stop);
  },
};
