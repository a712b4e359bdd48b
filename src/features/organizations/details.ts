import { hash } from 'node:crypto';
import { nameKey } from '../../analysis/entities/name-key.ts';
import { readSite } from '../../analysis/indicators/read-site.ts';
import { readCountry } from '../../analysis/profile/regions.ts';
import { readSector } from '../../analysis/profile/sectors.ts';
import { CRITICALITIES } from '../../analysis/profile/types.ts';
import type { Company } from '../../analysis/relevance/types.ts';
import { unique } from '../../platform/collections.ts';
import { invalid } from '../../platform/errors.ts';
import { anyCase } from '../../platform/http/parameters.ts';
import { cleanText, oneLine, quoted } from '../../platform/text.ts';
import type { DependencyDetails, Organization } from '../../schema/organizations.ts';

const LONGEST_NAME = 300;
export const LONGEST_DESCRIPTION = 10_000;
export const MOST_NAMES = 100;

type Typed<Line extends string, List extends string> = { [K in Line]?: string | null | undefined } & {
  [K in List]?: string[] | null | undefined;
};

export type TypedOrganization = Typed<'name' | 'country' | 'sector', 'aliases' | 'domains'>;

export type TypedDetails = Typed<
  'name' | 'vendor' | 'product' | 'version' | 'criticality' | 'description',
  'aliases' | 'domains'
>;

function line(field: string, typed: string | null | undefined): string | null {
  const value = oneLine(typed ?? '');
  if (value.length > LONGEST_NAME) throw invalid(`${field} is longer than the limit of ${LONGEST_NAME} characters.`);
  return value || null;
}

function chosen<T>(
  field: string,
  typed: string | null | undefined,
  expected: string,
  read: (text: string) => T | null | undefined,
) {
  const written = line(field, typed);
  const value = written === null ? null : read(written);
  if (written !== null && !value) throw invalid(`${field} must be ${expected}, not ${quoted(written)}.`);
  return value ?? null;
}

/** A company's domain, as people write it: alone, in a web address or in an email address. */
export const readDomain = (typed: string) => readSite(typed.replace(/^[^\s/@]*@/, ''));

function listed(field: string, typed: string[] | null | undefined, read: (text: string) => string | null): string[] {
  const values = unique((typed ?? []).flatMap((text) => read(text) ?? []));
  if (values.length > MOST_NAMES) throw invalid(`${field} has more than the limit of ${MOST_NAMES} values.`);
  return values;
}

function nameIn(typed: string | null | undefined): string {
  const name = line('name', typed);
  if (!name) throw invalid('name is required and must not be blank.');
  return name;
}

const readCompany = ({ name, aliases, domains }: TypedOrganization): Company => ({
  name: nameIn(name),
  aliases: listed('aliases', aliases, (alias) => line('aliases', alias)),
  domains: listed('domains', domains, (domain) =>
    chosen('domains', domain, 'domain names such as example.com', readDomain),
  ),
});

export const readOrganization = (typed: TypedOrganization): Omit<Organization, 'id' | 'created_at' | 'updated_at'> => ({
  ...readCompany(typed),
  country: chosen('country', typed.country, "a country's ISO 3166-1 alpha-2 code or English name", readCountry),
  sector: chosen('sector', typed.sector, 'a value of the STIX industry sector vocabulary or its name', readSector),
});

export function readDetails(kind: DependencyDetails['kind'], typed: TypedDetails): DependencyDetails {
  const description = cleanText(typed.description ?? '').trim();
  if (description.length > LONGEST_DESCRIPTION) {
    throw invalid(`description is longer than the limit of ${LONGEST_DESCRIPTION.toLocaleString('en-US')} characters.`);
  }
  const expected = `one of ${CRITICALITIES.join(', ')}`;
  const criticality = chosen('criticality', typed.criticality, expected, anyCase(CRITICALITIES)) ?? 'medium';
  const common = { kind, criticality, description };
  if (kind === 'supplier') return { ...common, ...readCompany(typed), vendor: null, product: null, version: null };
  return {
    ...common,
    name: nameIn(typed.name ?? typed.product),
    aliases: [],
    domains: [],
    vendor: line('vendor', typed.vendor),
    product: line('product', typed.product),
    version: line('version', typed.version),
  };
}

/** Two companies of one name differ by their domains. A package's punctuation is part of its name. */
export function identityOf({ kind, name, domains, vendor, product, version }: DependencyDetails): string {
  const parts = kind === 'supplier' ? [nameKey(name), ...domains.toSorted()] : [name, vendor, product, version];
  return hash('sha1', JSON.stringify([kind, ...parts]).toLowerCase(), 'base64url');
}
