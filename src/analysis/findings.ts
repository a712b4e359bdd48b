import type { Analysis } from './analyse.ts';
import type { EntityType } from './entities/types.ts';

/** Named as the API names the same things. */
export function findingsOf({ indicators, ignored, entities, profile }: Analysis) {
  const named = (wanted: EntityType) =>
    entities
      .filter(({ type }) => type === wanted)
      .map(({ name, externalId, mentions }) => ({ name, external_id: externalId, mentions }));
  return {
    iocs: indicators,
    ignored_values: ignored,
    actors: named('threat-actor'),
    malware: named('malware'),
    vulnerabilities: named('vulnerability'),
    techniques: named('technique'),
    victims: profile.victims,
    report_type: profile.reportType,
    event_class: profile.eventClass,
    event_type: profile.eventType,
    criticality: profile.criticality,
    sectors: profile.sectors,
    regions: profile.regions,
    source_countries: profile.sourceCountries,
    description: profile.description,
  };
}

export type Findings = ReturnType<typeof findingsOf>;
