import { getDomain } from 'tldts';
import { nameKey } from '../../analysis/entities/name-key.ts';
import { groupCopies } from '../../analysis/stance/sketch.ts';
import type { Tone } from '../../analysis/stance/types.ts';
import { groupBy } from '../../platform/collections.ts';
import type { Report } from '../../schema/intelligence.ts';
import type { Reliability, Stance } from '../../schema/vocabulary.ts';

export const WITNESS_COLUMNS = [
  'id',
  'url',
  'source',
  'report_type',
  'reliability',
  'published_at',
  'created_at',
  'testimony',
] as const;

type Heard = Pick<Report, (typeof WITNESS_COLUMNS)[number]>;

/** One text, however many publishers have carried it. */
export interface Witness {
  /** The earliest first. */
  reports: [Heard, ...Heard[]];
  tone: Tone;
  /** The most reliable of those that carried it, since a scraper's copy can bear an earlier date than the original. */
  publisher: string;
  reliability: Reliability;
}

/** A publisher is known by its site where there is one, since feeds spell its name in several ways. */
export const publisherOf = ({ url, source }: { url: string | null; source: string }) =>
  (url && getDomain(url, { allowPrivateDomains: true })) || nameKey(source);

export const isAttackersPost = ({ report_type }: Heard) =>
  report_type === 'leak_site_post' || report_type === 'forum_post';

export const toneOf = (report: Heard): Tone =>
  isAttackersPost(report) ? 'allegation' : (report.testimony?.tone ?? 'account');

export const byPublication = (a: Heard, b: Heard) => a.published_at - b.published_at || a.created_at - b.created_at;

/** The distinct texts among an occurrence's reports, in order of publication. */
export function witnessesOf(sources: Heard[]): Witness[] {
  // An article that is issued again with the victim's answer in its headline is no copy.
  return [...groupBy(sources.toSorted(byPublication), toneOf)]
    .flatMap(([tone, alike]) =>
      groupCopies(alike, ({ testimony }) => testimony?.sketch ?? []).map((reports) => {
        const best = reports.reduce((a, b) => (b.reliability < a.reliability ? b : a));
        return { reports, tone, publisher: publisherOf(best), reliability: best.reliability };
      }),
    )
    .sort((a, b) => byPublication(a.reports[0], b.reports[0]));
}

/** Each report's stance, by its id. It depends on the other reports that the viewer can see, so it is never stored. */
export function stancesOf(sources: Heard[]): Map<string, Stance> {
  const stances = new Map<string, Stance>();
  const told = new Set<string>();
  for (const { reports, tone } of witnessesOf(sources)) {
    const [first, ...copies] = reports;
    const fixed = ({ denial: 'disputes', mention: 'mentions', allegation: 'claims' } as Partial<Record<Tone, Stance>>)[
      tone
    ];
    const publisher = publisherOf(first);
    const inTurn = told.size === 0 ? 'claims' : told.has(publisher) ? 'updates' : 'corroborates';
    stances.set(first.id, fixed ?? inTurn);
    for (const copy of copies)
      stances.set(copy.id, fixed ?? (publisherOf(copy) === publisher ? 'updates' : 'mentions'));
    if (tone !== 'mention') told.add(publisher);
  }
  return stances;
}
