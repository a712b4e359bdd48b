import { type Expression, sql } from 'kysely';
import { chunks, uniqueBy } from '../../platform/collections.ts';
import type { View } from '../../platform/store/handles.ts';
import { type Builder, type Query, type Slots, unindexed } from '../../platform/store/query.ts';
import { SHARED } from '../../platform/store/schema.ts';
import {
  eitherWay,
  firstOf,
  isWithin,
  type Lead,
  nearest,
  PASSED_OVER,
  type Range,
  upTo,
  type Window,
} from '../../platform/store/stamped.ts';
import type { Micros } from '../../platform/time.ts';
import { BLOCK_SIZE } from './grams.ts';
import { contains, hasTraits, type IocSelection, selected, sightingSince, type Traits } from './queries.ts';
import { type Block, blocksWith, everySegment } from './segments.ts';

export type Order = 'created_at' | 'updated_at';

/** The rows of one number lie in the order of the list, so each number that passes the filters is read apart. */
export function byTraits(order: Order) {
  const column = order === 'created_at' ? 'traits' : 'past_traits';
  const passing = (db: Builder, $: Slots<Traits>) =>
    db.selectFrom('ioc_traits as known').where(hasTraits('known.traits', $));
  const rowsOfEach = (db: Builder, $: Slots<Range>, direction: 'asc' | 'desc') =>
    db
      .selectFrom('iocs as underlying')
      .select(order)
      .where(sql<boolean>`underlying.owner = known.owner and ${sql.ref(`underlying.${column}`)} = known.traits`)
      .where(isWithin(order, $))
      .orderBy(order, direction)
      .limit(sql.lit(1));
  const runs = eitherWay(
    (direction) => (db, $: Slots<Traits & Range & { rows: number }>) =>
      passing(db, $).select([
        'known.traits',
        rowsOfEach(db, $, direction).as('first'),
        rowsOfEach(db, $, direction).offset($.rows).as('last'),
      ]),
  );
  const stampsOf = (db: Builder, $: Slots<Range & { traits: number[] }>) =>
    db
      .selectFrom('iocs as underlying')
      .select(`${order} as stamp`)
      .where(column, 'in', $.traits)
      .where(isWithin(order, $));

  return (view: View, { traitBits, leastTraits }: Traits): Lead =>
    async (window, count) => {
      const all = await view.all(runs(window), { ...window, traitBits, leastTraits, rows: count });
      const firsts = firstOf(
        all.flatMap(({ first }) => first ?? []),
        window,
        count,
      );
      const near = upTo(window, nearest(window, [firsts.edge, ...all.map(({ last }) => last)]));
      const traits = all
        .filter(({ first }) => first && near.from <= first && first <= near.to)
        .map((run) => run.traits);
      const rows = traits.length > 0 ? await view.all(stampsOf, { ...near, traits }) : [];
      return firstOf(
        rows.map(({ stamp }) => stamp),
        near,
        count,
      );
    };
}

const BLOCKS_AT_ONCE = [1, 4, 16];

const valuesIn =
  (blocks: number): Query<object, { created_at: Micros }> =>
  (db, slots) => {
    const $ = slots as Record<string, Expression<never>> & Slots<{ pattern: string }>;
    const runs = Array.from({ length: blocks }, (_, at) =>
      db
        .selectFrom('iocs as underlying')
        .select('created_at')
        .where(
          sql<boolean>`owner = ${$[`owner${at}`]} and created_at > ${$[`after${at}`]} and created_at <= ${$[`upTo${at}`]}`,
        )
        .where(contains($.pattern)),
    );
    return runs.reduce((all, run) => all.unionAll(run));
  };

const blockQueries = new Map<number, Query<object, { created_at: Micros }>>();

async function createdIn(view: View, blocks: Block[], pattern: string): Promise<Micros[]> {
  const size = BLOCKS_AT_ONCE.find((most) => blocks.length <= most) ?? blocks.length;
  const params: Record<string, unknown> = { pattern };
  for (let at = 0; at < size; at++) {
    const { owner, after, upTo } = blocks[at] ?? { owner: SHARED, after: 0, upTo: 0 };
    Object.assign(params, { [`owner${at}`]: owner, [`after${at}`]: after, [`upTo${at}`]: upTo });
  }
  const rows = await view.all(
    blockQueries.getOrInsertComputed(size, () => valuesIn(size)),
    params,
  );
  return rows.map(({ created_at }) => created_at);
}

const changesOf = (db: Builder, $: Slots<IocSelection & { created: Micros[] }>) =>
  selected(db, $).select('updated_at').where('created_at', 'in', $.created);

const [FIRST_SEGMENTS, MOST_SEGMENTS] = [16, 256];

/** Reads only the blocks whose grams allow the text. They are not in the order of a sync, which has to read them all. */
export function byGrams(view: View, selection: IocSelection, search: string, pattern: string): Lead {
  const isSync = selection.since !== undefined;
  let unread: Block[] | undefined;
  let stamps: Micros[] = [];
  let segmentCount = FIRST_SEGMENTS;

  async function read(blocks: Block[]): Promise<void> {
    const created = await createdIn(view, blocks, pattern);
    const changes = isSync && created.length > 0 ? await view.all(changesOf, { ...selection, created }) : [];
    stamps = stamps.concat(isSync ? changes.map(({ updated_at }) => updated_at) : created);
  }

  return async (window, count) => {
    const inOrder = (blocks: Block[]) =>
      blocks
        // No row changes before it is created.
        .filter((block) => block.after < window.to && (isSync || block.upTo >= window.from))
        .sort((a, b) => (window.ascending ? a.after - b.after : b.upTo - a.upTo));
    unread = inOrder(unread ?? (await everySegment(view)));

    const most = Math.ceil((count * PASSED_OVER) / BLOCK_SIZE);
    if (unread.slice(0, most).some(({ isSegment }) => isSegment)) {
      const segments = new Set(unread.filter(({ isSegment }) => isSegment).slice(0, segmentCount));
      segmentCount = Math.min(MOST_SEGMENTS, 4 * segmentCount);
      const blocks = await blocksWith(view, [...segments], search, selection.kind);
      unread = inOrder([...unread.filter((block) => !segments.has(block)), ...blocks]);
    }
    const ready = unread.findIndex(({ isSegment }, at) => isSegment || at === most);
    for (const blocks of chunks(unread.splice(0, ready < 0 ? most : ready), Math.max(...BLOCKS_AT_ONCE)))
      await read(blocks);

    const [next] = unread;
    if (next && isSync) return undefined;
    const edge = nearest(window, [next && (window.ascending ? next.after : next.upTo + 1)]);
    return firstOf(stamps, upTo(window, edge), count);
  };
}

const createdFor = (db: Builder, $: Slots<IocSelection & Range & { reportIds: string[] }>) =>
  selected(db, $)
    .select('created_at')
    .where(
      'id',
      'in',
      // No value is sighted before it is created.
      db.selectFrom('sightings').select('ioc_id').where('report_id', 'in', $.reportIds).where('place', '>=', $.from),
    )
    .where(unindexed(isWithin('created_at', $)));

const reportsNaming = (db: Builder, $: Slots<{ entityIds: string[]; from: Micros }>) =>
  sightingSince(db, $).select('sighted_by');

/** Goes through the reports that name the entities, which is quickest where those are few or many of their IOCs match. */
export function byReports(view: View, entityIds: string[], selection: IocSelection, limit: number): Lead {
  const filters = { ...selection, entityIds: undefined };
  let waiting: { report_id: string; sighted_by: Micros }[] = [];
  let stamps: Micros[] = [];
  let near: Window;
  return async (window, count) => {
    if (waiting.length === 0) {
      const reports = await view.all(reportsNaming, { entityIds, from: window.from });
      // The likeliest reports go first, so that the others can be passed over.
      waiting = uniqueBy(reports, ({ report_id }) => report_id);
      waiting.sort((a, b) => (a.sighted_by - b.sighted_by) * (window.ascending ? 1 : -1));
      [near, stamps] = [window, []];
    }
    const reportIds = waiting.splice(0, Math.ceil(count / 4)).map(({ report_id }) => report_id);
    const rows = reportIds.length > 0 ? await view.all(createdFor, { ...filters, ...near, reportIds }) : [];
    const first = firstOf([...stamps, ...rows.map(({ created_at }) => created_at)], near, limit);
    [near, stamps] = [upTo(near, first.edge), first.stamps];
    waiting = waiting.filter(({ sighted_by }) => sighted_by > near.from);
    return waiting.length > 0 ? undefined : first;
  };
}
