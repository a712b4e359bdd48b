import { type NonEmpty, unique } from '../../platform/collections.ts';
import { formatTime, type Micros } from '../../platform/time.ts';
import type { Tlp } from '../tlp.ts';
import { MARKINGS } from './markings.ts';

export interface StixObject {
  type: string;
  id: string;
  object_marking_refs?: string[] | undefined;
}

/** The same `uuid` and `modified` must always come with the same content, so neither is ever the time of export. */
export interface Version {
  uuid: string;
  created: Micros;
  modified: Micros;
  tlp: Tlp;
}

interface ExternalReference {
  source_name: string;
  url?: string;
  external_id?: string;
}

function stixObject(type: string, { uuid, created, modified, tlp }: Version, properties: object): StixObject {
  return {
    type,
    spec_version: '2.1',
    id: `${type}--${uuid}`,
    created: formatTime(created),
    modified: formatTime(modified),
    ...properties,
    object_marking_refs: MARKINGS[tlp].map(({ id }) => id),
  } as StixObject;
}

/** STIX forbids an empty list. */
const listed = <T>(items: T[]) => (items.length > 0 ? items : undefined);

export interface IndicatorFacts {
  /** An object path such as `domain-name:value`. */
  path: string;
  value: string;
  type: 'malicious-activity' | 'anomalous-activity' | 'benign' | 'unknown';
  confidence: number | null;
  validFrom: Micros;
  validUntil: Micros | null;
  revoked: boolean;
}

export const indicator = (version: Version, facts: IndicatorFacts) =>
  stixObject('indicator', version, {
    name: facts.value,
    indicator_types: [facts.type],
    pattern: `[${facts.path} = '${facts.value.replace(/['\\]/g, '\\$&')}']`,
    pattern_type: 'stix',
    valid_from: formatTime(facts.validFrom),
    valid_until: facts.validUntil === null ? undefined : formatTime(facts.validUntil),
    confidence: facts.confidence ?? undefined,
    revoked: facts.revoked || undefined,
  });

export const organization = (version: Version, name: string) =>
  stixObject('identity', version, { name, identity_class: 'organization' });

export const sector = (version: Version, name: string, value: string) =>
  stixObject('identity', version, { name, identity_class: 'class', sectors: [value] });

export interface Named {
  name: string;
  description: string;
  aliases: string[];
  references: ExternalReference[];
}

const describe = ({ name, description, aliases, references }: Named) => ({
  name,
  description: description || undefined,
  aliases: listed(aliases),
  external_references: listed(references),
});

export const intrusionSet = (version: Version, named: Named) => stixObject('intrusion-set', version, describe(named));

export const malware = (version: Version, named: Named, types: string[]) =>
  stixObject('malware', version, { ...describe(named), is_family: true, malware_types: listed(types) });

/** STIX gives a vulnerability no aliases. */
export const vulnerability = (version: Version, named: Named) =>
  stixObject('vulnerability', version, describe({ ...named, aliases: [] }));

export const attackPattern = (version: Version, named: Named, tactics: string[]) =>
  stixObject('attack-pattern', version, {
    ...describe(named),
    kill_chain_phases: listed(tactics.map((phase_name) => ({ kill_chain_name: 'mitre-attack', phase_name }))),
  });

export const relationship = (version: Version, source: StixObject, type: string, target: StixObject) =>
  stixObject('relationship', version, { relationship_type: type, source_ref: source.id, target_ref: target.id });

// There is no `location` or `grouping` here, since OASIS's bundle schema refuses a bundle that holds either.

export interface ReportFacts {
  name: string;
  description: string;
  published: Micros;
  objectRefs: NonEmpty<string>;
  author?: StixObject;
  confidence?: number | undefined;
  labels: string[];
  references: ExternalReference[];
}

export const report = (version: Version, facts: ReportFacts) =>
  stixObject('report', version, {
    created_by_ref: facts.author?.id,
    name: facts.name,
    description: facts.description || undefined,
    report_types: ['threat-report'],
    published: formatTime(facts.published),
    confidence: facts.confidence,
    labels: listed(facts.labels),
    external_references: listed(facts.references),
    object_refs: unique(facts.objectRefs),
  });
