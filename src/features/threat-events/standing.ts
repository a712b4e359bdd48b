import { groupBy } from '../../platform/collections.ts';
import type { Change, View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Curation } from '../../schema/intelligence.ts';

export type Standing = Omit<Curation, 'threat_event_id'>;

export const UNDECIDED: Standing = { judgement: null, merged_into: null, pinned: false };

const curationsOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('curations').selectAll().where('threat_event_id', 'in', $.ids).orderBy('owner', 'desc');

/** What holds for the viewer, by occurrence: its own decisions, and the operator's where it has made none. */
export async function readStandings(view: View, ids: string[]): Promise<Map<string, Standing>> {
  const decided = groupBy(await view.all(curationsOf, { ids }), (row) => row.threat_event_id);
  return new Map(
    [...decided].map(([id, rows]) => [
      id,
      {
        judgement: rows.find(({ judgement }) => judgement)?.judgement ?? null,
        merged_into: rows.find(({ merged_into }) => merged_into)?.merged_into ?? null,
        pinned: rows.some(({ pinned }) => pinned),
      },
    ]),
  );
}

export async function ownStanding(change: Change, id: string): Promise<Standing> {
  return (await change.all(curationsOf, { ids: [id] })).find(({ owner }) => owner === change.owner) ?? UNDECIDED;
}

export async function decide(change: Change, id: string, decided: Partial<Standing>): Promise<void> {
  await change.put('curations', [{ ...(await ownStanding(change, id)), ...decided, threat_event_id: id }]);
}

/** The occurrence that this one has become, through any number of merges. */
export async function successorOf(view: View, id: string): Promise<string> {
  const next = (await readStandings(view, [id])).get(id)?.merged_into;
  return next ? successorOf(view, next) : id;
}
