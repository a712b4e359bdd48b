import { organisationOf } from '../../analysis/matching/organisations.ts';
import type { Victim } from '../../analysis/profile/types.ts';
import { groupBy, type NonEmpty, uniqueBy } from '../../platform/collections.ts';
import { SHARED, type Tables } from '../../platform/store/schema.ts';
import type { Findings, Linked, Subjects } from '../../schema/intelligence.ts';

export type Source = Tables['reports'] & { findings: Findings };

/** The most entities or victims in one list of a Threat Event. Filters and bundles go by all of them. */
const MAX_LISTED = 50;

export const victimKey = (name: string) => organisationOf(name).key;

/** Like items together, the largest group first. Of two the same size, the one that was met first leads. */
export const byAgreement = <T>(items: T[], keyOf: (item: T) => unknown = (item) => item) =>
  [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);

export const commonest = <T>(items: T[]) => byAgreement(items).map(([item]) => item);

/** Each victim once, as most reports spell it. An account's own report does not respell what a shared one names. */
export function victimsOf(reports: Source[]): Victim[] {
  const named = reports.flatMap(({ findings, owner }) =>
    uniqueBy(
      findings.victims.map((victim) => ({ ...victim, owner, key: victimKey(victim.name) })),
      ({ key }) => key,
    ),
  );
  return byAgreement(named, ({ key }) => key).map((namings) => {
    const shared = namings.filter(({ owner }) => owner === SHARED);
    const [name = namings[0].name] = commonest((shared.length > 0 ? shared : namings).map((one) => one.name));
    const [role = namings[0].role] = commonest(namings.map((one) => one.role));
    return { name, role };
  });
}

export function subjectsOf(reports: NonEmpty<Source>): Subjects {
  const entities = (field: keyof Linked) =>
    byAgreement(
      reports.flatMap(({ findings, owner }) => findings[field].map(({ id, name }) => ({ id, name, owner }))),
      ({ id }) => id,
    )
      .slice(0, MAX_LISTED)
      .map((namings) => ({
        id: namings[0].id,
        name: namings[0].name,
        from_private_source: namings.every(({ owner }) => owner !== SHARED),
      }));
  return {
    sectors: commonest(reports.flatMap(({ sectors }) => sectors)),
    regions: commonest(reports.flatMap(({ regions }) => regions)),
    source_countries: commonest(reports.flatMap(({ findings }) => findings.source_countries)),
    actors: entities('actors'),
    malware: entities('malware'),
    vulnerabilities: entities('vulnerabilities'),
    techniques: entities('techniques'),
    victims: victimsOf(reports).slice(0, MAX_LISTED),
  };
}

/** Every entity that any of the reports names, once. */
export function allLinked(reports: Source[]): Linked {
  const all = (field: keyof Linked) =>
    uniqueBy(
      reports.flatMap(({ findings }) => findings[field]),
      ({ id }) => id,
    );
  return {
    actors: all('actors'),
    malware: all('malware'),
    vulnerabilities: all('vulnerabilities'),
    techniques: all('techniques'),
  };
}
