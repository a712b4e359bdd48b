import { unique } from '../../platform/collections.ts';
import type { Linked, ThreatEvent } from '../../schema/intelligence.ts';
import { termsOfTouches } from '../relevance/terms.ts';
import type { Source } from './subjects.ts';

type Field = 'entity' | 'technique' | 'region' | 'sector' | 'origin' | 'publishers';

export const termOf = (field: Field, value: string | number) => `${field}:${value}`;

export function termsOfReports(reports: Source[], { actors, malware, vulnerabilities, techniques }: Linked): string[] {
  const entities = [...actors, ...malware, ...vulnerabilities];
  return unique([
    ...entities.map(({ id }) => termOf('entity', id)),
    ...techniques.flatMap(({ id }) => [id, id.replace(/\..*/, '')]).map((id) => termOf('technique', id)),
    ...reports.flatMap(({ regions, sectors, findings }) => [
      ...regions.map((code) => termOf('region', code)),
      ...sectors.map((sector) => termOf('sector', sector)),
      ...findings.source_countries.map((code) => termOf('origin', code)),
    ]),
  ]);
}

/** An account's view has all the terms of the shared row, which is what lets an overlay hold just the difference. */
export const termsOf = ({ source_count, touches }: ThreatEvent, ofReports: string[]) => [
  ...ofReports,
  ...[2, 3].filter((least) => source_count >= least).map((least) => termOf('publishers', least)),
  ...termsOfTouches(touches),
];
