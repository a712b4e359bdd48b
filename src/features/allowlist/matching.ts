import { withParents } from '../../analysis/indicators/hosts.ts';
import type { Observable } from '../../analysis/indicators/types.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import type { Reader } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Tables } from '../../platform/store/schema.ts';
import type { Ioc } from '../../schema/iocs.ts';
import { hostOf, hostSpanOf, type Span, spanOf } from '../iocs/hosts.ts';
import { keysToLookUp, lookupKey } from '../iocs/lookup-keys.ts';

type Entry = Tables['allowlist'];

/** An address is filed with the ranges around it, where a listed range that contains it will look. */
export const entryKeyOf = ({ kind, value }: Observable) =>
  lookupKey(kind === 'ip' ? { kind: 'cidr', value: `${value}/32` } : { kind, value });

function keysFor(ioc: Ioc): string[] {
  const host = hostOf(ioc);
  if (!host) return [ioc.lookup_key];
  return [ioc.lookup_key, ...(host.kind === 'domain' ? withParents(host.value) : keysToLookUp(host))];
}

/** Ranges are filed by two bytes at most, so the entries within a wider one are under keys of their own. */
const isWide = ({ kind, value }: Observable) => kind === 'cidr' && Number(value.split('/')[1]) < 16;

const entries = (db: Builder) => db.selectFrom('allowlist').selectAll();
const anyEntry = (db: Builder) => entries(db).limit(1);
const filedUnder = (db: Builder, $: Slots<{ keys: string[] }>) => entries(db).where('entry_key', 'in', $.keys);
const addressEntries = (db: Builder) => entries(db).where('kind', 'in', ['ip', 'cidr']);

function covers(entry: Entry, allowed: Span | undefined, ioc: Ioc, host: Span | undefined): boolean {
  const isAddress = entry.kind === 'ip' || entry.kind === 'cidr';
  if (!isAddress && entry.entry_key === ioc.lookup_key) return true;
  if (!allowed || !host) return false;
  // Two ranges that meet lie one within the other, and blocking either would block an allowed address.
  return allowed.first < host.end && host.first < allowed.end && (isAddress || allowed.first <= host.first);
}

/** The entries that cover each of these IOCs, by its id, oldest first. An unbound reader finds those of every account. */
export async function entriesCovering(reader: Reader, iocs: Ioc[]): Promise<Map<string, Entry[]>> {
  if (iocs.length === 0 || !(await reader.first(anyEntry, {}))) return new Map();
  const keyed = iocs.map((ioc) => ({ ioc, keys: unique(keysFor(ioc)) }));
  const filed = await reader.all(filedUnder, { keys: unique(keyed.flatMap(({ keys }) => keys)) });
  const byKey = groupBy(filed, ({ entry_key }) => entry_key);
  const addresses = iocs.some(isWide) ? await reader.all(addressEntries, {}) : [];
  const spans = new Map<Entry, Span | undefined>();
  const spanOfEntry = (entry: Entry) => spans.getOrInsertComputed(entry, () => spanOf(entry));

  return new Map(
    keyed.map(({ ioc, keys }) => {
      const near = isWide(ioc) ? addresses : keys.flatMap((key) => byKey.get(key) ?? []);
      const host = near.length > 0 ? hostSpanOf(ioc) : undefined;
      const covering = near.filter((entry) => covers(entry, spanOfEntry(entry), ioc, host));
      return [ioc.id, covering.sort((a, b) => a.created_at - b.created_at)];
    }),
  );
}

/** Gives the reason why an account's allow-list whitelists one of these IOCs, or null. */
export async function allowancesFor(view: Reader, iocs: Ioc[]): Promise<(ioc: Ioc) => string | null> {
  const covering = await entriesCovering(view, iocs);
  return ({ id }) => {
    const entry = covering.get(id)?.[0];
    return entry ? `On your allow-list as ${entry.value}${entry.reason && `: ${entry.reason}`}` : null;
  };
}
