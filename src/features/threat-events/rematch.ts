import { findMatches, MODEL } from '../../analysis/matching/decide.ts';
import { unique, uniqueBy } from '../../platform/collections.ts';
import { StoreUnavailable } from '../../platform/errors.ts';
import type { JobKind } from '../../platform/jobs/runner.ts';
import type { Log } from '../../platform/log.ts';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import { raiseHeldAlerts } from '../alerts/raise.ts';
import { bestSharedMatch } from './match.ts';
import { accountsConcernedBy, findCandidates, readCards, readFounders } from './match-index.ts';
import { pendingFor } from './queries.ts';
import { mergeThreatEvents } from './regroup.ts';
import { readStandings, UNDECIDED } from './standing.ts';

const REMATCH = 'rematch';

/** Shared reports to a transaction. */
const BATCH = 20;

const MAX_FAILURES = 3;

/** Tells the accounts that these newly placed reports may concern, if they are shared, to look at them. */
export async function queueRematches(change: Change, reports: { id: string; created_at: number }[]): Promise<void> {
  if (change.owner !== SHARED) return;
  const arrivals = new Map(reports.map(({ id, created_at }) => [id, created_at]));
  const filed = await readCards(change, [...arrivals.keys()]);
  const concerned = await Promise.all(filed.map(({ card }) => accountsConcernedBy(change, card)));
  // An edited report may still be waiting from its earlier version.
  const waiting = await change.unbound.all(pendingFor, { ids: [...arrivals.keys()] });
  const rows = filed.flatMap(({ id }, at) =>
    (concerned[at] ?? [])
      .filter((owner) => !waiting.some((row) => row.owner === owner && row.report_id === id))
      .map((owner) => ({ owner, report_id: id, queued_at: arrivals.get(id) ?? 0, failures: 0 })),
  );
  await change.unbound.insert('pending_rematches', rows);
  for (const owner of unique(rows.map((row) => row.owner))) await change.unbound.enqueue(REMATCH, owner);
}

const sharedSource = (db: Builder, $: Slots<{ id: string }>) =>
  db.selectFrom('reports').select('id').where('owner', '=', SHARED).where('threat_event_id', '=', $.id).limit(1);

/** Whether an occurrence is the account's alone, and no person has had a say in it. */
async function isMovable(change: Change, id: string): Promise<boolean> {
  if (await change.first(sharedSource, { id })) return false;
  const { pinned, judgement } = (await readStandings(change, [id])).get(id) ?? UNDECIDED;
  return !pinned && !judgement;
}

/**
 * Merges each private occurrence that these shared reports resemble into the shared one that it matches, if any. Gives
 * the reports that it has dealt with.
 */
async function rematch(change: Change, sharedReportIds: string[]): Promise<string[]> {
  const tried = new Set<string>();
  for (const shared of await readCards(change, sharedReportIds)) {
    const founders = await readFounders(change, shared.occurrence, [SHARED]);
    const tellings = founders.some(({ id }) => id !== shared.id)
      ? [[shared], uniqueBy([shared, ...founders], ({ id }) => id)]
      : [[shared]];
    const merged = new Set<string>();
    for (const { id, occurrence, card } of await findCandidates(change, shared.card, [change.owner])) {
      if (tried.has(id) || merged.has(occurrence)) continue;
      // Every other shared occurrence had its turn when it last grew, so only a likeness to this one is looked into.
      if (!tellings.some((members) => findMatches(card, members, MODEL).length > 0)) continue;
      tried.add(id);
      const match = (await isMovable(change, occurrence)) && (await bestSharedMatch(change, card));
      if (!match) continue;
      await mergeThreatEvents(change, occurrence, match.threat_event_id, match.match_reasons);
      merged.add(occurrence);
    }
    if (change.holdsOthersUp()) return sharedReportIds.slice(0, sharedReportIds.indexOf(shared.id) + 1);
  }
  return sharedReportIds;
}

const waiting = (db: Builder) =>
  db
    .selectFrom('pending_rematches')
    .select(['report_id', 'failures'])
    .where('owner', '=', VIEWER)
    .orderBy('queued_at')
    .limit(BATCH);

const deletePending = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.deleteFrom('pending_rematches').where('report_id', 'in', $.ids);

const owing = (db: Builder) => db.selectFrom('pending_rematches').select('owner').distinct();

async function release(change: Change, ids: string[]): Promise<void> {
  await change.run(deletePending, { ids });
  await raiseHeldAlerts(change, ids);
}

async function countFailure(change: Change, id: string): Promise<void> {
  const row = await change.first(pendingFor, { ids: [id] });
  if (!row) return;
  if (row.failures + 1 < MAX_FAILURES) await change.put('pending_rematches', [{ ...row, failures: row.failures + 1 }]);
  else await release(change, [id]);
}

/**
 * Private first, public later: the work and the removal of its rows are one transaction under the account's lock.
 * The reports of a batch that failed go alone, so that the one at fault costs the others nothing.
 */
export const rematchJob = (store: Store, log: Log): JobKind => ({
  name: REMATCH,
  due: async () => (await store.unbound.all(owing, {})).map(({ owner }) => owner),
  async run(owner) {
    const rows = await store.view(owner).all(waiting, {});
    const ids = (rows[0]?.failures ? rows.slice(0, 1) : rows).map(({ report_id }) => report_id);
    if (ids.length === 0) return false;
    try {
      await store.change(owner, async (change) => release(change, await rematch(change, ids)));
      return true;
    } catch (err) {
      if (err instanceof StoreUnavailable) throw err;
      log.error({ err, reports: ids }, 'Re-matching failed');
      await store.change(owner, async (change) => {
        for (const id of ids) await countFailure(change, id);
      });
      // The next sweep tries again, which gives a passing fault time to pass.
      return false;
    }
  },
});
