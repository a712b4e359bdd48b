import { BREAK, splitWords } from '../../analysis/search/words.ts';
import { chunks } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import type { Linked, ThreatEvent } from '../../schema/intelligence.ts';
import type { Source } from '../threat-events/subjects.ts';
import { termOf } from '../threat-events/terms.ts';

/** Parts the words of the text from those of its entities, which can change while the text stays. */
const NAMES_FOLLOW = ' : ';

const linkedOf = ({ actors, malware, vulnerabilities, techniques }: Linked) =>
  [...actors, ...malware, ...vulnerabilities, ...techniques].map(({ id, name }) => `${id} ${name}`).join('\n');

function withNames(words: string, { actors, malware, vulnerabilities, techniques }: Linked): string {
  const names = [
    ...[...actors, ...malware, ...vulnerabilities].map(({ id, name }) => [termOf('entity', id), ...splitWords(name)]),
    ...techniques.map(({ id, name }) => splitWords(`${id} ${name}`)),
  ];
  return `${words}${NAMES_FOLLOW}${names.map((name) => `${name.join(' ')} ${BREAK} `).join('')}`;
}

const openingOf = (db: Builder, $: Slots<{ id: string }>) =>
  db
    .selectFrom('report_words')
    .select('opened_at')
    .where('threat_event_id', '=', $.id)
    .limit((eb) => eb.lit(1));

/** The occurrence may have no row yet. Where its time is guessed wrong here, the refresh that follows mends it. */
export async function fileWords(
  change: Change,
  { id, published_at, findings }: Pick<Source, 'id' | 'published_at' | 'findings'>,
  { threat_event_id, opens }: { threat_event_id: string; opens?: true },
  words: string,
): Promise<void> {
  const earlier = opens ? undefined : await change.first(openingOf, { id: threat_event_id });
  const opened_at = earlier?.opened_at ?? published_at;
  await change.put('report_words', [
    { report_id: id, threat_event_id, opened_at, linked: linkedOf(findings), words: withNames(` ${words}`, findings) },
  ]);
}

const filedUnder = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db
    .selectFrom('report_words')
    .select(['report_id', 'threat_event_id', 'opened_at', 'linked'])
    .where('owner', '=', VIEWER)
    .where('threat_event_id', 'in', $.ids);

export const wordsOfReports = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db.selectFrom('report_words').select(['report_id', 'words']).where('report_id', 'in', $.ids);

const followReports = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db
    .updateTable('report_words')
    .set(({ fn, selectFrom }) => ({
      threat_event_id: fn.coalesce(
        selectFrom('reports').select('reports.threat_event_id').whereRef('reports.id', '=', 'report_words.report_id'),
        'report_words.threat_event_id',
      ),
    }))
    .where('report_id', 'in', $.ids);

/** Files anew those of the owner's reports that have moved, or whose entities have changed. */
export async function refileWords(change: Change, events: ThreatEvent[], reports: Source[]): Promise<void> {
  const openings = new Map(events.map(({ id, opened_at }) => [id, opened_at]));
  const filed = new Map(
    (await change.all(filedUnder, { ids: [...openings.keys()] })).map((row) => [row.report_id, row]),
  );
  const stale = reports.flatMap(({ id, owner, threat_event_id, findings }) => {
    if (owner !== change.owner || threat_event_id === null) return [];
    const was = filed.get(id);
    filed.delete(id);
    const row = {
      report_id: id,
      threat_event_id,
      opened_at: openings.get(threat_event_id) ?? 0,
      linked: linkedOf(findings),
    };
    const isCurrent =
      was?.threat_event_id === threat_event_id && was.opened_at === row.opened_at && was.linked === row.linked;
    return isCurrent ? [] : { row, findings };
  });
  // These have left for an occurrence that is refreshed later, and must not speak for this one until then.
  if (filed.size > 0) await change.run(followReports, { ids: [...filed.keys()] });

  for (const some of chunks(stale, 50)) {
    const stored = await change.all(wordsOfReports, { ids: some.map(({ row }) => row.report_id) });
    await change.put(
      'report_words',
      some.flatMap(({ row, findings }) => {
        const words = stored.find(({ report_id }) => report_id === row.report_id)?.words;
        return words ? { ...row, words: withNames(words.slice(0, words.lastIndexOf(NAMES_FOLLOW)), findings) } : [];
      }),
    );
  }
}
