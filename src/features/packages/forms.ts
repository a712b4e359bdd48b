import { setImmediate } from 'node:timers/promises';
import { csvChunks } from '../../formats/csv.ts';
import { bundleChunks } from '../../formats/stix/bundle.ts';
import type { StixObject } from '../../formats/stix/objects.ts';
import { found, invalid } from '../../platform/errors.ts';
import type { Download } from '../../platform/http/endpoint.ts';
import type { Scope } from '../../platform/http/scopes.ts';
import { createThreads, LimitExceeded, type Threads } from '../../platform/jobs/threads.ts';
import type { View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { formatDate, formatTime, formatTimeOrNull } from '../../platform/time.ts';
import type { Package, PackagePart } from '../../schema/packages.ts';
import { CSV_TYPE, STIX_TYPE } from '../iocs/answers.ts';
import type { PackagedIndicator } from './indicators.ts';
import type { Writing } from './writing-thread.ts';

export const FORMS = ['md', 'pdf', 'csv', 'stix', 'sigma'] as const;
type Form = (typeof FORMS)[number];

export const isMachineForm = (form: Form | null | undefined) => form === 'csv' || form === 'stix' || form === 'sigma';

export const CONTENT_TYPES: Record<Form, string> = {
  md: 'text/markdown; charset=utf-8',
  pdf: 'application/pdf',
  csv: CSV_TYPE,
  stix: STIX_TYPE,
  sigma: 'application/yaml',
};
const EXTENSIONS: Record<Form, string> = { md: 'md', pdf: 'pdf', csv: 'csv', stix: 'json', sigma: 'yml' };

const LIMITS = { seconds: 60, megabytes: 512, idleSeconds: 60 };

/** One pool for the process. An idle thread ends by itself. */
let threads: Threads<Writing, string | Uint8Array> | undefined;

type Address = { id: string; kind: PackagePart['kind'] };

const partsOf = (db: Builder, $: Slots<Address>) =>
  db.selectFrom('package_parts').where('package_id', '=', $.id).where('kind', '=', $.kind);
const placesOf = (db: Builder, $: Slots<Address>) => partsOf(db, $).select('place').orderBy('place');
const partAt = (db: Builder, $: Slots<Address & { place: number }>) =>
  partsOf(db, $).select('content').where('place', '=', $.place);

/** The JSON of each part. If the package is erased meanwhile it fails, so that a piece never passes for the whole. */
async function* readParts(view: View, address: Address): AsyncGenerator<string> {
  for (const { place } of await view.all(placesOf, address)) {
    yield found(await view.first(partAt, { ...address, place })).content;
    await setImmediate();
  }
  found(await view.first(placesOf, { ...address, kind: 'brief' }));
}

async function* rowsOf<Stored, Row>(parts: AsyncIterable<string>, present: (stored: Stored) => Row) {
  for await (const part of parts) yield (JSON.parse(part) as Stored[]).map(present);
}

const COLUMNS = [
  'kind',
  'value',
  'verdict',
  'confidence',
  'actionable',
  'tlp',
  'first_seen',
  'last_seen',
  'valid_until',
  'occurrences',
] as const;

const csvRow = (indicator: PackagedIndicator) => ({
  ...indicator,
  first_seen: formatTime(indicator.first_seen),
  last_seen: formatTime(indicator.last_seen),
  valid_until: formatTimeOrNull(indicator.valid_until),
  occurrences: indicator.occurrences.join(' '),
});

async function chunksOf(view: View, id: string, form: Form, scopes: ReadonlySet<Scope>): Promise<Download['chunks']> {
  const parts = (kind: Address['kind']) => readParts(view, { id, kind });
  if (form === 'csv') return csvChunks([...COLUMNS], rowsOf(parts('indicators'), csvRow));
  if (form === 'stix') return bundleChunks(rowsOf(parts('stix'), (object: StixObject) => object));

  const { content: brief } = found(await view.first(partAt, { id, kind: 'brief', place: 0 }));
  const indicators: string[] | null = scopes.has('iocs.read') ? [] : null;
  if (indicators) for await (const part of parts('indicators')) indicators.push(part);
  threads ??= createThreads('features/packages/writing-thread.js', LIMITS);
  const written = await threads
    .run({ id, form, brief, indicators, mayName: scopes.has('orgs.read') })
    .catch((error) => {
      throw error instanceof LimitExceeded
        ? invalid(
            `Writing the package as ${form} passed a limit: ${error.message}. Generate one with fewer occurrences.`,
          )
        : error;
    });
  return (async function* () {
    yield written;
  })();
}

export const downloadOf = async (
  view: View,
  row: Package,
  form: Form,
  scopes: ReadonlySet<Scope>,
): Promise<Download> => ({
  contentType: CONTENT_TYPES[form],
  filename: `brief-${formatDate(row.created_at)}-${row.id}.${EXTENSIONS[form]}`,
  chunks: await chunksOf(view, row.id, form, scopes),
});
