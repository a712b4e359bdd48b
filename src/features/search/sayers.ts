import { LRUCache } from 'lru-cache';
import { type Sayer, sayerOf } from '../../analysis/search/query.ts';
import type { View } from '../../platform/store/handles.ts';
import type { Report } from '../../schema/intelligence.ts';
import { wordsOfReports } from './report-words.ts';

type Version = Pick<Report, 'id' | 'updated_at'>;

/**
 * A growing story's reports are read again for each that joins, and for each account. A report's words change only
 * with its stamp, and are only ever asked for by a row that the viewer has just read. The size is in characters.
 */
const recent = new LRUCache<string, Sayer>({ maxSize: 4_000_000, ttl: 30_000, ttlAutopurge: true });

const keyOf = ({ id, updated_at }: Version) => `${id} ${updated_at}`;

/** By report. Their words must have been filed for the version given. */
export async function readSayers(view: View, reports: Version[]): Promise<Map<string, Sayer | undefined>> {
  const sayers = new Map(reports.map((report) => [report.id, recent.get(keyOf(report))]));
  const unread = new Map(reports.filter(({ id }) => !sayers.get(id)).map((report) => [report.id, keyOf(report)]));
  if (unread.size === 0) return sayers;
  for (const { report_id, words } of await view.all(wordsOfReports, { ids: [...unread.keys()] })) {
    const sayer = sayerOf(words);
    sayers.set(report_id, sayer);
    recent.set(unread.get(report_id) ?? '', sayer, { size: 1000 + words.length });
  }
  return sayers;
}
