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

export interface ExternalReference {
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

export const intrusionSet = (version: Version, name: string) => stixObject('intrusion-set', version, { name });

export const malware = (version: Version, name: string) => stixObject('malware', version, { name, is_family: true });

export const vulnerability = (version: Version, name: string, cve: string | null) =>
  stixObject('vulnerability', version, {
    name,
    external_references: cve ? [{ source_name: 'cve', external_id: cve }] : undefined,
  });

export const attackPattern = (version: Version, name: string, technique: string) =>
  stixObject('attack-pattern', version, {
    name,
    external_references: [
      {
        source_name: 'mitre-attack',
        external_id: technique,
        url: `https://attack.mitre.org/techniques/${technique.replace('.', '/')}`,
      },
    ],
  });

export interface ReportFacts {
  name: string;
  description: string;
  published: Micros;
  objectRefs: NonEmpty<string>;
  author?: StixObject;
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
    labels: listed(facts.labels),
    external_references: listed(facts.references),
    object_refs: unique(facts.objectRefs),
  });
