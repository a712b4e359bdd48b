export type EntityType = 'threat-actor' | 'malware' | 'vulnerability' | 'technique';

/** An entity that the submitter says the report is about. */
export interface Hint {
  type: EntityType;
  name: string;
}

export interface FoundEntity {
  type: EntityType;
  name: string;
  /** A CVE or ATT&CK id. */
  externalId: string | null;
  /** Its spellings in the report. */
  mentions: string[];
}
