import { EVENT_CLASSES, EVENT_TYPES } from '../../../src/analysis/profile/types.ts';
import { PAGING } from '../../../src/platform/http/paging.ts';
import { dependenciesOf } from '../parts/console.ts';
import { anEntry, entryAt } from '../parts/library.ts';
import { aDraft } from '../parts/packages.ts';
import { anOccurrence, occurrenceAt } from '../parts/threat-events.ts';
import { isCountry, wordsOf } from '../questions.ts';
import type { Section } from '../run.ts';
import { EVERY_ENDPOINT } from '../samples.ts';
import { nth } from '../sampling.ts';
import { byFrequency, ENTRY_TYPES, LIBRARY, type Stock } from '../stock.ts';

type Value = (stock: Stock, index: number) => string;
/** A filter that few rows pass is a worst case, since no full page lets the query stop early. */
type Filters = Record<string, { common?: Value; rare?: Value }>;
type List = 'reports' | 'events' | 'iocs';
// biome-ignore lint/suspicious/noExplicitAny: rows as the API gives them
type Field = (row: any) => string | string[];

const [BUDGET_MS, CALLS] = [100, 20];

const among =
  (...values: string[]): Value =>
  (_, index) =>
    nth(values, index);

/** The most frequent values of a field, against the least and those that no row may have. */
function ofField(list: List, field: Field, ...absent: string[]) {
  const seen = (stock: Stock) => byFrequency(stock[list].rows.flatMap(field));
  return {
    common: (stock: Stock, index: number) => nth(seen(stock).slice(0, 2), index),
    rare(stock: Stock, index: number) {
      const all = seen(stock);
      const least = all.slice(Math.max(2, all.length - 3));
      return nth([...absent.filter((value) => !all.includes(value)).slice(0, 2), ...least, ...all.slice(-1)], index);
    },
  };
}

/** A time anywhere in the list, against one at its first or last end. */
function ofTime(list: List, field: Field, end: 'first' | 'last') {
  return {
    common: (stock: Stock, index: number) => String(field(nth(stock[list].rows, index))),
    rare(stock: Stock, index: number) {
      const sorted = stock[list].rows.flatMap(field).sort();
      return end === 'first' ? nth(sorted, index % 3) : new Date(Date.now() - (index % 60) * 1000).toISOString();
    },
  };
}

const REPORTS: Filters = {
  threat_event: {
    common: (stock, at) => occurrenceAt(stock, at * 2),
    rare: (stock, at) => occurrenceAt(stock, at * 2 + 1),
  },
  enrichment_status: { common: among('complete'), rare: among('failed', 'new', 'in_progress') },
  module: { common: among('upload'), rare: among('kev', 'misp', 'rss') },
  since: ofTime('reports', ({ event }) => event.timestamp, 'last'),
  updated_since: ofTime('reports', ({ updated_at }) => updated_at, 'last'),
};

const OCCURRENCES: Filters = {
  q: {
    common: (stock, index) => `"${nth(wordsOf(stock).common, index * 31)}"`,
    rare: (stock, index) => `"${nth(wordsOf(stock).rare, index * 31)}"`,
  },
  relevant: { common: among('false'), rare: among('true') },
  organization: { rare: ({ organizationId }) => organizationId },
  verification: { common: among('auto', 'corroborated'), rare: among('disputed', 'verified', 'rejected', 'merged') },
  min_credibility: { common: among('6', '4'), rare: among('1', '2') },
  event_class: ofField('events', ({ event_class }) => event_class, ...EVENT_CLASSES),
  event_type: ofField('events', ({ event_type }) => event_type, ...EVENT_TYPES),
  technique: ofField('events', ({ techniques }) => techniques.map(({ id }: { id: string }) => id), 'T1799'),
  target_country: ofField('events', ({ regions }) => regions.filter(isCountry), 'AQ'),
  target_sector: ofField('events', ({ sectors }) => sectors, 'dams'),
  source_country: { common: among('RU', 'CN'), rare: among('AQ', 'IS', 'VN') },
  source_count: { common: among('1'), rare: among('2', '3+') },
  occurred_after: ofTime('events', ({ first_reported_at }) => first_reported_at, 'last'),
  occurred_before: ofTime('events', ({ first_reported_at }) => first_reported_at, 'first'),
  last_reported_after: ofTime('events', ({ last_reported_at }) => last_reported_at, 'last'),
  last_reported_before: ofTime('events', ({ last_reported_at }) => last_reported_at, 'first'),
  updated_since: ofTime('events', ({ updated_at }) => updated_at, 'last'),
};

const IOCS: Filters = {
  kind: ofField('iocs', ({ kind }) => kind, 'other', 'cidr'),
  verdict: { common: among('MALICIOUS'), rare: among('BENIGN', 'SUSPICIOUS', 'UNKNOWN') },
  tlp: { common: among('TLP:CLEAR'), rare: among('TLP:AMBER', 'TLP:GREEN', 'TLP:RED') },
  search: {
    common: among('example', '.com', 'http'),
    rare: ({ iocs }, index) =>
      index % 2 ? `no-such-${index}` : nth(iocs.rows, index).value.slice(0, 20).padEnd(3, '.'),
  },
  whitelisted: { common: among('false'), rare: among('true') },
  min_confidence: { common: among('0', '10', '50'), rare: among('100', '99', '95') },
  since: ofTime('iocs', ({ updated_at }) => updated_at, 'last'),
};

// The types take turns from call to call, as one query serves them all.
const typeAt = (index: number) => nth(ENTRY_TYPES, index);
const nameAt = (stock: Stock, index: number) => entryAt(stock, typeAt(index), index).name;
const unknown: Value = (_, index) => `No such name ${index}`;

const ENTRIES: Filters = {
  name: { common: nameAt, rare: unknown },
  alias: { common: nameAt, rare: unknown },
  q: { common: among('apt', 'er', 'cve-20'), rare: unknown },
  tracked: { common: among('false'), rare: among('true') },
  include_empty: { common: among('true'), rare: among('false') },
};

const anyEntry = (stock: Stock, index: number) => anEntry(nth([...ENTRY_TYPES, 'clusters'], index >> 1))(stock, index);
const below = (rest: string) => async (stock: Stock, index: number) => (await anyEntry(stock, index)) + rest;

/** Each list by the paths of its endpoints. */
const LISTS: Record<string, [Filters, ((stock: Stock, index: number) => string | Promise<string>)?]> = {
  '/events/': [REPORTS],
  '/threat-events/': [OCCURRENCES],
  '/iocs/': [IOCS],
  '/threat-events/:id/iocs/': [IOCS, (stock, index) => `${anOccurrence(stock, index)}iocs/`],
  [`${LIBRARY}/*/`]: [ENTRIES, (_, index) => `${LIBRARY}/${typeAt(index)}/`],
  [`${LIBRARY}/*/:id/iocs/`]: [IOCS, below('iocs/')],
  [`${LIBRARY}/*/:id/threat-events/`]: [OCCURRENCES, below('threat-events/')],
  '/reports/': [
    {
      status: { common: among('DRAFT'), rare: among('FAILED') },
      organization_id: { rare: ({ organizationId }) => organizationId },
    },
    (stock) => aDraft(stock).then(() => '/reports/'),
  ],
  '/console/organizations/:id/dependencies/': [
    { kind: {}, q: { common: among('Ltd'), rare: unknown } },
    dependenciesOf,
  ],
  // It chooses a form, and both are among the endpoint's own samples.
  '/alerts/:id/matches/': [{ results: {} }],
};

/** Every filter that a list declares. One that has no values here fails its line. */
function declaredFilters() {
  const lists = EVERY_ENDPOINT.filter(({ method, query }) => method === 'GET' && query && 'cursor' in query);
  return new Map(
    lists.map(({ path, query = {}, role }) => [
      path.replace(/(?<=threat-library\/)[\w-]+/, '*'),
      { role, names: Object.keys(query).filter((name) => !(name in PAGING)) },
    ]),
  );
}

export const filters: Section = async ({ line, lines, time }) => {
  for (const [list, { role, names }] of declaredFilters()) {
    const [values = {}, pathAt = () => list] = LISTS[list] ?? [];
    for (const name of names) {
      if (!values[name]) await line(`${list}?${name}`, () => Promise.reject(new Error('It has no values to try.')));
      for (const [kind, valueAt] of Object.entries(values[name] ?? {})) {
        await lines(`${list}?${name}, ${kind}`, (stock) =>
          time(BUDGET_MS, CALLS, async (index) => {
            const path = await pathAt(stock, index);
            const query = new URLSearchParams({ [name]: valueAt(stock, index) });
            return stock.ask('GET', { path: `${path}${path.includes('?') ? '&' : '?'}${query}` }, role);
          }),
        );
      }
    }
  }
};
