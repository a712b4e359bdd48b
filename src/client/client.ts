import { setTimeout } from 'node:timers/promises';
import { EnrichmentFailedError, WaitEndedError } from './errors.ts';
import { type Operations, ROUTES } from './operations.ts';
import { type Page, type Paged, paged, pagesOf } from './pages.ts';
import { type CallOptions, type ClientOptions, createTransport, type Input } from './transport.ts';

export { ApiError, ConnectionError, CreditsExhaustedError, EnrichmentFailedError, WaitEndedError } from './errors.ts';
export type { CallOptions, ClientOptions, Operations, Page, Paged };

export type InputOf<Name extends keyof Operations> = Operations[Name]['input'];
export type OutputOf<Name extends keyof Operations> = Operations[Name]['output'];

export type Report = OutputOf<'getReport'>;
export type ThreatEvent = OutputOf<'listThreatEvents'>['results'][number];
export type Ioc = OutputOf<'listIocs'>['results'][number];

type Methods = {
  [Name in keyof Operations]: (
    ...given: Record<string, never> extends InputOf<Name>
      ? [input?: InputOf<Name>, options?: CallOptions]
      : [input: InputOf<Name>, options?: CallOptions]
  ) => OutputOf<Name> extends Page<infer Row> ? Paged<Row> : Promise<OutputOf<Name>>;
};

export interface SyncedIocs {
  /** Oldest change first. Store each by its `id`, and remove those that are `retracted`. */
  iocs: Ioc[];
  /** Save it once these are stored, and pass it as `since` to go on from here. */
  checkpoint: string;
}

export interface Client extends Methods {
  /** Ingests a text or a file, and gives the report once it is complete. Each look at it costs a credit. */
  ingestAndWait(report: InputOf<'ingestReport'>, options?: CallOptions): Promise<Report>;
  /** What has changed since a checkpoint, or everything, a page at a time. Keep the filters the same from run to run. */
  syncIocs(filters?: Omit<InputOf<'listIocs'>, 'cursor'>, options?: CallOptions): AsyncGenerator<SyncedIocs>;
}

const [FIRST_POLL_MS, LONGEST_POLL_MS] = [100, 15_000];
const EVER = '1970-01-01';

/** Has a method for each operation of the API, named by its `operationId`. */
export function createClient(options: ClientOptions = {}): Client {
  const send = createTransport(options);
  const methods = Object.fromEntries(
    Object.entries(ROUTES).map(([name, route]) => [
      name,
      (input: Input = {}, call?: CallOptions) =>
        route.answer === 'page' ? paged(send, route, input, call) : send(route, input, call).then(({ value }) => value),
    ]),
  ) as unknown as Methods;

  return {
    ...methods,

    async ingestAndWait(submitted, call = {}) {
      const { signal } = call;
      const { event_instance_id: id } = await methods.ingestReport(submitted, call);
      for (let wait = FIRST_POLL_MS; ; wait = Math.min(2 * wait, LONGEST_POLL_MS)) {
        const report = await setTimeout(wait, undefined, { signal })
          .then(() => methods.getReport({ id }, { signal }))
          .catch((cause) => {
            throw new WaitEndedError(id, cause);
          });
        if (report.enrichment_status === 'complete') return report;
        if (report.enrichment_status === 'failed') throw new EnrichmentFailedError(id, report.failure_reason);
      }
    },

    async *syncIocs(filters = {}, call) {
      const since = filters.since || EVER;
      let watermark: string | null = null;
      for await (const { page, headers } of pagesOf<Ioc>(send, ROUTES.listIocs, { ...filters, since }, call)) {
        watermark ??= headers.get('x-sync-watermark');
        // Rows come in the order of their stamps, so nothing before the last one is still to come.
        yield {
          iocs: page.results,
          checkpoint: (page.next ? null : watermark) ?? page.results.at(-1)?.updated_at ?? since,
        };
      }
    },
  };
}
