import { unique } from '../../platform/collections.ts';
import type { View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { DAY, type Micros } from '../../platform/time.ts';

const CVES_PER_RUN = 300;
// Scores and products are often added to a record well after it first appears.
const ASK_AGAIN_AFTER = 14 * DAY;

/** As text, a year's 9999 would stand after its 10000. */
const byNumber = new Intl.Collator('en', { numeric: true });

export const askedMark = (cve: string) => `asked ${cve}`;

const reported = (db: Builder) =>
  db
    .selectFrom('entities')
    .select('external_id as cve')
    .where('type', '=', 'vulnerability')
    .where(({ exists, selectFrom }) =>
      exists(selectFrom('report_entities').select('report_id').whereRef('entity_id', '=', 'entities.id')),
    )
    .$narrowType<{ cve: string }>();

const exploited = (db: Builder) =>
  db.selectFrom('library_records').select('record_id as cve').where('catalogue', '=', 'cisa-kev');

const marksNamed = (db: Builder, $: Slots<{ names: string[] }>) =>
  db.selectFrom('marks').select(['name', 'value']).where('name', 'in', $.names);

/**
 * The CVEs of reports and then of KEV, newest first, and those never asked for before the rest. The view must be the
 * shared one: a request would tell the publisher what a private report is about.
 */
export async function wantedCves(shared: View, now: Micros): Promise<string[]> {
  const newestFirst = (rows: { cve: string }[]) => rows.map(({ cve }) => cve).sort((a, b) => byNumber.compare(b, a));
  const cves = unique([...newestFirst(await shared.all(reported)), ...newestFirst(await shared.all(exploited))]);
  const marks = await shared.all(marksNamed, { names: cves.map(askedMark) });
  const times = new Map(marks.map(({ name, value }) => [name, Number(value)]));
  const askedAt = (cve: string) => times.get(askedMark(cve)) ?? 0;
  return cves
    .filter((cve) => askedAt(cve) < now - ASK_AGAIN_AFTER)
    .sort((a, b) => askedAt(a) - askedAt(b))
    .slice(0, CVES_PER_RUN);
}
