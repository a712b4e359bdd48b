import { holds } from '../../analysis/search/query.ts';
import { groupBy } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { type Owner, SHARED } from '../../platform/store/schema.ts';
import { readSayers } from '../search/sayers.ts';
import { pendingFor, sourcesOf } from '../threat-events/queries.ts';
import type { Source } from '../threat-events/subjects.ts';
import { type Derived, tellingOf } from '../threat-events/telling.ts';
import { termsOf } from '../threat-events/terms.ts';
import { readActiveRules } from './active-rules.ts';
import { announce, type Outcome } from './announce.ts';

const matchesOf = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('alert_matches').selectAll().where('threat_event_id', 'in', $.ids);

/** The occurrences that these reports have left by a merge. */
const formerIds = (reports: Source[]) =>
  new Set(reports.flatMap(({ moves }) => moves.flatMap(({ from, by }) => (by === 'merge' ? from : []))));

/**
 * Evaluates rules against occurrences that have just been derived. A shared change does so for every account at once,
 * but for the occurrences of which an account has a view of its own.
 */
export async function raiseAlerts(
  change: Change,
  derived: Derived[],
  ownViews = new Map<Owner, Set<string>>(),
): Promise<void> {
  const reader = change.owner === SHARED ? change.unbound : change;
  const rules = await readActiveRules(reader, change.owner);
  if (rules.isEmpty) return;
  const allReports = derived.flatMap(({ telling }) => telling.reports);
  const sayers = await readSayers(change, rules.readWords ? allReports : []);
  const ids = [...derived.map(({ event }) => event.id), ...formerIds(allReports)];
  const matches = groupBy(await reader.all(matchesOf, { ids }), (match) => match.threat_event_id);
  const rematches = groupBy(
    await reader.all(pendingFor, { ids: allReports.map(({ id }) => id) }),
    ({ report_id }) => report_id,
  );

  const outcomes = new Map<Owner, Outcome[]>();
  for (const { event, telling } of derived) {
    const { reports } = telling;
    const isListed = event.verification !== 'rejected' && event.verification !== 'merged';
    const filed = {
      columns: event,
      terms: new Set(termsOf(event, telling.terms())),
      reports: reports.flatMap(({ id }) => sayers.get(id) ?? []),
    };
    const lineage = [...formerIds(reports).add(event.id)].flatMap((id) => matches.get(id) ?? []);
    const earlierOf = groupBy(lineage, ({ rule_id }) => rule_id);
    // It may be about to take in one of the account's own, which was announced already. The re-match comes back here.
    const waiting = new Set(reports.flatMap(({ id }) => rematches.get(id) ?? []).map(({ owner }) => owner));
    for (const rule of rules.toEvaluate(filed, earlierOf.keys())) {
      if (waiting.has(rule.owner) || ownViews.get(rule.owner)?.has(event.id)) continue;
      const doesHold = isListed && holds(rule.query, filed);
      const earlier = earlierOf.get(rule.id);
      if (!doesHold && !earlier) continue;
      outcomes.getOrInsert(rule.owner, []).push({
        rule,
        event,
        filed: doesHold ? filed : undefined,
        earlier: earlier ?? [],
      });
    }
  }
  for (const [owner, ofAccount] of outcomes) await change.actAs(owner, (own) => announce(own, ofAccount));
}

const occurrencesOf = (db: Builder, $: Slots<{ reportIds: string[] }>) =>
  db
    .selectFrom('threat_events')
    .selectAll()
    .where('id', 'in', db.selectFrom('reports').select('threat_event_id').where('id', 'in', $.reportIds));

/** Evaluates an account's rules against the occurrences of these reports, which waited for a re-match. */
export async function raiseHeldAlerts(change: Change, reportIds: string[]): Promise<void> {
  const events = await change.all(occurrencesOf, { reportIds });
  const reports = await change.all(sourcesOf, { ids: events.map(({ id }) => id) });
  const sources = groupBy(reports, (report) => report.threat_event_id);
  await raiseAlerts(
    change,
    events.map((event) => ({ event, telling: tellingOf(sources.get(event.id) ?? []) })),
  );
}
