import { remember } from '../../platform/collections.ts';
import type { JobKind } from '../../platform/jobs/runner.ts';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import { type Owner, SHARED } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import { bestSharedMatch } from './match.ts';
import { accountsConcernedBy, ownReportsLike } from './match-index.ts';
import { mergeThreatEvents } from './regroup.ts';
import { readStandings, UNDECIDED } from './standing.ts';

const REMATCH = 'rematch';

/** Shared reports to a transaction. Each can take as long as matching twenty reports. */
const BATCH = 5;

/** Tells the accounts that these newly placed reports may concern, if they are shared, to look at them. */
export async function queueRematches(change: Change, reports: { id: string; created_at: number }[]): Promise<void> {
  if (change.owner !== SHARED) return;
  const pending = new Map<Owner, { owner: Owner; report_id: string; queued_at: number }[]>();
  for (const { id, created_at } of reports) {
    for (const owner of await accountsConcernedBy(change, id)) {
      remember(pending, owner, () => []).push({ owner, report_id: id, queued_at: created_at });
    }
  }
  await change.unbound.insert('pending_rematches', [...pending.values()].flat());
  for (const owner of pending.keys()) await change.unbound.enqueue(REMATCH, owner);
}

const sharedSource = (db: Builder, $: Slots<{ id: string }>) =>
  db.selectFrom('reports').select('id').where('owner', '=', SHARED).where('threat_event_id', '=', $.id).limit(1);

/** Whether an occurrence is the account's alone, and no person has had a say in it. */
async function isMovable(change: Change, id: string): Promise<boolean> {
  if (await change.first(sharedSource, { id })) return false;
  const { pinned, judgement } = (await readStandings(change, [id])).get(id) ?? UNDECIDED;
  return !pinned && !judgement;
}

/** Merges each private occurrence that these shared reports resemble into the shared one that it matches, if any. */
async function rematch(change: Change, sharedReportIds: string[]): Promise<void> {
  const tried = new Set<string>();
  for (const sharedReportId of sharedReportIds) {
    const merged = new Set<string>();
    for (const { id, occurrence } of await ownReportsLike(change, sharedReportId)) {
      if (tried.has(id) || merged.has(occurrence)) continue;
      tried.add(id);
      const match = (await isMovable(change, occurrence)) && (await bestSharedMatch(change, id));
      if (!match) continue;
      await mergeThreatEvents(change, occurrence, match.threat_event_id, match.match_reasons);
      merged.add(occurrence);
    }
  }
}

const waiting = (db: Builder) =>
  db.selectFrom('pending_rematches').select('report_id').where('owner', '=', VIEWER).orderBy('queued_at').limit(BATCH);

const deletePending = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.deleteFrom('pending_rematches').where('report_id', 'in', $.ids);

const owing = (db: Builder) => db.selectFrom('pending_rematches').select('owner').distinct();

/** Private first, public later: the work and the removal of its rows are one transaction under the account's lock. */
export const rematchJob = (store: Store): JobKind => ({
  name: REMATCH,
  due: async () => (await store.unbound.all(owing, {})).map(({ owner }) => owner),
  run: (owner) =>
    store.change(owner, async (change) => {
      const ids = (await change.all(waiting, {})).map(({ report_id }) => report_id);
      await rematch(change, ids);
      await change.run(deletePending, { ids });
      return ids.length === BATCH;
    }),
});
