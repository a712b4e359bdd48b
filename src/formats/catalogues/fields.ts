import { uniqueBy } from '../../platform/collections.ts';
import { invalid } from '../../platform/errors.ts';
import { cleanText, oneLine, quoted } from '../../platform/text.ts';
import type { CatalogueRecord, Product } from './types.ts';

const MAX_NAME = 100;
const MAX_DESCRIPTION = 10_000;
const MAX_PRODUCTS = 50;

/** The file is in order, but holds nothing that the library takes. */
export class NotACatalogue extends Error {}

export type Fields = Record<string, unknown>;

// Catalogues stray from their own schemas, so a field of the wrong type counts as absent.
export const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value ? [value] : []);
export const objectsOf = (value: unknown) => listOf(value).map(fieldsOf);
export const lineOf = (value: unknown) => (typeof value === 'string' ? oneLine(value) : '');
export const linesOf = (value: unknown) => listOf(value).map(lineOf).filter(Boolean);

export const nameOf = (value: unknown) => lineOf(lineOf(value).slice(0, MAX_NAME));

export const descriptionOf = (value: unknown) =>
  typeof value === 'string' ? cleanText(value.slice(0, MAX_DESCRIPTION)).trim() : '';

/** Leaves out repeats, and what is too short or too long to tell one threat from another. */
export const aliasesOf = (name: string, given: string[]) =>
  uniqueBy(
    [name, ...given.filter((alias) => alias.length > 2 && alias.length <= MAX_NAME && /\p{L}/u.test(alias))],
    (alias) => alias.toLowerCase(),
  ).slice(1);

export const attackId = (id: string) => ({ source: 'mitre-attack', id });

export function cveOf(value: unknown, place: string): string {
  const id = lineOf(value).toUpperCase();
  if (!/^CVE-\d{4}-\d{4,19}$/.test(id)) throw invalid(`${place} has ${quoted(lineOf(value))} in place of a CVE id.`);
  return id;
}

export function productsOf(pairs: [vendor: unknown, product: unknown][]): Product[] {
  const stated = (value: unknown) => nameOf(value).replace(/^(n\/a|unknown|unspecified|[*-])$/i, '');
  const products = pairs.map(([vendor, product]) => ({ vendor: stated(vendor), product: stated(product) }));
  return uniqueBy(
    products.filter(({ product }) => product),
    ({ vendor, product }) => `${vendor} ${product}`.toLowerCase(),
  ).slice(0, MAX_PRODUCTS);
}

type Essentials = Pick<CatalogueRecord, 'catalogue' | 'id' | 'type' | 'name'>;

export const catalogueRecord = (given: Essentials & Partial<CatalogueRecord>): CatalogueRecord => ({
  aliases: [],
  description: '',
  externalIds: [],
  facts: {},
  uses: [],
  ...given,
});

export const vulnerabilityRecord = (catalogue: string, id: string, details: Partial<CatalogueRecord>) =>
  catalogueRecord({ catalogue, id, type: 'vulnerability', name: id, ...details });
