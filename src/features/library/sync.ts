import mispRoles from '../../analysis/indicators/data/misp-roles.json' with { type: 'json' };
import { GALAXY_CLUSTERS } from '../../formats/catalogues/galaxy.ts';
import type { CataloguePart } from '../../formats/catalogues/types.ts';
import { messageOf } from '../../platform/errors.ts';
import { createThreads } from '../../platform/jobs/threads.ts';
import type { Outbound, Validators } from '../../platform/outbound/client.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import { oneLine } from '../../platform/text.ts';
import type { Clock } from '../../platform/time.ts';
import type { Mark } from '../../schema/library.ts';
import downloads from './data/downloads.json' with { type: 'json' };
import type { FileTally } from './files.ts';
import { type ImportOptions, importLibrary, type LibraryCounts } from './import.ts';
import { readMark } from './knowledge.ts';
import type { Downloaded } from './parse-thread.ts';
import { askedMark, wantedCves } from './wanted-cves.ts';

const CATALOGUE_LIMITS = { megabytes: 200, seconds: 300 };
const CVE_LIMITS = { megabytes: 10, seconds: 30 };
const PARSE_LIMITS = { megabytes: 1024, seconds: 120 };
const MAX_CVE_FAILURES = 3;

/** What the operator chose, which the daily refresh keeps to. */
export interface SyncChoices {
  epss: boolean;
  mirror?: string | undefined;
}

export interface SyncOptions extends SyncChoices, ImportOptions {
  /** Lets publishers answer that nothing has changed. */
  conditional: boolean;
  tally: FileTally;
}

const catalogueAddresses = (epss: boolean) => [
  downloads.attack,
  ...GALAXY_CLUSTERS.map((name) => downloads.galaxy.replace('NAME', name)),
  downloads.kev,
  ...Object.values(mispRoles).flatMap((names) => names.map((name) => downloads.warningList.replace('NAME', name))),
  ...(epss ? [downloads.epss] : []),
];

/** A mirror keeps each file under its publisher's host name and path. */
const located = (address: string, mirror: string | undefined) =>
  mirror ? address.replace('https://', () => mirror.replace(/\/?$/, '/')) : address;

/** Downloads the catalogues into the library. A download that fails is noted in the tally and stops no other. */
export async function syncLibrary(
  { store, outbound, clock }: { store: Store; outbound: Outbound; clock: Clock },
  options: SyncOptions,
): Promise<LibraryCounts> {
  const { epss, mirror, conditional, tally, signal } = options;
  const shared = store.view(SHARED);
  const parser = createThreads<Downloaded, string[]>('features/library/parse-thread.js', PARSE_LIMITS);
  const closeParser = () => parser.close();
  const marks: Mark[] = [];

  async function* parsed(
    url: string,
    { status, body }: { status: number; body: Buffer },
  ): AsyncGenerator<CataloguePart> {
    if (status !== 200) throw new Error(`the answer was HTTP ${status}.`);
    for (const part of await parser.run({ path: new URL(url).pathname, bytes: body })) yield JSON.parse(part);
    tally.files++;
  }

  function fail(url: string, error: unknown): void {
    signal?.throwIfAborted();
    tally.failures.push(oneLine(`${url}: ${messageOf(error)}`));
  }

  async function* catalogues(): AsyncGenerator<CataloguePart> {
    for (const url of catalogueAddresses(epss).map((address) => located(address, mirror))) {
      const name = `validators ${url}`;
      const validators: Validators = JSON.parse((conditional && (await readMark(shared, name))) || '{}');
      try {
        const answer = await outbound.fetch(url, { ...CATALOGUE_LIMITS, validators, signal });
        if (answer.status === 304) continue;
        yield* parsed(url, answer);
        marks.push({ name, value: JSON.stringify(answer.validators) });
      } catch (error) {
        fail(url, error);
      }
    }
  }

  async function* cveRecords(): AsyncGenerator<CataloguePart> {
    const tooMany = tally.failures.length + MAX_CVE_FAILURES;
    for (const cve of await wantedCves(shared, clock())) {
      if (tally.failures.length >= tooMany) return;
      const url = located(downloads.cve.replace('NAME', cve), mirror);
      try {
        const answer = await outbound.fetch(url, { ...CVE_LIMITS, signal });
        // Unless the service itself is in trouble, asking again soon would only keep the other CVEs waiting.
        if ([200, 400, 404].includes(answer.status)) marks.push({ name: askedMark(cve), value: String(clock()) });
        // Reports name ids that are still reserved, or mistyped.
        if (answer.status !== 404) yield* parsed(url, answer);
      } catch (error) {
        fail(url, error);
      }
    }
  }

  signal?.addEventListener('abort', closeParser);
  try {
    // KEV has to be stored before its CVEs can be asked for.
    const counts = await importLibrary(store, catalogues(), options);
    await importLibrary(store, cveRecords(), options, counts);
    // Last, so that a run which is cut short downloads again what it did not store.
    await store.change(SHARED, (change) => change.put('marks', marks));
    return counts;
  } finally {
    signal?.removeEventListener('abort', closeParser);
    await closeParser();
  }
}
