import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { type Analyser, analyseWithLibrary, createAnalyser, judgeWith } from '../enrichment/analyser.ts';
import { enrichmentJob } from '../enrichment/job.ts';
import { erasureJob } from '../features/accounts/erase.ts';
import { deliveryJob } from '../features/alerts/delivery.ts';
import { allowlistJob } from '../features/allowlist/apply.ts';
import { feedJob } from '../features/feeds/job.ts';
import { decayJob } from '../features/iocs/decay.ts';
import { rejudgingJob } from '../features/iocs/warnings.ts';
import { libraryRefreshJob } from '../features/library/refresh.ts';
import { ensureStarter } from '../features/library/starter.ts';
import { pruningJob } from '../features/operations/prune.ts';
import { packageJob } from '../features/packages/job.ts';
import { reviewJob } from '../features/relevance/review.ts';
import { pollingJob } from '../features/sources/schedule.ts';
import { rematchJob } from '../features/threat-events/rematch.ts';
import { listeningOrigin, originOf } from '../platform/http/origin.ts';
import { createJobRunner, type JobKind } from '../platform/jobs/runner.ts';
import type { Log } from '../platform/log.ts';
import { createOutbound } from '../platform/outbound/client.ts';
import type { Settings } from '../platform/settings.ts';
import { SHARED } from '../platform/store/schema.ts';
import { openStore } from '../platform/store/store.ts';
import { type Clock, systemClock } from '../platform/time.ts';
import { SCHEMA } from '../schema/schema.ts';
import { buildApp } from './app.ts';
import { ENDPOINTS } from './endpoints.ts';

const GRACE_MS = 10_000;

export interface ServiceOptions {
  /** Both by default. */
  role?: 'api' | 'worker' | undefined;
  /** Refuses to start beside another server, on a store that takes only one. */
  asServer?: boolean;
  clock?: Clock;
  analyser?: Analyser;
}

export async function startService(settings: Settings, log: Log, options: ServiceOptions = {}) {
  const { role, asServer = false, clock = systemClock, analyser = createAnalyser() } = options;
  const store = await openStore(settings, SCHEMA, clock, log, { asServer });
  const outbound = createOutbound(settings.outbound);
  let { port } = settings;
  const surroundings = { settings, store, clock };
  const metrics = settings.metricsToken
    ? (await import('../features/operations/metrics.ts')).createMetrics(surroundings, settings.metricsToken)
    : undefined;
  const stopping = new AbortController();
  const enrichment = enrichmentJob(store, analyser, clock, log);
  let warmingUp: Promise<unknown> = Promise.resolve();
  const jobs = createJobRunner(
    store,
    [
      // A process that dies while it starts must not count against the report that happens to be the oldest.
      { ...enrichment, run: (...turn: Parameters<JobKind['run']>) => warmingUp.then(() => enrichment.run(...turn)) },
      pollingJob({ store, outbound, clock, judge: judgeWith(analyser, store) }, log),
      rematchJob(store, log),
      reviewJob(store),
      packageJob(store, clock, log),
      decayJob(store, clock),
      rejudgingJob(store, judgeWith(analyser, store), clock),
      allowlistJob(store),
      erasureJob(store),
      feedJob(store, clock),
      deliveryJob({ store, outbound, clock, origin: () => originOf(settings, undefined, port) }),
      libraryRefreshJob({ store, outbound, clock }, settings.libraryMirror, log),
      pruningJob(store, clock),
    ].map((kind) => metrics?.counted(kind) ?? kind),
    log,
  );
  const app = await buildApp(surroundings, role === 'worker' ? [] : ENDPOINTS, log, {
    metrics,
    stopping: stopping.signal,
  });

  /** Requests and jobs under way finish first. A connection that outlasts the grace period is cut. */
  async function stop(): Promise<void> {
    stopping.abort();
    // Time for a load balancer to see that the server is not ready, before connections are refused.
    if (app.server.listening && settings.stopDelaySeconds > 0) await delay(settings.stopDelaySeconds * 1000);
    const impatience = setTimeout(() => app.server.closeAllConnections(), GRACE_MS);
    const idleCheck = setInterval(() => app.server.closeIdleConnections(), 50);
    await Promise.all([app.close(), jobs.stop()]);
    clearTimeout(impatience);
    clearInterval(idleCheck);
    await analyser.close();
    await outbound.close();
    await store.close();
  }

  try {
    await ensureStarter(store);
    await app.listen({ host: settings.host, port });
    ({ port } = app.server.address() as AddressInfo);
  } catch (error) {
    await stop();
    throw error;
  }
  if (role !== 'api') {
    // Starts a thread now, so that the first report does not wait for one.
    warmingUp = analyseWithLibrary(analyser, store.view(SHARED), []).catch(() => {});
    jobs.start();
  }
  return { url: listeningOrigin(settings.host, port), store, jobs, stop };
}
