import { LRUCache } from 'lru-cache';
import type { Card } from '../../analysis/matching/card.ts';
import { FOUNDERS } from '../../analysis/matching/decide.ts';
import { filedTerms, REPORTS_PER_TERM, shortlist, soughtTerms } from '../../analysis/matching/terms.ts';
import { chunks, groupBy, unique } from '../../platform/collections.ts';
import type { Change, Reader, View } from '../../platform/store/handles.ts';
import { type Builder, given, type Slots } from '../../platform/store/query.ts';
import { type Owner, SHARED } from '../../platform/store/schema.ts';
import type { Report } from '../../schema/intelligence.ts';
import { uncountWords } from './word-counts.ts';

/** One statement searches this many terms, each with a limit of its own, so that no term crowds out another. */
const PLACES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] as const;
type Place = (typeof PLACES)[number];
type Search = { owner: Owner } & Record<`term${Place}`, string> & Record<`${'from' | 'to'}${Place}`, number>;
const SLOT_NAMES = PLACES.map((place) => ({ term: `term${place}`, from: `from${place}`, to: `to${place}` }));

function filedUnder(db: Builder, $: Slots<Search>) {
  const latest = (place: Place) =>
    db
      .selectFrom('match_terms')
      .select(['term', 'report_id', 'arrived_at'])
      .where('owner', '=', $.owner)
      .where('term', '=', $[`term${place}`])
      .where('published_at', '>=', $[`from${place}`])
      .where('published_at', '<=', $[`to${place}`])
      .orderBy('published_at', 'desc')
      .orderBy('arrived_at', 'desc')
      .limit((eb) => eb.lit(REPORTS_PER_TERM));
  return PLACES.map((place) => db.selectFrom(latest(place).as('latest')).selectAll()).reduce((a, b) => a.unionAll(b));
}

async function search(reader: Reader, card: Card, owners: Owner[]): Promise<string[]> {
  const sought = soughtTerms(card);
  const searches = [...chunks(sought, PLACES.length)].flatMap((terms) => {
    const slots: Record<string, string | number> = {};
    for (const [place, names] of SLOT_NAMES.entries()) {
      const { term = '', reach = 0 } = terms[place] ?? {};
      slots[names.term] = term;
      slots[names.from] = card.publishedAt - reach;
      slots[names.to] = card.publishedAt + reach;
    }
    return owners.map((owner) => reader.all(filedUnder, { ...slots, owner } as Search));
  });
  return shortlist(sought, (await Promise.all(searches)).flat());
}

/**
 * The news of a few weeks are compared with each other again and again, and a report's card never changes. A card is
 * only ever asked for by the id of a report that the viewer has just read.
 */
const recentCards = new LRUCache<string, Card>({ max: 2500 });

const cardsOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('match_cards').select(['report_id', 'card']).where('report_id', 'in', $.ids);

type Placed = { id: string; occurrence: string };

/** Leaves out a report that was never filed. */
async function withCards(view: View, reports: Placed[]) {
  const cards = new Map(reports.map(({ id }) => [id, recentCards.get(id)]));
  const ids = reports.flatMap(({ id }) => (cards.get(id) ? [] : id));
  for (const { report_id, card } of ids.length > 0 ? await view.all(cardsOf, { ids }) : []) {
    cards.set(report_id, card);
    recentCards.set(report_id, card);
  }
  return reports.flatMap(({ id, occurrence }) => {
    const card = cards.get(id);
    return card ? { id, occurrence, card } : [];
  });
}

const placed = (db: Builder) =>
  db
    .selectFrom('reports')
    .select(['reports.id', 'reports.threat_event_id as occurrence'])
    .where('threat_event_id', 'is not', null)
    .$narrowType<Placed>();

const placedById = (db: Builder, $: Slots<{ ids: string[] }>) => placed(db).where('id', 'in', $.ids);

const firstFiled = (db: Builder, $: Slots<{ occurrence: string; owners: Owner[] }>) =>
  placed(db)
    .innerJoin('match_cards', (join) =>
      join.onRef('reports.owner', '=', 'match_cards.owner').onRef('reports.id', '=', 'match_cards.report_id'),
    )
    .where('reports.threat_event_id', '=', $.occurrence)
    .where('reports.owner', 'in', $.owners)
    .orderBy('reports.published_at')
    .orderBy('reports.created_at')
    .limit((eb) => eb.lit(FOUNDERS));

export const readFounders = async (view: View, occurrence: string, owners: Owner[]) =>
  withCards(view, await view.all(firstFiled, { occurrence, owners }));

/** The filed reports among these, in the order asked. */
export async function readCards(view: View, ids: string[]) {
  const rows = ids.length > 0 ? await view.all(placedById, { ids }) : [];
  const byId = new Map(rows.map((row) => [row.id, row]));
  return withCards(view, given(ids.map((id) => byId.get(id))));
}

/** The likeliest reports of these owners, the likeliest first. The work is bounded, however many are stored. */
export const findCandidates = async (view: View, card: Card, owners: Owner[]) =>
  readCards(view, await search(view, card, owners));

const accountsFiling = (db: Builder, $: Slots<{ terms: string[]; from: number; to: number }>) =>
  db
    .selectFrom('match_terms')
    .select('owner')
    .where('term', 'in', $.terms)
    .where('published_at', '>=', $.from)
    .where('published_at', '<=', $.to)
    // Written out, or the index that holds only the accounts' rows would not be used.
    .where((eb) => eb('owner', '<>', eb.lit(SHARED)))
    .distinct();

/** The accounts with a report under a term of a shared report's card. No other account's rows are read. */
export async function accountsConcernedBy(change: Change, card: Card): Promise<Owner[]> {
  const searches = [...groupBy(soughtTerms(card), ({ reach }) => reach)].map(([reach, sought]) =>
    change.unbound.all(accountsFiling, {
      terms: sought.map(({ term }) => term),
      from: card.publishedAt - reach,
      to: card.publishedAt + reach,
    }),
  );
  return unique((await Promise.all(searches)).flat().map(({ owner }) => owner));
}

/** Enters a report in the index. `counted` is what it added to the counts of words. */
export async function fileReport(change: Change, report: Report, card: Card, counted: string[]): Promise<void> {
  const { id: report_id, published_at, created_at: arrived_at } = report;
  await change.insert('match_cards', [{ report_id, card, counted }]);
  await change.insert(
    'match_terms',
    filedTerms(card).map((term) => ({ term, published_at, arrived_at, report_id })),
  );
  recentCards.set(report_id, card);
}

const deleteCard = (db: Builder, $: Slots<{ id: string }>) =>
  db.deleteFrom('match_cards').where('report_id', '=', $.id).returning(['card', 'counted']);

const deleteTerms = (db: Builder, $: Slots<{ id: string; terms: string[]; publishedAt: number }>) =>
  db
    .deleteFrom('match_terms')
    .where('term', 'in', $.terms)
    .where('published_at', '=', $.publishedAt)
    .where('report_id', '=', $.id);

/** Takes a report's card, terms and counts away. */
export async function unfileReport(change: Change, id: string): Promise<void> {
  const filed = await change.first(deleteCard, { id });
  if (!filed) return;
  const { card, counted } = filed;
  recentCards.delete(id);
  await change.run(deleteTerms, { id, terms: filedTerms(card), publishedAt: card.publishedAt });
  await uncountWords(change, counted);
}
