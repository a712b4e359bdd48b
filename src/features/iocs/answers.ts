import { setImmediate } from 'node:timers/promises';
import type { Static } from 'typebox';
import { csvChunks } from '../../formats/csv.ts';
import { bundleChunks } from '../../formats/stix/bundle.ts';
import { chunks } from '../../platform/collections.ts';
import type { Call, Download } from '../../platform/http/endpoint.ts';
import { oneOf } from '../../platform/http/parameters.ts';
import type { View } from '../../platform/store/handles.ts';
import { walk } from '../../platform/store/listing.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { changedIocs, newestIocs } from './lists.ts';
import { type IocSelection, readReportsWithin, shownIocs, sightedIn } from './queries.ts';
import { IocRow, presentIoc, type ShownIoc } from './shapes.ts';
import { iocToStix } from './stix.ts';

export const CSV_TYPE = 'text/csv; charset=utf-8';
export const STIX_TYPE = 'application/stix+json;version=2.1';

export const EXPORT_FORMAT = oneOf(['csv', 'stix'] as const, 'CSV unless stated.');

export const pageOfIocs = ({ page }: Call, selection: IocSelection) =>
  selection.since === undefined
    ? page.of(newestIocs, selection, presentIoc)
    : page.ofChanges(changedIocs, selection, presentIoc);

const iocsById = (db: Builder, $: Slots<IocSelection & { ids: string[] }>) =>
  shownIocs(db, $).where('id', 'in', $.ids).orderBy('created_at', 'desc');

/** No index orders the IOCs of several reports, so they are collected once and not again for every batch. */
async function* walkWithin(view: View, { threatEventId, entityIds, ...filters }: IocSelection) {
  const sighted = new Set<string>();
  for (const reportIds of chunks(await readReportsWithin(view, { threatEventId, entityIds }), 50)) {
    for (const { ioc_id } of await view.all(sightedIn, { reportIds })) sighted.add(ioc_id);
    await setImmediate();
  }
  // Ids rise with each millisecond, so the batches too come newest first.
  for (const ids of chunks([...sighted].sort().reverse(), 500)) {
    yield await view.all(iocsById, { ...filters, ids });
    await setImmediate();
  }
}

async function batchesOf({ view, page }: Call, selection: IocSelection) {
  if (selection.threatEventId || selection.entityIds) return walkWithin(view, selection);
  if (selection.since === undefined) return walk(view, newestIocs, selection);
  return walk(view, changedIocs, { ...selection, watermark: await page.watermark() });
}

/** Few enough for their text to be under 128 KB. V8 may keep a longer string, once written, until a full collection. */
const ROWS_IN_A_WRITE = 200;

async function* converted<T>(batches: AsyncIterable<ShownIoc[]>, convert: (iocs: ShownIoc[]) => T[]) {
  for await (const batch of batches) for (const iocs of chunks(batch, ROWS_IN_A_WRITE)) yield convert(iocs);
}

export async function exportOfIocs(call: Call, selection: IocSelection, format = 'csv'): Promise<Download> {
  const batches = await batchesOf(call, selection);
  if (format === 'stix')
    return {
      contentType: STIX_TYPE,
      filename: 'iocs.json',
      chunks: bundleChunks(converted(batches, (iocs) => iocs.flatMap(iocToStix))),
    };
  const columns = Object.keys(IocRow.properties) as (keyof Static<typeof IocRow>)[];
  return {
    contentType: CSV_TYPE,
    filename: 'iocs.csv',
    chunks: csvChunks(
      columns,
      converted(batches, (iocs) => iocs.map(presentIoc)),
    ),
  };
}
