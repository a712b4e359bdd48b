import { groupBy } from '../../platform/collections.ts';
import type { Change, View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Curation } from '../../schema/intelligence.ts';
import type { Judgement } from '../../schema/vocabulary.ts';

type Decided = Omit<Curation, 'threat_event_id'>;

export type Standing = Decided & { judgement: Judgement | null; mergedForAll: boolean };

const NO_DECISION = { judgement: null, merged_into: null, pinned: false };

export const UNDECIDED: Standing = { ...NO_DECISION, mergedForAll: false };

const curationsOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('curations').selectAll().where('threat_event_id', 'in', $.ids).orderBy('owner', 'desc');

export const mergedInto = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('curations').select(['owner', 'threat_event_id']).where('merged_into', 'in', $.ids);

/**
 * An account's word on an occurrence or, failing that, on those that were merged into it without the account's say.
 * It is derived and not copied, so that it leaves again when the merge or the judgement is undone. Of several, a
 * rejection counts last, since it hides the most.
 */
async function accountsWord(view: View, ids: string[]): Promise<Decided['judgement']> {
  if (ids.length === 0) return null;
  const words = (await view.all(curationsOf, { ids })).flatMap((row) => (row.owner === SHARED ? [] : row.judgement));
  const word = (['disputed', 'verified', 'auto', 'rejected'] as const).find((one) => words.includes(one));
  if (word) return word;
  const parts = (await view.all(mergedInto, { ids })).filter(({ owner }) => owner === SHARED);
  return accountsWord(
    view,
    parts.map(({ threat_event_id }) => threat_event_id),
  );
}

/** What holds for the viewer, by occurrence: its own decisions, and the operator's where it has made none. */
export async function readStandings(view: View, ids: string[]): Promise<Map<string, Standing>> {
  const decided = groupBy(await view.all(curationsOf, { ids }), (row) => row.threat_event_id);
  const standings = new Map<string, Standing>();
  for (const id of ids) {
    const rows = decided.get(id) ?? [];
    const words = [
      view.owner === SHARED ? null : await accountsWord(view, [id]),
      rows.find(({ owner }) => owner === SHARED)?.judgement,
    ];
    standings.set(id, {
      judgement: words.find((word): word is Judgement => Boolean(word) && word !== 'auto') ?? null,
      merged_into: rows.find(({ merged_into }) => merged_into)?.merged_into ?? null,
      mergedForAll: rows.some(({ owner, merged_into }) => owner === SHARED && merged_into),
      pinned: rows.some(({ pinned }) => pinned),
    });
  }
  return standings;
}

export async function ownStanding(change: Change, id: string): Promise<Decided> {
  return (await change.all(curationsOf, { ids: [id] })).find(({ owner }) => owner === change.owner) ?? NO_DECISION;
}

export async function decide(change: Change, id: string, decided: Partial<Decided>): Promise<void> {
  await change.put('curations', [{ ...(await ownStanding(change, id)), ...decided, threat_event_id: id }]);
}

/** The merged occurrences that lead from this one, itself first, and the live one at their end. */
export async function followMerges(view: View, id: string): Promise<{ through: string[]; successor: string }> {
  const next = (await view.all(curationsOf, { ids: [id] })).find(({ merged_into }) => merged_into)?.merged_into;
  if (!next) return { through: [], successor: id };
  const { through, successor } = await followMerges(view, next);
  return { through: [id, ...through], successor };
}

/** The occurrence that this one has become, through any number of merges. */
export const successorOf = async (view: View, id: string) => (await followMerges(view, id)).successor;
