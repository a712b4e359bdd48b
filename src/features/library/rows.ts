import Type, { type Static } from 'typebox';
import { groupBy } from '../../platform/collections.ts';
import { Id, Nullable, OneOf, Time } from '../../platform/http/shapes.ts';
import type { View } from '../../platform/store/handles.ts';
import type { RowOf } from '../../platform/store/listing.ts';
import { formatTimeOrNull } from '../../platform/time.ts';
import { type entriesByName, linkedFrom } from './queries.ts';
import type { relatedEntries } from './related.ts';
import { References } from './shapes.ts';

const Strings = (description?: string) => Type.Array(Type.String(), { description });

const COMMON = {
  id: Id(),
  name: Type.String(),
  aliases: Strings(),
  alias_sources: Type.Array(Type.Object({ name: Type.String(), sources: Strings() }), {
    description: 'The catalogues that give each alias.',
  }),
  description: Type.String({ description: 'Plain text.' }),
  external_ids: Type.Array(Type.Object({ source: Type.String(), id: Type.String() })),
  catalogues: Strings('The catalogues that list it.'),
  provisional: Type.Boolean({ description: 'No catalogue lists it; it is known only from reports.' }),
  tracked: Type.Boolean(),
  threat_event_count: Type.Integer(),
  last_reported_at: Nullable(Time()),
};

const OWN_FIELDS = {
  'threat-actor': { origin_country: Nullable(Type.String({ description: 'ISO 3166-1 alpha-2.' })) },
  malware: { malware_types: Strings('From STIX `malware-type-ov`; `tool` marks software that also has honest uses.') },
  vulnerability: {
    cvss: Nullable(Type.Number()),
    epss: Nullable(Type.Number({ description: 'The chance of exploitation within 30 days, from 0 to 1.' })),
    known_exploited: Type.Boolean(),
    known_ransomware_use: Type.Boolean(),
    affected_products: Type.Array(Type.Object({ vendor: Type.String(), product: Type.String() })),
  },
  cluster: { threat_actors: References({}), malware: References({}), vulnerabilities: References({}) },
};

export type ListedType = keyof typeof OWN_FIELDS;

/** Each type's answer is this schema's selection from what `presentEntries` gives. */
export const EntryRow = (type: ListedType) => Type.Object({ ...COMMON, ...(OWN_FIELDS[type] as object) });

export function ChangedRow(type: ListedType) {
  const { id, name, tracked, ...rest } = EntryRow(type).properties;
  return Type.Object(
    { id, name, tracked, ...Type.Partial(Type.Object(rest)).properties },
    { description: 'A key without `threats.read` gets only `id`, `name` and `tracked`.' },
  );
}

export async function presentEntries(view: View, entries: RowOf<typeof entriesByName>[]) {
  const ids = entries.filter(({ type }) => type === 'cluster').map(({ id }) => id);
  const members = groupBy(
    ids.length > 0 ? await view.all(linkedFrom, { ids }) : [],
    ({ from_id, type }) => `${from_id} ${type}`,
  );
  return entries.map(({ id, facts, ...entry }) => ({
    id,
    name: entry.name,
    aliases: entry.aliases.map(({ name }) => name),
    alias_sources: entry.aliases,
    description: entry.description,
    external_ids: entry.external_ids,
    catalogues: entry.catalogues,
    provisional: entry.provisional,
    tracked: entry.tracked_id !== null,
    threat_event_count: entry.threat_event_count ?? 0,
    last_reported_at: formatTimeOrNull(entry.last_reported_at),
    origin_country: facts.origin_country ?? null,
    malware_types: facts.malware_types ?? [],
    cvss: facts.cvss ?? null,
    epss: entry.epss === null ? null : entry.epss / 1e6,
    known_exploited: facts.known_exploited ?? false,
    known_ransomware_use: facts.known_ransomware_use ?? false,
    affected_products: facts.products ?? [],
    threat_actors: members.get(`${id} threat-actor`) ?? [],
    malware: members.get(`${id} malware`) ?? [],
    vulnerabilities: members.get(`${id} vulnerability`) ?? [],
  }));
}

const Relationships = Type.Array(OneOf(['uses', 'used-by', 'reported-with']), {
  description: 'The first two come from the catalogues; the last from occurrences that name both.',
});

export const RELATED_TYPES = ['threat-actor', 'malware', 'vulnerability'] as const;

export const RelatedRow = Type.Object({
  id: Id(),
  type: OneOf<string>(RELATED_TYPES),
  name: Type.String(),
  relationships: Relationships,
});

export const TechniqueRow = Type.Object({
  id: Type.String({ description: 'An ATT&CK id.' }),
  name: Type.String(),
  tactics: Strings(),
  relationships: Relationships,
});

export function presentRelated(
  row: RowOf<typeof relatedEntries>,
): Static<typeof RelatedRow> & Static<typeof TechniqueRow> {
  return {
    id: row.type === 'technique' ? (row.external_id ?? row.id) : row.id,
    type: row.type,
    name: row.name,
    tactics: row.facts.tactics ?? [],
    relationships: [
      ...(row.is_used ? ['uses' as const] : []),
      ...(row.is_user ? ['used-by' as const] : []),
      ...(row.is_beside ? ['reported-with' as const] : []),
    ],
  };
}
