import { type Expression, type ExpressionBuilder, type SqlBool, sql } from 'kysely';
import { hasWords, type Query } from '../../analysis/search/query.ts';
import type { Tables } from '../../platform/store/schema.ts';

type OfEvents = ExpressionBuilder<Tables, 'threat_events'>;
export type Placeholders = Record<string, Expression<never>>;

/** A query as a condition on `threat_events`, for either engine. Queries of one shape differ only in their values. */
export interface Condition {
  shape: string;
  values: Record<string, unknown>;
  build(eb: OfEvents, $: Placeholders): Expression<SqlBool>;
}

/** Words cost the most to test, and what comes before them may settle the matter. */
export const wordsLast = (parts: Query[]) => [...parts.filter((part) => !hasWords(part)), ...parts.filter(hasWords)];

export function toSql(whole: Query): Condition {
  const values: Record<string, unknown> = {};
  let slots = 0;

  function slot(value: unknown) {
    const name = `v${slots++}`;
    values[name] = value;
    return ($: Placeholders) => $[name] as Expression<never>;
  }

  // A subquery for a value, unlike `exists`, is never turned into a join, whose planning grows with each of them.
  function translate(query: Query): Omit<Condition, 'values'> {
    if ('column' in query) {
      const value = slot(query.value);
      return { shape: query.column + query.is, build: (eb, $) => eb(query.column, query.is, value($)) };
    }
    if ('terms' in query) {
      const terms = slot(query.terms);
      const filed = (eb: OfEvents, $: Placeholders) =>
        eb
          .selectFrom('search_terms as filed')
          .select('filed.term')
          .where('filed.term', 'in', terms($))
          .whereRef('filed.opened_at', '=', 'threat_events.opened_at')
          .whereRef('filed.threat_event_id', '=', 'threat_events.id')
          .limit(eb.lit(1));
      return { shape: 'terms', build: (eb, $) => eb(filed(eb, $), 'is not', null) };
    }
    if ('wording' in query) {
      const lists = query.wording.map((phrases) => phrases.map((phrase) => slot(` ${phrase} `)));
      const saying = (eb: OfEvents, $: Placeholders) =>
        eb
          .selectFrom('report_words as said')
          .select('said.report_id')
          .whereRef('said.threat_event_id', '=', 'threat_events.id')
          .where(({ and, or, fn }) =>
            and(
              lists.map((phrases) =>
                or(phrases.map((phrase) => sql<boolean>`${fn('strpos', ['words', phrase($)])} > 0`)),
              ),
            ),
          )
          .limit(eb.lit(1));
      return {
        shape: `wording(${lists.map(({ length }) => length)})`,
        build: (eb, $) => eb(saying(eb, $), 'is not', null),
      };
    }
    if ('not' in query) {
      const { shape, build } = translate(query.not);
      return { shape: `not(${shape})`, build: (eb, $) => eb.not(eb.parens(build(eb, $))) };
    }
    const join = 'all' in query ? 'and' : 'or';
    const parts = wordsLast('all' in query ? query.all : query.any).map(translate);
    return {
      shape: `${join}(${parts.map(({ shape }) => shape)})`,
      build: (eb, $) => eb[join](parts.map(({ build }) => build(eb, $))),
    };
  }

  return { ...translate(whole), values };
}
