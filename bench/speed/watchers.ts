import { regionName } from '../../src/analysis/profile/regions.ts';
import { unique } from '../../src/platform/collections.ts';
import type { Client } from '../../test/support/client.ts';
import { uploadTo } from '../../test/support/files.ts';
import { create } from '../../test/support/watching.ts';
import { drawsFrom } from '../support/synthetic.ts';
import { times } from './sampling.ts';

const SURVEYED = 5000;
const SUPPLIERS = 1000;
/** Of an account's suppliers, so many are hit during the run. */
const SUPPLIERS_HIT = 5;

// Each organization gets one of each, evenly.
const SECTORS =
  'aerospace agriculture automotive chemical construction defense education energy entertainment financial-services government healthcare insurance manufacturing mining non-profit retail technology telecommunications transportation'.split(
    ' ',
  );
const COUNTRIES = 'US GB DE FR CA JP BR AU IN IT ES NL CH SE PL MX KR SG ZA AE'.split(' ');

/** What the reports of a run name, from which accounts choose what to watch. */
export async function surveyNames(client: Client) {
  const events: Record<string, { name: string }[]>[] = [];
  for (let next = '/threat-events/'; next && events.length < SURVEYED;) {
    const page = await client.read(next);
    events.push(...page.results);
    next = page.next;
  }
  const named = (field: string) =>
    unique<string>(events.flatMap((event) => (event[field] ?? []).map(({ name }: { name: string }) => name)));
  const actors = await client.read('/threat-library/threat-actors/?q=apt');
  return {
    victims: named('victims'),
    threats: [...named('actors'), ...named('malware')],
    flaws: named('vulnerabilities'),
    actorIds: actors.results.flatMap((actor: { id: string; external_ids: object[] }) =>
      actor.external_ids.length > 0 ? actor.id : [],
    ) as string[],
  };
}

async function addSuppliers(client: Client, organization: string, rows: string[]): Promise<string[]> {
  const documents = `/organizations/${organization}/documents/`;
  const { body } = await uploadTo(client, documents, ['suppliers.csv', ['Supplier,Website', ...rows].join('\n')]);
  const confirmed_ids = body.entities.map(({ id }: { id: string }) => id);
  const { status, text } = await client.post(`${documents}${body.id}/entities/confirm/`, { confirmed_ids });
  if (status > 299) throw new Error(`Confirming answered ${status}: ${text}`);
  return (await client.read(`/organizations/${organization}/suppliers/`)).results.map(({ id }: { id: string }) => id);
}

/** Gives an account an organization, 1,000 suppliers and 20 rules of every kind, each with a webhook. */
export async function furnishWatcher(
  client: Client,
  seed: string,
  names: Awaited<ReturnType<typeof surveyNames>>,
  url: string,
) {
  const { pick, name } = drawsFrom(seed);
  const [sector, country] = [pick(SECTORS), pick(COUNTRIES)];
  const { id } = await create(client, '/organizations/', { name: name(), sector, country });
  const suppliers = await addSuppliers(client, id, [
    ...times(SUPPLIERS_HIT, () => `"${pick(names.victims).replaceAll('"', '')}",`),
    ...times(SUPPLIERS - SUPPLIERS_HIT, () => name()).map((coined) => `${coined} ${name()} Ltd,${coined}.example`),
  ]);
  const phrase = (text: string) => `"${text.replaceAll('"', '')}"`;
  const criteria = [
    { relevant: true },
    { organization_ids: [id], free_text: 'ransomware' },
    ...times(3, () => ({ supplier_ids: times(5, () => pick(suppliers)) })),
    ...times(3, () => ({ threat_actor_ids: times(3, () => pick(names.actorIds)) })),
    ...times(3, () => ({ free_text: phrase(pick(names.threats)) })),
    ...times(3, () => ({ free_text: pick(names.flaws) })),
    ...times(2, () => ({ free_text: `attack "data breach" ${name()} -patch` })),
    { free_text: `${phrase(regionName(country))} ${sector} outage` },
    ...times(2, () => ({
      target_sectors: [pick(SECTORS)],
      target_countries: [pick(COUNTRIES)],
      techniques: ['T1190'],
    })),
    {
      query_tree: { all: [{ field: 'relevant', values: [true] }, { not: { field: 'techniques', values: ['T1566'] } }] },
    },
  ];
  for (const one of criteria)
    await create(client, '/alerts/', { name: 'A rule', criteria: one, webhook: { url: `${url}/${seed}` } });
}
