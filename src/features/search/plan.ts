import type { Query } from '../../analysis/search/query.ts';
import { given } from '../../platform/store/query.ts';
import { CREDIBILITY_LABELS } from '../../schema/vocabulary.ts';
import { type Driver, everyOccurrence, farther, filedUnder, narrowed, rarest, saying, union } from './candidates.ts';
import { leadOf, leadsOfTarget } from './leads.ts';
import { wordsLast } from './to-sql.ts';

/** Undefined where no index tells the matches from the rest. */
export function driverOf(query: Query): Driver | undefined {
  if ('terms' in query) return filedUnder(query.terms);
  if ('wording' in query) return saying(query.wording);
  if ('not' in query) return 'not' in query.not ? driverOf(query.not.not) : undefined;
  if ('any' in query) {
    const drivers = given(query.any.map(driverOf));
    return drivers.length === query.any.length ? union(drivers) : undefined;
  }
  if ('all' in query) {
    const pairs = leadsOfTarget(query.all.flatMap((part) => ('terms' in part ? [part.terms] : [])));
    const parts = wordsLast(pairs ? [{ terms: pairs }, ...query.all] : query.all);
    const drivers = parts.flatMap((part) => {
      const drive = driverOf(part);
      const required = parts.flatMap((other) => (other !== part && 'terms' in other ? [other.terms] : []));
      if (!drive) return [];
      // Testing a report's words costs far more than looking up a term, so words lead even where they are commoner.
      return narrowed('wording' in part && required.length > 0 ? farther(drive) : drive, required);
    });
    return drivers.length > 1 ? rarest(drivers) : drivers[0];
  }
  const { column, is, value } = query;
  if (column === 'credibility' && is === '<=') {
    const grades = Object.keys(CREDIBILITY_LABELS).filter((grade) => Number(grade) <= Number(value));
    return filedUnder(grades.map((grade) => leadOf(column, grade)));
  }
  if (is !== '=') return undefined;
  if (column === 'verification') return everyOccurrence(String(value));
  return column === 'event_class' || column === 'event_type' ? filedUnder([leadOf(column, value)]) : undefined;
}
