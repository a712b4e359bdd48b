import { partsOf, type Query } from '../../analysis/search/query.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { inOrder, justBefore, type Place, placesOf } from '../../platform/store/word-index.ts';
import { END_OF_TIME, type Micros } from '../../platform/time.ts';
import type { Driver } from './candidates.ts';
import { DATES, leadOfDate } from './leads.ts';

/** Those whose date is within a time, and whose place in the list is not. */
const straysOf = (db: Builder, $: Slots<{ first: string; last: string; from: Micros; to: Micros }>) =>
  db
    .selectFrom('search_terms')
    .select(['opened_at as time', 'threat_event_id as id'])
    .where('term', '>=', $.first)
    .where('term', '<=', $.last)
    .where((eb) => eb('opened_at', '<', $.from).or('opened_at', '>', $.to));

/** So few strays lie far apart, and little is read at each. */
const [FEW, AT_A_STRAY] = [64, 16];

function between(drive: Driver, column: (typeof DATES)[number], from: Micros, to: Micros): Driver {
  let strays: Place[] | undefined;
  return async (view, reach) => {
    const { after, backwards } = reach;
    const leads = { first: leadOfDate(column, from), last: leadOfDate(column, to) };
    strays ??= placesOf(await view.all(straysOf, { ...leads, from, to }));
    const order = inOrder(backwards);
    const isWithin = ([time]: Place) => from <= time && time <= to;
    const ahead = strays.filter((stray) => order(stray, after) > 0);

    const starts = ahead.map(([time]) => justBefore(time, backwards));
    const opening = justBefore(backwards ? from : to, backwards);
    if (backwards ? after[0] <= to : after[0] >= from) starts.push(opening);
    if (starts.length === 0) return { places: [] };
    const start = starts.reduce((a, b) => (order(b, a) < 0 ? b : a));
    const { places, edge } = await drive(view, {
      after: order(start, after) > 0 ? start : after,
      backwards,
      limit: start === opening || ahead.length > FEW ? reach.limit : AT_A_STRAY,
    });
    const ids = new Set(ahead.map(([, id]) => id));
    return { places: places.filter((place) => isWithin(place) || ids.has(place[1])), edge };
  };
}

/** Keeps to the part of the list that the query's dates name, and to the strays outside it. */
export function withinDates(drive: Driver, query: Query): Driver {
  return DATES.reduce((inner, column) => {
    const tests = partsOf(query).flatMap((part) => ('column' in part && part.column === column ? part : []));
    if (tests.length === 0) return inner;
    const from = Math.max(-END_OF_TIME, ...tests.filter(({ is }) => is === '>=').map(({ value }) => Number(value)));
    const to = Math.min(END_OF_TIME, ...tests.filter(({ is }) => is !== '>=').map(({ value }) => Number(value)));
    return between(inner, column, from, to);
  }, drive);
}
