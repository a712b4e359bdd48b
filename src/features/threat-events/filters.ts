import { isCountry, readRegion } from '../../analysis/profile/regions.ts';
import { readSector } from '../../analysis/profile/sectors.ts';
import { EVENT_CLASSES, EVENT_TYPES } from '../../analysis/profile/types.ts';
import { splitWords } from '../../analysis/text/search-words.ts';
import { flag, integer, oneOf, parameter, time, type Values } from '../../platform/http/parameters.ts';
import type { View } from '../../platform/store/handles.ts';
import { given } from '../../platform/store/query.ts';
import { VERIFICATIONS } from '../../schema/vocabulary.ts';
import { type Clause, clausesOfWords, termOf } from './terms.ts';

const MAX_WORDS = 20;
const MAX_QUERY_LENGTH = 500;

function readWords(typed: string) {
  const words = typed.length > 0 && typed.length <= MAX_QUERY_LENGTH ? splitWords(typed) : null;
  return words && words.length <= MAX_WORDS ? words : null;
}

const country = (description: string) =>
  parameter(description, "a country's ISO 3166-1 alpha-2 code or English name", (typed) => {
    const code = readRegion(typed);
    return code && isCountry(code) ? code : null;
  });

export const THREAT_EVENT_FILTERS = {
  q: parameter(
    "Words that must all be found among its reports' titles, summaries, victims and entities. An alias finds its entity.",
    `1 to ${MAX_QUERY_LENGTH} characters long, with at most ${MAX_WORDS} words`,
    readWords,
  ),
  relevant: flag("Whether it touches one of the account's organizations."),
  // An account has no organizations, so no id is one of its own.
  organization: parameter<never>(
    'Only what touches this organization.',
    "the id of one of this account's organizations",
    () => null,
    { type: 'string', format: 'uuid' },
  ),
  verification: oneOf(
    VERIFICATIONS,
    'Only this state. Rejected and merged occurrences are listed only when asked for.',
  ),
  min_credibility: integer(1, 6, 'Only this credibility or better, 1 being the best.'),
  event_class: oneOf(EVENT_CLASSES, 'Only this class.'),
  event_type: oneOf(EVENT_TYPES, 'Only this type.'),
  technique: parameter(
    'Only this ATT&CK technique, or one of its sub-techniques.',
    'an ATT&CK technique id, such as T1566 or T1566.001',
    (typed) => /^T\d{4}(?:\.\d{3})?$/.exec(typed.toUpperCase())?.[0],
  ),
  target_country: country('Only this targeted country, by code or name.'),
  target_sector: parameter(
    'Only this targeted sector, by STIX value or name.',
    'a value of the STIX industry sector vocabulary or its name, such as financial-services',
    readSector,
  ),
  source_country: country('Only attackers said to come from this country, by code or name.'),
  // An unescaped plus arrives as a space, which is trimmed.
  source_count: oneOf(['1', '2', '3+'], 'Only this many distinct publishers.', (typed) =>
    (['1', '2', '3+'] as const).find((count) => count === typed || count === `${typed}+`),
  ),
  occurred_after: time('First reported at or after this time.'),
  occurred_before: time('First reported before this time.'),
  last_reported_after: time('Last reported at or after this time.'),
  last_reported_before: time('Last reported before this time.'),
};

export const UPDATED_SINCE = time(
  'Sync: what changed at or after this time, oldest change first, retractions included.',
);

export type Filters = Partial<Values<typeof THREAT_EVENT_FILTERS>> & { entityIds?: string[] };

/** The filters that search terms answer. */
export async function clausesOf(view: View, filters: Filters): Promise<Clause[]> {
  const { q, relevant, technique, target_country, target_sector, source_country, source_count, entityIds } = filters;
  const one = (field: Parameters<typeof termOf>[0], value: string | undefined) =>
    value === undefined ? undefined : [termOf(field, value)];
  return given([
    ...(q ? await clausesOfWords(view, q) : []),
    // An account has no organizations for anything to touch.
    relevant ? [] : undefined,
    entityIds?.map((id) => termOf('entity', id)),
    one('technique', technique),
    one('region', target_country),
    one('sector', target_sector),
    one('origin', source_country),
    one('publishers', source_count === '1' ? undefined : source_count?.charAt(0)),
  ]);
}
