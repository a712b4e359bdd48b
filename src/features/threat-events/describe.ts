import { nameKey } from '../../analysis/entities/name-key.ts';
import { CRITICALITIES } from '../../analysis/profile/types.ts';
import { TLPS, type Tlp } from '../../formats/tlp.ts';
import { groupBy, higher, lower, type NonEmpty, unique, uniqueBy } from '../../platform/collections.ts';
import { SHARED, type Tables } from '../../platform/store/schema.ts';
import type { Findings, Linked, ThreatEvent } from '../../schema/intelligence.ts';
import { type Credibility, type Judgement, RELIABILITIES, type Reliability } from '../../schema/vocabulary.ts';
import { publisherOf } from './witnesses.ts';

export type Source = Tables['reports'] & { findings: Findings };

export type Description = Omit<
  ThreatEvent,
  'id' | 'opened_at' | 'created_at' | 'updated_at' | 'merged_into' | 'retracted'
>;

function credibilityOf(grades: Reliability[]): Credibility {
  const trusted = grades.filter((grade) => grade === 'A' || grade === 'B').length;
  const fair = trusted + grades.filter((grade) => grade === 'C').length;
  if (trusted >= 2 || (trusted === 1 && fair >= 3)) return 1;
  if (fair >= 2 || grades.includes('A')) return 2;
  if (fair === 1 || grades.length >= 2) return 3;
  if (grades.includes('D')) return 4;
  return grades.includes('E') ? 5 : 6;
}

/** Public reports lead, so that an account's own does not rename a known occurrence; then the most reliable and the first. */
const byStanding = (a: Source, b: Source) =>
  Number(a.owner !== SHARED) - Number(b.owner !== SHARED) ||
  a.reliability.localeCompare(b.reliability) ||
  a.published_at - b.published_at ||
  a.created_at - b.created_at;

/** An occurrence as these reports tell it. A shared row and an account's overlay differ only in the reports given. */
export function describeThreatEvent(reports: NonEmpty<Source>, judgement: Judgement | null): Description {
  const [lead] = reports.sort(byStanding);
  const grades = [...groupBy(reports, publisherOf).values()].map((own) =>
    own.map(({ reliability }) => reliability).reduce((a, b) => lower(RELIABILITIES, a, b)),
  );
  const entities = (field: keyof Linked) =>
    uniqueBy(
      reports.flatMap(({ findings, owner }) =>
        findings[field].map(({ id, name }) => ({ id, name, from_private_source: owner !== SHARED })),
      ),
      ({ id }) => id,
    );
  const times = reports.map(({ published_at }) => published_at);

  return {
    title: lead.title,
    summary: lead.findings.description,
    event_class: lead.findings.event_class,
    event_type: lead.findings.event_type,
    criticality: reports.map(({ criticality }) => criticality).reduce((a, b) => higher(CRITICALITIES, a, b)),
    tlp: reports.map(({ tlp }) => tlp).reduce((a, b) => higher(TLPS, a, b)),
    verification: judgement ?? (grades.length > 1 ? 'corroborated' : 'auto'),
    credibility: credibilityOf(grades),
    report_count: reports.length,
    source_count: grades.length,
    first_reported_at: times.reduce((a, b) => Math.min(a, b)),
    last_reported_at: times.reduce((a, b) => Math.max(a, b)),
    subjects: {
      sectors: unique(reports.flatMap(({ sectors }) => sectors)),
      regions: unique(reports.flatMap(({ regions }) => regions)),
      source_countries: unique(reports.flatMap(({ findings }) => findings.source_countries)),
      actors: entities('actors'),
      malware: entities('malware'),
      vulnerabilities: entities('vulnerabilities'),
      techniques: entities('techniques'),
      victims: uniqueBy(
        reports.flatMap(({ findings }) => findings.victims),
        ({ name }) => nameKey(name),
      ),
    },
  };
}

/** What is kept of an occurrence that has no reports left. It counts as rejected, so that any client drops it. */
export const describeEmpty = (since: number, tlp: Tlp): Description => ({
  title: '',
  summary: '',
  event_class: 'other',
  event_type: 'general',
  criticality: 'low',
  tlp,
  verification: 'rejected',
  credibility: 6,
  report_count: 0,
  source_count: 0,
  first_reported_at: since,
  last_reported_at: since,
  subjects: {
    sectors: [],
    regions: [],
    source_countries: [],
    actors: [],
    malware: [],
    vulnerabilities: [],
    techniques: [],
    victims: [],
  },
});
