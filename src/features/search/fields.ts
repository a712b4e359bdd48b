import { placesWithin, readCountry, readRegion } from '../../analysis/profile/regions.ts';
import { readSector } from '../../analysis/profile/sectors.ts';
import { anyOf, type Query } from '../../analysis/search/query.ts';
import { unique } from '../../platform/collections.ts';
import { invalid } from '../../platform/errors.ts';
import { flag, TIME_FORMAT } from '../../platform/http/parameters.ts';
import { readId } from '../../platform/ids.ts';
import type { View } from '../../platform/store/handles.ts';
import { quoted } from '../../platform/text.ts';
import { endOfStated, parseTime } from '../../platform/time.ts';
import type { EntryType } from '../../schema/library.ts';
import { readEntries } from '../library/entries.ts';
import { linkedFrom } from '../library/queries.ts';
import { dependenciesById, organizationsById } from '../organizations/queries.ts';
import { RELEVANT, termsOfOrganization, touching } from '../relevance/terms.ts';
import { termOf } from '../threat-events/terms.ts';
import { compileText, readText, TEXT_LIMITS } from './free-text.ts';

export interface Reading {
  view: View;
  /** Where the values stand in the request, for messages. */
  name: string;
  /** An id that the account cannot see matches nothing, where it would otherwise be refused. */
  lenient: boolean;
}

/** Compiles a field's values, of which any one is enough. */
type Field = (values: string[], reading: Reading) => Promise<Query> | Query;

export interface Vocabulary<T = string> {
  /** Ends the sentence "... must be". */
  expected: string;
  read(typed: string): T | null | undefined;
}

export const COUNTRY: Vocabulary = {
  expected: "a country's ISO 3166-1 alpha-2 code or English name",
  read: readCountry,
};
export const SECTOR: Vocabulary = {
  expected: 'a value of the STIX industry sector vocabulary or its name, such as financial-services',
  read: readSector,
};
export const TECHNIQUE: Vocabulary = {
  expected: 'an ATT&CK technique id, such as T1566 or T1566.001',
  read: (typed) => /^T[01]\d{3}(?:\.\d{3})?$/.exec(typed.toUpperCase())?.[0],
};
const REGION: Vocabulary = {
  expected: 'a value of the STIX region vocabulary, such as western-europe, or a country',
  read: readRegion,
};
const TIME = { expected: TIME_FORMAT, read: parseTime };

function readValue<T>({ expected, read }: Vocabulary<T>, typed: string, name: string): T {
  const value = read(typed);
  if (value === null || value === undefined) throw invalid(`${name} must be ${expected}, not ${quoted(typed)}.`);
  return value;
}

const filedUnder =
  (vocabulary: Vocabulary, termsOf: (value: string) => string | string[]): Field =>
  (values, { name }) => ({ terms: unique(values.flatMap((typed) => termsOf(readValue(vocabulary, typed, name)))) });

const eachOf =
  <T>(vocabulary: Vocabulary<T>, compile: (value: T, typed: string) => Query): Field =>
  (values, { name }) =>
    anyOf(unique(values).map((typed) => compile(readValue(vocabulary, typed, name), typed)));

/** `find` gives the terms of each id that the account can see, and that is of the right type. */
const idsOf =
  (noun: string, find: (view: View, ids: string[]) => Promise<string[][]>): Field =>
  async (values, { view, name, lenient }) => {
    const ids = unique(values.map(readId));
    const found = await find(
      view,
      ids.filter((id) => id !== null),
    );
    if (found.length < ids.length && !lenient)
      throw invalid(`${name} must name only ${noun} that this account can see.`);
    return { terms: unique(found.flat()) };
  };

const entries = (noun: string, type: EntryType) =>
  idsOf(noun, async (view, ids) => {
    const found = [...(await readEntries(view, ids)).values()].filter((entry) => entry.type === type);
    if (type !== 'cluster') return found.map(({ id }) => [termOf('entity', id)]);
    const members = await view.all(linkedFrom, { ids });
    return found.map((cluster) =>
      members.filter(({ from_id }) => from_id === cluster.id).map(({ id }) => termOf('entity', id)),
    );
  });

const dependencies = (kind: 'asset' | 'supplier') =>
  idsOf(`${kind}s`, async (view, ids) =>
    (await view.all(dependenciesById, { ids })).filter((row) => row.kind === kind).map(({ id }) => [touching(id)]),
  );

export const relevance = (relevant: boolean): Query =>
  relevant ? { terms: [RELEVANT] } : { not: { terms: [RELEVANT] } };

export const FIELDS = {
  async free_text(values, { view, name }) {
    const queries: Query[] = [];
    for (const typed of values)
      queries.push(await compileText(view, readValue({ expected: TEXT_LIMITS, read: readText }, typed, name)));
    return anyOf(queries);
  },
  date_from: eachOf(TIME, (value) => ({ column: 'first_reported_at', is: '>=', value })),
  date_to: eachOf(TIME, (value, typed) => ({
    column: 'first_reported_at',
    is: '<=',
    value: endOfStated(value, typed),
  })),
  threat_actor_ids: entries('threat actors', 'threat-actor'),
  malware_ids: entries('malware', 'malware'),
  vulnerability_ids: entries('vulnerabilities', 'vulnerability'),
  threat_cluster_ids: entries('clusters', 'cluster'),
  asset_technology_ids: dependencies('asset'),
  supplier_ids: dependencies('supplier'),
  organization_ids: idsOf('organizations', async (view, ids) =>
    (await view.all(organizationsById, { ids })).map(({ id }) => termsOfOrganization(id)),
  ),
  target_regions: filedUnder(REGION, (region) => placesWithin(region).map((code) => termOf('region', code))),
  target_countries: filedUnder(COUNTRY, (code) => termOf('region', code)),
  source_countries: filedUnder(COUNTRY, (code) => termOf('origin', code)),
  target_sectors: filedUnder(SECTOR, (sector) => termOf('sector', sector)),
  techniques: filedUnder(TECHNIQUE, (id) => termOf('technique', id)),
  relevant: eachOf(flag(''), relevance),
} satisfies Record<string, Field>;

export type FieldName = keyof typeof FIELDS;
