import {
  type Card,
  cardOf,
  countedWords,
  EVERY_OCCURRENCE,
  periodOf,
  recentPeriods,
} from '../../analysis/matching/card.ts';
import { FOUNDERS } from '../../analysis/matching/decide.ts';
import type { Signature } from '../../analysis/matching/signature.ts';
import { filedTerms, type Hit, REPORTS_PER_TERM, shortlist, soughtTerms } from '../../analysis/matching/terms.ts';
import { chunks, groupBy, unique } from '../../platform/collections.ts';
import type { Change, Reader, View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { type Owner, SHARED } from '../../platform/store/schema.ts';
import type { Report } from '../../schema/intelligence.ts';

/** One column, since with two SQLite reads through a whole period to find a few words. */
const countKey = (period: number, stem: string) => `${period} ${stem}`;

const countsOf = (db: Builder, $: Slots<{ words: string[] }>) =>
  db.selectFrom('word_counts').selectAll().where('word', 'in', $.words);

/** One statement searches this many terms, each with a limit of its own, so that no term crowds out another. */
const PLACES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] as const;
type Place = (typeof PLACES)[number];
type Search = { owner: Owner } & Record<`term${Place}`, string> & Record<`${'from' | 'to'}${Place}`, number>;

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
  const hits: Hit[] = [];
  for (const terms of chunks(sought, PLACES.length)) {
    const slots: Record<string, string | number> = {};
    for (const place of PLACES) {
      const { term = '', reach = 0 } = terms[place] ?? {};
      slots[`term${place}`] = term;
      slots[`from${place}`] = card.publishedAt - reach;
      slots[`to${place}`] = card.publishedAt + reach;
    }
    for (const owner of owners) hits.push(...(await reader.all(filedUnder, { ...slots, owner } as Search)));
  }
  return shortlist(sought, hits);
}

const cards = (db: Builder) =>
  db
    .selectFrom('reports')
    .innerJoin('match_cards', (join) =>
      join.onRef('reports.owner', '=', 'match_cards.owner').onRef('reports.id', '=', 'match_cards.report_id'),
    )
    .select(['reports.id', 'reports.threat_event_id as occurrence', 'match_cards.card'])
    .$narrowType<{ occurrence: string }>();

const cardsOf = (db: Builder, $: Slots<{ ids: string[] }>) => cards(db).where('reports.id', 'in', $.ids);

const firstCards = (db: Builder, $: Slots<{ occurrence: string; owners: Owner[] }>) =>
  cards(db)
    .where('reports.threat_event_id', '=', $.occurrence)
    .where('reports.owner', 'in', $.owners)
    .orderBy('reports.published_at')
    .orderBy('reports.created_at')
    .limit(FOUNDERS);

export const readFounders = (view: View, occurrence: string, owners: Owner[]) =>
  view.all(firstCards, { occurrence, owners });

export const readCard = (view: View, reportId: string) => view.first(cardsOf, { ids: [reportId] });

/** The likeliest reports of these owners, the likeliest first. The work is bounded, however many are stored. */
export async function findCandidates(view: View, card: Card, owners: Owner[]) {
  const ids = await search(view, card, owners);
  const rows = ids.length > 0 ? await view.all(cardsOf, { ids }) : [];
  return rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/** The viewer's own reports that are likeliest to tell of what a shared one does. */
export async function ownReportsLike(view: View, sharedReportId: string) {
  const filed = await readCard(view, sharedReportId);
  return filed ? findCandidates(view, filed.card, [view.owner]) : [];
}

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

/** The accounts with a report under a term of this shared one. No other account's rows are read. */
export async function accountsConcernedBy(change: Change, sharedReportId: string): Promise<Owner[]> {
  const filed = await readCard(change, sharedReportId);
  if (!filed) return [];
  const { publishedAt } = filed.card;
  const owners: Owner[] = [];
  for (const [reach, sought] of groupBy(soughtTerms(filed.card), (term) => term.reach)) {
    const search = { terms: sought.map(({ term }) => term), from: publishedAt - reach, to: publishedAt + reach };
    for (const { owner } of await change.unbound.all(accountsFiling, search)) owners.push(owner);
  }
  return unique(owners);
}

/** Weighs a new report's words by the counts that its owner can see. `file` then enters it in the index. */
export async function prepareCard(change: Change, report: Report, signature: Signature) {
  const inRecentPeriods = (stem: string) => recentPeriods(report.published_at).map((period) => countKey(period, stem));
  const words = [EVERY_OCCURRENCE, ...signature.words.map(({ stem }) => stem)].flatMap(inRecentPeriods);
  const rows = groupBy(await change.all(countsOf, { words }), ({ word }) => word);
  const countOf = (stem: string) =>
    inRecentPeriods(stem)
      .flatMap((word) => rows.get(word) ?? [])
      .reduce((sum, { count }) => sum + count, 0);
  const card = cardOf(signature, report.published_at, countOf);

  async function file(opensOccurrence: boolean, form = card.form): Promise<void> {
    const filed = { ...card, form };
    const counted = opensOccurrence
      ? countedWords(signature).map((stem) => countKey(periodOf(card.publishedAt), stem))
      : [];
    const ownCount = (word: string) => rows.get(word)?.find((row) => row.owner === change.owner)?.count ?? 0;
    await change.put(
      'word_counts',
      counted.map((word) => ({ word, count: ownCount(word) + 1 })),
    );
    await change.insert('match_cards', [{ report_id: report.id, card: filed, counted }]);
    const { id: report_id, published_at, created_at: arrived_at } = report;
    await change.insert(
      'match_terms',
      filedTerms(filed).map((term) => ({ term, published_at, arrived_at, report_id })),
    );
  }
  return { card, file };
}

const deleteCard = (db: Builder, $: Slots<{ id: string }>) =>
  db.deleteFrom('match_cards').where('report_id', '=', $.id).returning(['card', 'counted']);

const deleteTerms = (db: Builder, $: Slots<{ id: string; terms: string[]; publishedAt: number }>) =>
  db
    .deleteFrom('match_terms')
    .where('term', 'in', $.terms)
    .where('published_at', '=', $.publishedAt)
    .where('report_id', '=', $.id);

const countDown = (db: Builder, $: Slots<{ words: string[] }>) =>
  db
    .updateTable('word_counts')
    .set((eb) => ({ count: eb('count', '-', eb.lit(1)) }))
    .where('word', 'in', $.words);

const deleteUnused = (db: Builder, $: Slots<{ words: string[] }>) =>
  db.deleteFrom('word_counts').where('word', 'in', $.words).where('count', '=', 0);

/** Takes a report's card, terms and counts away. */
export async function unfileReport(change: Change, id: string): Promise<void> {
  const filed = await change.first(deleteCard, { id });
  if (!filed) return;
  const { card, counted: words } = filed;
  await change.run(deleteTerms, { id, terms: filedTerms(card), publishedAt: card.publishedAt });
  await change.run(countDown, { words });
  await change.run(deleteUnused, { words });
}
