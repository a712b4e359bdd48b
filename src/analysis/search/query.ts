import { once } from '../../platform/collections.ts';

/** The columns of an occurrence that a query can test. */
export interface Columns {
  verification: string;
  event_class: string;
  event_type: string;
  credibility: number;
  source_count: number;
  first_reported_at: number;
  last_reported_at: number;
}

/** What one report must say: a phrase from each list. A phrase is one or more search words, joined by spaces. */
type Wording = string[][];

/** The one form to which searches, saved searches, filters and alert rules compile. It is stored as JSON. */
export type Query =
  | { all: Query[] }
  | { any: Query[] }
  | { not: Query }
  /** The occurrence is filed under at least one of these. */
  | { terms: string[] }
  | { wording: Wording }
  | { column: keyof Columns; is: '=' | '<' | '<=' | '>='; value: string | number };

export const NOTHING: Query = { terms: [] };

export const hasWords = (query: Query) => JSON.stringify(query).includes('"wording":');

/** What must all hold. */
export const partsOf = (query: Query) => ('all' in query ? query.all : [query]);

export function allOf(queries: Query[]): Query {
  const all = queries.flatMap(partsOf);
  return (all.length === 1 && all[0]) || { all };
}

export const anyOf = (any: Query[]): Query => (any.length === 1 && any[0]) || { any };

/** A report's stored words. */
export interface Sayer {
  says(phrase: string): boolean;
  words(): ReadonlySet<string>;
}

/** An occurrence as one account sees it. */
export interface Filed {
  columns: Columns;
  terms: ReadonlySet<string>;
  reports: Sayer[];
}

export function holds(query: Query, filed: Filed): boolean {
  if ('terms' in query) return query.terms.some((term) => filed.terms.has(term));
  if ('all' in query) return query.all.every((part) => holds(part, filed));
  if ('any' in query) return query.any.some((part) => holds(part, filed));
  if ('not' in query) return !holds(query.not, filed);
  if ('wording' in query) return filed.reports.some(({ says }) => query.wording.every((phrases) => phrases.some(says)));
  const actual = filed.columns[query.column];
  return actual === query.value ? query.is !== '<' : query.is !== '=' && actual < query.value === (query.is !== '>=');
}

/** Reads words that have a space before and after each. */
export function sayerOf(text: string): Sayer {
  const words = once(() => new Set(text.split(' ')));
  const phrases = new Map<string, boolean>();
  return {
    words,
    says(phrase) {
      if (!words().has(firstWordOf(phrase))) return false;
      return !phrase.includes(' ') || phrases.getOrInsertComputed(phrase, () => text.includes(` ${phrase} `));
    },
  };
}

const firstWordOf = (phrase: string) => phrase.split(' ', 1)[0] as string;

/** A query cannot hold for an occurrence that has none of these terms, and whose reports have none of these words. */
export interface Cues {
  terms: string[];
  words: string[];
}

/** Longer words are rarer, and a term is taken for a middling word. */
const rarityOf = ({ terms, words }: Cues) =>
  Math.min(...words.map(({ length }) => length), terms.length > 0 ? 8 : Infinity);

const rarest = (all: Cues[]) =>
  all.reduce<Cues | undefined>((best, cues) => (best && rarityOf(best) >= rarityOf(cues) ? best : cues), undefined);

/** Undefined where the query may hold for anything. */
export function cuesOf(query: Query): Cues | undefined {
  if ('terms' in query) return { terms: query.terms, words: [] };
  if ('wording' in query) return rarest(query.wording.map((list) => ({ terms: [], words: list.map(firstWordOf) })));
  if ('all' in query) return rarest(query.all.flatMap((part) => cuesOf(part) ?? []));
  if (!('any' in query)) return undefined;
  const all = query.any.flatMap((part) => cuesOf(part) ?? []);
  if (all.length < query.any.length) return undefined;
  return { terms: all.flatMap(({ terms }) => terms), words: all.flatMap(({ words }) => words) };
}
