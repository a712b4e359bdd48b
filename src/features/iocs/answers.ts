import type { Static } from 'typebox';
import { csvChunks } from '../../formats/csv.ts';
import { bundleChunks } from '../../formats/stix/bundle.ts';
import type { Call, Download } from '../../platform/http/endpoint.ts';
import { oneOf } from '../../platform/http/parameters.ts';
import { walk } from '../../platform/store/listing.ts';
import type { Ioc } from '../../schema/intelligence.ts';
import { changedIocs, type IocSelection, newestIocs } from './queries.ts';
import { IocRow, presentIoc } from './shapes.ts';
import { iocToStix } from './stix.ts';

export const CSV_TYPE = 'text/csv; charset=utf-8';
export const STIX_TYPE = 'application/stix+json;version=2.1';

export const EXPORT_FORMAT = oneOf(['csv', 'stix'] as const, 'CSV unless stated.');

export const pageOfIocs = ({ page }: Call, selection: IocSelection) =>
  selection.since === undefined
    ? page.of(newestIocs, selection, presentIoc)
    : page.ofChanges(changedIocs, selection, presentIoc);

export async function exportOfIocs({ view, page }: Call, selection: IocSelection, format = 'csv'): Promise<Download> {
  const batches =
    selection.since === undefined
      ? walk(view, newestIocs, selection)
      : walk(view, changedIocs, { ...selection, watermark: await page.watermark() });
  async function* each<T>(convert: (ioc: Ioc) => T | T[]) {
    for await (const batch of batches) yield batch.flatMap(convert);
  }
  if (format === 'stix')
    return { contentType: STIX_TYPE, filename: 'iocs.json', chunks: bundleChunks(each(iocToStix)) };
  const columns = Object.keys(IocRow.properties) as (keyof Static<typeof IocRow>)[];
  return { contentType: CSV_TYPE, filename: 'iocs.csv', chunks: csvChunks(columns, each(presentIoc)) };
}
