import { randomUUID } from 'node:crypto';
import { compare, MATCH_WINDOW, type Matchable, matchTerms, textTerm } from '../../analysis/matching/evidence.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Micros } from '../../platform/time.ts';
import type { Findings, Report } from '../../schema/intelligence.ts';

type Analysed = Report & { findings: Findings };

const MAX_CANDIDATES = 50;

type Window = { from: Micros; to: Micros };

const filedUnder = (db: Builder, $: Slots<{ terms: string[] } & Window>) =>
  db
    .selectFrom('match_terms')
    .select(['term', 'report_id'])
    .where('term', 'in', $.terms)
    .where('published_at', '>=', $.from)
    .where('published_at', '<=', $.to)
    .orderBy('published_at', 'desc')
    .orderBy('report_id')
    .limit(MAX_CANDIDATES);

const sharingIndicators = (db: Builder, $: Slots<{ iocIds: string[]; reportId: string } & Window>) =>
  db
    .selectFrom('sightings')
    .select((eb) => ['report_id', eb.fn.countAll<number>().as('count')])
    .where('ioc_id', 'in', $.iocIds)
    .where('seen_at', '>=', $.from)
    .where('seen_at', '<=', $.to)
    .where('verdict', '=', 'MALICIOUS')
    .where('report_id', '<>', $.reportId)
    .groupBy('report_id')
    .orderBy('count', 'desc')
    .orderBy('report_id')
    .limit(MAX_CANDIDATES);

const matchedReports = (db: Builder, $: Slots<{ ids: string[] }>) =>
  db
    .selectFrom('reports')
    .selectAll()
    .where('id', 'in', $.ids)
    .$narrowType<{ findings: Findings; threat_event_id: string }>();

function matchableOf({ published_at, findings, ioc_count }: Analysed): Matchable {
  const names = (entities: { name: string }[]) => entities.map(({ name }) => name);
  return {
    publishedAt: published_at,
    isRoundUp: findings.event_type === 'round-up',
    victims: names(findings.victims),
    cves: names(findings.vulnerabilities),
    actors: names(findings.actors),
    malware: names(findings.malware),
    indicatorCount: ioc_count,
  };
}

export type Placement = Pick<Report, 'match_reasons'> & { threat_event_id: string };

/** Joins a report to the best-matching occurrence that its owner can see, or gives it a new one. */
export async function placeReport(
  change: Change,
  report: Analysed,
  fingerprint: string,
  knownIocIds: string[],
): Promise<Placement> {
  const matchable = matchableOf(report);
  const terms = matchTerms(matchable, fingerprint);
  const window = { from: report.published_at - MATCH_WINDOW, to: report.published_at + MATCH_WINDOW };
  const byTerm: { term: string; report_id: string }[] = [];
  // Each kind of term has its own candidates, so that a much-reported flaw does not crowd out a victim or the same text.
  for (const ofKind of groupBy(terms, (term) => term.split(':')[0]).values()) {
    byTerm.push(...(await change.all(filedUnder, { terms: ofKind, ...window })));
  }
  const byIndicator =
    knownIocIds.length > 0
      ? await change.all(sharingIndicators, { iocIds: knownIocIds, reportId: report.id, ...window })
      : [];
  await change.insert(
    'match_terms',
    terms.map((term) => ({ term, published_at: report.published_at, report_id: report.id })),
  );

  const ids = unique([...byTerm, ...byIndicator].map(({ report_id }) => report_id));
  const candidates = ids.length > 0 ? await change.all(matchedReports, { ids }) : [];
  const matches = candidates.flatMap((other) => {
    const match = compare(matchable, matchableOf(other), {
      sameText: byTerm.some(({ term, report_id }) => report_id === other.id && term === textTerm(fingerprint)),
      indicators: byIndicator.find(({ report_id }) => report_id === other.id)?.count ?? 0,
    });
    return match ? { ...match, other } : [];
  });
  const [best] = matches.sort(
    (a, b) => b.strength - a.strength || a.other.owner - b.other.owner || a.other.created_at - b.other.created_at,
  );
  if (!best) return { threat_event_id: randomUUID(), match_reasons: ['First report of this occurrence'] };

  const { threat_event_id } = best.other;
  return { threat_event_id, match_reasons: best.reasons };
}
