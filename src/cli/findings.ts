import type { Findings } from '../analysis/findings.ts';
import { oneLine } from '../platform/text.ts';

const names = (entities: { name: string; external_id?: string | null }[]) =>
  entities.map(({ name, external_id: id }) => (id && id !== name ? `${name} (${id})` : name)).join(', ');

const section = (heading: string, rows: string[]) => [
  '',
  `${heading} (${rows.length})`,
  ...rows.map((row) => `  ${row}`),
];

export function describeFindings(findings: Findings & { file: string; title: string }): string {
  const facts = {
    Summary: findings.description,
    Type: `${findings.report_type}, ${findings.event_type}`,
    Criticality: findings.criticality,
    Actors: names(findings.actors),
    Malware: names(findings.malware),
    Vulnerabilities: names(findings.vulnerabilities),
    Techniques: names(findings.techniques),
    Victims: names(findings.victims),
    Sectors: findings.sectors.join(', '),
    Regions: findings.regions.join(', '),
    Origin: findings.source_countries.join(', '),
  };
  return [
    oneLine(`${findings.file}: ${findings.title}`),
    ...Object.entries(facts).flatMap(([label, value]) => (value ? `  ${label.padEnd(17)}${oneLine(value)}` : [])),
    ...section(
      'Indicators',
      findings.iocs.map(
        ({ kind, verdict, confidence, value }) =>
          `${kind.padEnd(10)}${verdict.padEnd(11)}${String(confidence).padStart(3)}  ${value}`,
      ),
    ),
    ...section(
      'Ignored',
      findings.ignored_values.map(({ kind, value, reason }) => `${kind.padEnd(10)}${value}  (${reason})`),
    ),
    '',
  ].join('\n');
}
