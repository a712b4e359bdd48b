import { timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { Counter, collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import { Refusal } from '../../platform/errors.ts';
import type { JobKind } from '../../platform/jobs/runner.ts';
import { hashSecret } from '../accounts/secrets.ts';
import { bearerIn } from '../gateway/authentication.ts';
import type { Surroundings } from '../gateway/calls.ts';
import { readBacklog } from './backlog.ts';
import { createProbe } from './probe.ts';
import { storeMetrics } from './store-metrics.ts';

/** Prometheus keeps `_total` for counters. Each of these gauges is only the sum of another. */
const MISNAMED = ['handles', 'requests', 'resources'].map((kind) => `nodejs_active_${kind}_total`);

function requireToken(authorization: string | undefined, token: string): void {
  const sent = bearerIn(authorization) ?? '';
  if (!timingSafeEqual(Buffer.from(hashSecret(sent)), Buffer.from(hashSecret(token))))
    throw new Refusal(401, 'Send the metrics token as a Bearer token.', { 'www-authenticate': 'Bearer' });
}

export type Metrics = ReturnType<typeof createMetrics>;

/** Every label's value comes from the code, but for a source's id. None comes from a request or from an account. */
export function createMetrics({ store, clock }: Surroundings, token: string) {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  for (const name of MISNAMED) registry.removeSingleMetric(name);

  const answers = new Counter({
    name: 'watchfloor_http_responses_total',
    help: 'Answers sent.',
    labelNames: ['route', 'status'],
    registers,
  });
  const latency = new Histogram({
    name: 'watchfloor_http_request_duration_seconds',
    help: 'The time to the end of an answer, other than a 4xx.',
    labelNames: ['method', 'route'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers,
  });
  const turns = new Counter({
    name: 'watchfloor_job_runs_total',
    help: 'Turns of a job that have ended.',
    labelNames: ['kind', 'outcome'],
    registers,
  });
  const busy = new Counter({
    name: 'watchfloor_job_seconds_total',
    help: 'The time spent in turns of a job.',
    labelNames: ['kind'],
    registers,
  });

  function counted(job: JobKind): JobKind {
    const kind = job.name;
    // A rate needs the zero before the first failure.
    turns.inc({ kind, outcome: 'failed' }, 0);
    return {
      ...job,
      async run(...args) {
        const began = performance.now();
        let outcome = 'failed';
        try {
          const more = await job.run(...args);
          outcome = 'done';
          return more;
        } finally {
          turns.inc({ kind, outcome });
          busy.inc({ kind }, (performance.now() - began) / 1000);
        }
      },
    };
  }

  /** Before the other routes are added, so that it times them. */
  function serve(app: FastifyInstance): void {
    app.addHook('onResponse', ({ method, routeOptions }, { statusCode: status, elapsedTime }, done) => {
      const route = routeOptions.url ?? 'none';
      answers.inc({ route, status });
      // Refusals would flatter the figures, and let anyone add a histogram for each wrong method.
      if (status < 400 || status >= 500) latency.observe({ method, route }, elapsedTime / 1000);
      done();
    });
    const probe = createProbe(
      () => readBacklog(store.unbound, clock()),
      (err) => app.log.warn({ err }, "A scrape lacks the store's figures"),
    );
    app.get('/metrics', async (request, reply) => {
      requireToken(request.headers.authorization, token);
      const text = await Registry.merge([registry, storeMetrics(await probe())]).metrics();
      return reply.type(registry.contentType).header('cache-control', 'no-store').send(text);
    });
  }

  return { counted, serve };
}
