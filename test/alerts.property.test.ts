import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Criteria } from '../src/features/search/criteria.ts';
import { asAccount, asOperator, decideAny } from './support/curation.ts';
import { ACTORS, CLUSTERS, catalogue, entryNamed, FLAWS, MALWARE, record } from './support/library.ts';
import { pluck } from './support/reports.ts';
import { freshService, type Tenant, type TestService } from './support/service.ts';
import { create, organizationWith, searchAll } from './support/watching.ts';

const VICTIMS = ['Northmoor Clinics', 'Quillon Bank', 'Eastvale Logistics', 'Pellam Orchards', 'Ashgarth Legal'];
const REMARKS = [
  'Glass Heron used Tidewrack.',
  'Russian state hackers known as Reed Walker were behind it.',
  'Cinder Moth used Brinelock for phishing (T1566.001).',
  'The intruders exploited CVE-2021-44228 (T1190).',
  'They exploited CVE-2023-4966.',
  'The attackers targeted banks in Germany.',
  'The attackers targeted hospitals in Brazil.',
  'It called home to relay[.]example[.]net.',
  'The backups were intact.',
];

const reports = fc.record({
  victim: fc.constantFrom(...VICTIMS),
  remarks: fc.subarray(REMARKS, { minLength: 1, maxLength: 3 }),
  year: fc.integer({ min: 2021, max: 2025 }),
  isPrivate: fc.boolean(),
});

/** Gives the account one of everything that criteria can name, and the values that each field is tried with. */
async function furnish(service: TestService, own: Tenant): Promise<Record<string, unknown[]>> {
  await catalogue(
    service,
    record('threat-actor', 'Glass Heron', { aliases: ['Reed Walker'], facts: { origin_country: 'RU' } }),
    record('threat-actor', 'Cinder Moth'),
    record('malware', 'Tidewrack'),
    record('malware', 'Brinelock'),
  );
  const idsOf = (list: string, ...names: string[]) =>
    Promise.all(names.map(async (name) => (await entryNamed(own, list, name)).id));
  const actors = await idsOf(ACTORS, 'Glass Heron', 'Cinder Moth');
  const malware = await idsOf(MALWARE, 'Tidewrack', 'Brinelock');
  const first = await organizationWith(
    own,
    { name: 'A', country: 'DE', sector: 'financial-services' },
    { name: VICTIMS[0] },
  );
  const second = await organizationWith(own, { name: VICTIMS[1] }, { name: VICTIMS[2] });
  const asset = await create(own, `${second.path}assets/`, { name: 'Log4j', vendor: 'Apache' });
  const cluster = await create(own, CLUSTERS, {
    name: 'Ours',
    threat_actor_ids: [actors[1]],
    malware_ids: [malware[0]],
  });
  return {
    free_text: [
      'northmoor',
      'backups intact',
      '"were intact"',
      'ransomware -backups',
      'reed walker',
      'relay.example[.]net',
      'CVE-2023-4966',
    ],
    date_from: ['2024-03-01'],
    date_to: ['2022-03-01'],
    relevant: [true, false],
    threat_actor_ids: actors,
    malware_ids: malware,
    vulnerability_ids: await idsOf(FLAWS, 'CVE-2021-44228', 'CVE-2023-4966'),
    threat_cluster_ids: [cluster.id],
    asset_technology_ids: [asset.id],
    supplier_ids: pluck([...first.suppliers, ...second.suppliers], 'id'),
    organization_ids: [first.id, second.id],
    target_regions: ['europe', 'BR'],
    target_countries: ['DE', 'Brazil'],
    source_countries: ['RU'],
    target_sectors: ['healthcare', 'Financial Services'],
    techniques: ['T1566', 'T1190'],
  };
}

const SINGLE = ['free_text', 'date_from', 'date_to', 'relevant'];

function criteriaOver(values: Record<string, unknown[]>) {
  const alone = Object.entries(values).flatMap(([field, some]) =>
    some.map((value) => ({ [field]: SINGLE.includes(field) ? value : [value] })),
  );
  const leaves = Object.entries(values).flatMap(([field, some]) => some.map((value) => ({ field, values: [value] })));
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...leaves),
      fc.record({ not: tie('node') }),
      fc.record({ all: fc.array(tie('node'), { minLength: 1, maxLength: 2 }) }),
      fc.record({ any: fc.array(tie('node'), { minLength: 1, maxLength: 3 }) }),
    ),
  }));
  const joined = fc
    .tuple(fc.subarray(alone, { minLength: 2, maxLength: 3 }), fc.constantFrom('ALL', 'ANY'))
    .map(([parts, match_logic]) => Object.assign({ match_logic }, ...parts));
  return { alone, mixed: fc.oneof(joined, fc.record({ query_tree: node })) };
}

test.each([11, 12])('a rule matches exactly what its criteria find in search (seed %i)', async (seed) => {
  const service = await freshService();
  const own = await service.account();
  const values = await furnish(service, own);
  expect([...Object.keys(values), 'match_logic', 'query_tree'].sort()).toEqual(Object.keys(Criteria.properties).sort());
  const { alone, mixed } = criteriaOver(values);
  const rules = [];
  for (const criteria of [...alone, ...(await fc.sample(mixed, { seed, numRuns: 50 }))]) {
    rules.push({ criteria, id: (await create(own, '/alerts/', { name: 'A rule', criteria })).id });
  }

  for (const [at, { victim, remarks, year, isPrivate }] of (
    await fc.sample(reports, { seed, numRuns: 45 })
  ).entries()) {
    const report = {
      title: `${victim} hit by ransomware attack`,
      text: [`${victim} was hit by a ransomware attack.`, ...remarks].join(' '),
      source: `Publisher ${at}`,
      published_at: `${year}-03-01`,
    };
    await (isPrivate ? own.ingest(report) : service.share(report));
  }
  for (const [at, what] of (['merge', 'split', 'reject', 'undo'] as const).entries()) {
    await decideAny(asAccount(own), own, what, seed + at);
    await decideAny(asOperator(service), own, what, seed * 2 + at);
  }
  await own.delete(`/events/${(await own.all('/events/')).find(({ tlp }) => tlp === 'TLP:RED').id}/`);
  await service.enrich();

  const total = (await own.all('/threat-events/')).length;
  const telling = new Set<string>();
  for (const { id, criteria } of rules) {
    const found = pluck(await searchAll(own, criteria), 'id').sort();
    expect(pluck(await own.all(`/alerts/${id}/matches/`), 'id').sort(), JSON.stringify(criteria)).toEqual(found);
    if (found.length > 0 && found.length < total) telling.add(Object.keys(criteria).join());
  }
  // A criterion that found all or nothing would prove little.
  expect([...telling]).toEqual(expect.arrayContaining([...Object.keys(values), 'query_tree']));
});
