import pLimit, { type LimitFunction } from 'p-limit';
import type { AnalysisInput } from '../analysis/analyse.ts';
import { MODEL } from '../analysis/matching/decide.ts';
import { announceIngests } from '../features/alerts/ingest.ts';
import { textsOf } from '../features/reports/queries.ts';
import {
  type Claim,
  claimReports,
  ENRICH,
  handBack,
  isHopeless,
  ownersWithDueReports,
  releaseReports,
  renewClaims,
} from '../features/reports/queue.ts';
import { found, OwnerErased, StoreUnavailable } from '../platform/errors.ts';
import { renewing } from '../platform/jobs/lease.ts';
import { withMemory } from '../platform/jobs/memory.ts';
import type { JobKind } from '../platform/jobs/runner.ts';
import { LimitExceeded } from '../platform/jobs/threads.ts';
import type { Log } from '../platform/log.ts';
import type { View } from '../platform/store/handles.ts';
import { onceStoreIsBack } from '../platform/store/outages.ts';
import type { Builder } from '../platform/store/query.ts';
import type { Owner } from '../platform/store/schema.ts';
import type { Store } from '../platform/store/store.ts';
import type { Clock } from '../platform/time.ts';
import { type Analyser, analyseWithLibrary, memoryFor } from './analyser.ts';
import { type Result, storeResults } from './pipeline.ts';

/** After this long an owner takes no further batch, and gives up its turn. */
const TURN_MS = 500;

const accountName = (db: Builder) => db.selectFrom('accounts').select('name');

async function inputsOf(view: View, claims: Claim[]): Promise<AnalysisInput[]> {
  const account = await view.first(accountName, {});
  const texts = await view.all(textsOf, { ids: claims.map(({ report }) => report.id) });
  return claims.map(({ report: { id, title, source, url } }) => {
    // A report that was deleted after its claim has no text, and its claim will not stand.
    const { text = '', hints = [], stated } = texts.find(({ report_id }) => report_id === id) ?? {};
    // A publisher is never taken for the victim, but an account that reports in its own name may well be.
    return { title, source: source === account?.name ? null : source, url, text, hints, stated };
  });
}

/** Claim, analyse in a thread, then store. One batch is analysed while the one before it is stored. */
export function enrichmentJob(store: Store, analyser: Analyser, clock: Clock, log: Log, model = MODEL): JobKind {
  /** The rest of a batch is stored before the next begins, since the order of reports bears on their matches. */
  const storing = new Map<Owner, LimitFunction>();

  async function enrich(owner: Owner, claims: Claim[], onAnalysed: () => void): Promise<void> {
    if (claims.some(isHopeless)) throw new LimitExceeded('the worker stopped on it every time');
    const view = store.view(owner);
    const inputs = await inputsOf(view, claims);
    await withMemory(owner, memoryFor({ reports: inputs }), async () => {
      const analyses = await analyseWithLibrary(analyser, view, inputs);
      let results: Result[] = claims.map((claim, index) => ({
        ...claim,
        analysis: found(analyses[index]),
        stated: inputs[index]?.stated,
      }));
      onAnalysed();
      await storing.getOrInsertComputed(owner, () => pLimit(1))(async () => {
        while (results.length > 0)
          results = await store.change(owner, (change) => storeResults(change, results, model));
      });
    });
  }

  async function release(owner: Owner, claims: Claim[], err: unknown): Promise<void> {
    if (err instanceof StoreUnavailable || err instanceof OwnerErased) throw err;
    log.error({ err, reports: claims.map(({ report }) => report.id) }, 'Enrichment failed');
    const reason = `Enrichment failed: ${err instanceof LimitExceeded ? err.message : 'an internal error occurred'}.`;
    await store.change(owner, async (change) =>
      announceIngests(change, await releaseReports(change, claims, reason, clock())),
    );
  }

  async function handBackIfOutage(owner: Owner, claims: Claim[], err: unknown, stopping: AbortSignal): Promise<never> {
    if (err instanceof StoreUnavailable) {
      log.warn({ err }, 'Enrichment waits for the store');
      await onceStoreIsBack(() => store.change(owner, (change) => handBack(change, claims)), stopping);
    }
    // This ends the turn. A disk may have room for that and not for the results, so the next try waits for a sweep.
    throw err;
  }

  // A claim that is lost in a power cut is simply made again.
  const claim = (owner: Owner) => store.change(owner, (change) => claimReports(change, clock()), 'relaxed');

  /** A large report can take longer than a lease, and workers would then take it from each other until it failed. */
  function attempt(owner: Owner, claims: Claim[], onAnalysed: () => void, stopping: AbortSignal): Promise<void> {
    const renew = () => store.change(owner, (change) => renewClaims(change, claims, clock()), 'relaxed');
    return renewing(renew, enrich(owner, claims, onAnalysed))
      .catch((error) => release(owner, claims, error))
      .catch((error) => handBackIfOutage(owner, claims, error, stopping));
  }

  async function takeTurn(owner: Owner, stopping: AbortSignal): Promise<boolean> {
    const end = performance.now() + TURN_MS;
    const attempts: Promise<void>[] = [];
    const errors: unknown[] = [];
    const onError = (error: unknown) => void errors.push(error);
    let next: Awaited<ReturnType<typeof claim>> | undefined = await claim(owner);
    while (next && next.claims.length > 0) {
      const { claims, more }: Awaited<ReturnType<typeof claim>> = next;
      const { promise: analysed, resolve } = Promise.withResolvers<void>();
      attempts.push(attempt(owner, claims, resolve, stopping).catch(onError).finally(resolve));
      const goesOn: boolean = more && errors.length === 0 && !stopping.aborted && performance.now() < end;
      next = goesOn ? await claim(owner).catch(onError) : undefined;
      await analysed;
    }
    await Promise.all(attempts);
    if (errors.length > 0) throw errors[0];
    return attempts.length > 0;
  }

  return { name: ENRICH, due: () => ownersWithDueReports(store.unbound, clock()), run: takeTurn };
}
