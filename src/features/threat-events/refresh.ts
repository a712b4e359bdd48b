import type { Touch } from '../../analysis/relevance/types.ts';
import { groupBy, isNonEmpty } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { type Owner, SHARED } from '../../platform/store/schema.ts';
import type { ThreatEvent } from '../../schema/intelligence.ts';
import { raiseAlerts } from '../alerts/raise.ts';
import { findTouches, levelOf, type Touched } from '../relevance/touches.ts';
import { refileWords } from '../search/report-words.ts';
import { describeEmpty, type Source } from './describe.ts';
import { fileUnderFacets, fileUnderTerms } from './filing.ts';
import { ownSourcesOf, sourcesOf } from './queries.ts';
import { passOnToReports } from './report-views.ts';
import { readStandings, UNDECIDED } from './standing.ts';
import { type Telling, tellingOf } from './telling.ts';

const current = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('threat_events').select(['id', 'opened_at', 'created_at']).where('id', 'in', $.ids);

const overlaysOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('threat_events').select(['owner', 'id']).where('id', 'in', $.ids).where('owner', '<>', SHARED);

/** Reports have moved between these, and an account's own may have gone with them. */
type Regrouping = { from: string; to: string };

/** The shared occurrences of which each account has, or now needs, a view of its own. */
async function ownViewsOf(change: Change, ids: string[], touched: Touched, moved?: Regrouping) {
  const views = new Map<Owner, Set<string>>();
  if (change.owner !== SHARED) return views;
  for (const [owner, ofAccount] of touched) views.set(owner, new Set(ofAccount.keys()));
  for (const { owner, id } of await change.unbound.all(overlaysOf, { ids })) {
    const own = views.getOrInsertComputed(owner, () => new Set<string>()).add(id);
    if (id === moved?.from) own.add(moved.to);
  }
  return views;
}

/** What a change of the shared rows has worked out, for each account's view of the same occurrences. */
interface Groundwork {
  tellings: Map<string, Telling>;
  touched: Touched;
}

async function readGroundwork(change: Change, ids: string[], shared?: Groundwork): Promise<Groundwork> {
  const read = groupBy(await change.all(shared ? ownSourcesOf : sourcesOf, { ids }), (row) => row.threat_event_id);
  const tellings = new Map<string, Telling>();
  const touches = new Map<string, Touch[]>();
  const reports: Source[][] = [];
  for (const id of ids) {
    const told = shared?.tellings.get(id);
    const added = read.get(id) ?? [];
    const telling = told && added.length === 0 ? told : tellingOf([...(told?.reports ?? []), ...added]);
    tellings.set(id, telling);
    if (telling === told) touches.set(id, shared?.touched.get(change.owner)?.get(id) ?? []);
    else reports.push(telling.reports);
  }
  const touched = await findTouches(change.owner === SHARED ? change.unbound : change, reports.flat());
  for (const [id, found] of touches) touched.getOrInsertComputed(change.owner, () => new Map()).set(id, found);
  return { tellings, touched };
}

async function refresh(change: Change, ids: string[], moved?: Regrouping, shared?: Groundwork): Promise<void> {
  const known = new Map((await change.all(current, { ids })).map((event) => [event.id, event]));
  const standings = await readStandings(change, [...known.keys()]);
  const groundwork = await readGroundwork(change, ids, shared);
  const { tellings, touched } = groundwork;

  function derive(id: string, { reports, describe }: Telling): ThreatEvent {
    const stamp = change.stamp();
    const { judgement, merged_into, mergedForAll } = standings.get(id) ?? UNDECIDED;
    const opener = isNonEmpty(reports) ? reports.reduce((a, b) => (a.created_at < b.created_at ? a : b)) : undefined;
    const fixed = {
      id,
      opened_at: opener?.published_at ?? stamp,
      created_at: stamp,
      ...known.get(id),
      updated_at: stamp,
      merged_into,
      touches: touched.get(change.owner)?.get(id) ?? [],
    };
    const described = describe(judgement);
    if (described)
      return { ...fixed, ...described, criticality: levelOf(fixed.touches, described.criticality), retracted: false };
    const empty = { ...fixed, ...describeEmpty(fixed.created_at, mergedForAll ? 'TLP:CLEAR' : 'TLP:RED') };
    if (!merged_into) return { ...empty, retracted: true };
    return { ...empty, title: 'Merged into another occurrence', verification: 'merged', retracted: false };
  }

  const derived = Array.from(tellings, ([id, telling]) => ({ event: derive(id, telling), telling }));
  const events = derived.map(({ event }) => event);
  const reports = derived.flatMap(({ telling }) => telling.reports);
  await change.put('threat_events', events);
  await fileUnderFacets(change, derived);
  await refileWords(change, events, reports);
  await fileUnderTerms(change, derived);
  await passOnToReports(change, reports, events);
  const ownViews = await ownViewsOf(change, [...known.keys()], touched, moved);
  await raiseAlerts(change, derived, ownViews);
  for (const [owner, own] of ownViews)
    await change.actAs(owner, (account) => refresh(account, [...own], undefined, groundwork));
}

/**
 * Derives occurrences anew from the reports and decisions that the owner can see, and opens those that do not exist
 * yet. For a shared occurrence an account writes an overlay, which stays once made: were it removed, the account's
 * row would go back to an older stamp and a sync would miss the change.
 */
export async function refreshThreatEvents(change: Change, ids: string[], moved?: Regrouping): Promise<void> {
  if (ids.length > 0) await refresh(change, ids, moved);
}
