import { at, nth, type Samplers, shared, times } from '../sampling.ts';
import type { Stock } from '../stock.ts';

export const BULK = 1000;

/** Every other value is in the store, and one in five is defanged. */
function valueAt({ iocs, name }: Stock, index: number): string {
  const value: string = index % 2 ? `absent-${index}.${name}.example.org` : nth(iocs.rows, index / 2).value;
  return index % 5 === 0 && !value.includes(' ') ? value.replace(/^http/, 'hxxp').replace('.', '[.]') : value;
}

export const valuesAt = (stock: Stock, index: number) => times(BULK, (at) => valueAt(stock, index * BULK + at));

export const aLookup = (stock: Stock, index: number) =>
  `/iocs/lookup/?${new URLSearchParams({ value: valueAt(stock, index) })}`;

const ALLOWLIST = '/iocs/allowlist/';

const allowed = (index: number) => ({
  value: nth([`host-${index}.example.org`, `203.0.113.${index % 256}`, `198.51.100.${(index * 4) % 256}/30`], index),
  reason: 'Our own',
});

const newEntry = (stock: Stock, index: number) => stock.make(ALLOWLIST, allowed(index));

export const iocs: Samplers = {
  listIocs: at(({ iocs }, index) => nth(iocs.pages, index)),
  lookUpIoc: at(aLookup),
  lookUpIocs: (stock, index) => ({ path: '/iocs/lookup/', body: { values: valuesAt(stock, index) } }),
  // The latest few thousand changes. The whole list has a section of its own.
  exportIocs: at(({ iocs, stage }, index) => {
    const changes = iocs.rows.map(({ updated_at }) => updated_at).sort();
    const back = Math.ceil((200 * changes.length) / stage.built.reports);
    return `/iocs/export/?format=${nth(['csv', 'stix'], index)}&since=${changes.at(-Math.min(back, changes.length))}`;
  }),
  listAllowlist: at(async (stock) => (await shared(newEntry)(stock)) && ALLOWLIST),
  createAllowlistEntry: (_, index) => ({ path: ALLOWLIST, body: allowed(index), creates: true }),
  getAllowlistEntry: at(shared(newEntry)),
  deleteAllowlistEntry: at(newEntry),
};
