export type EntityType = 'threat-actor' | 'malware' | 'vulnerability' | 'technique';

export interface ExternalId {
  /** `mitre-attack`, `cve`, or the catalogue that gave the id. */
  source: string;
  id: string;
}

export interface Product {
  vendor: string;
  product: string;
}

/** What is known of an entity beside its names. Each fact belongs to one type of entity. */
export interface Facts {
  /** ISO 3166-1 alpha-2. */
  origin_country?: string;
  /** From STIX `malware-type-ov`, and `tool` for software that also has honest uses. */
  malware_types?: string[];
  cvss?: number;
  known_exploited?: boolean;
  known_ransomware_use?: boolean;
  products?: Product[];
  /** ATT&CK short names, such as `initial-access`. */
  tactics?: string[];
}

/** What one catalogue says of one entity. */
export interface CatalogueRecord {
  /** `starter`, `mitre-attack`, `misp-galaxy/CLUSTER`, `cisa-kev`, `cve` or `nvd`. */
  catalogue: string;
  /** The same in every release of the catalogue. For a vulnerability it is the CVE id, for a technique the ATT&CK id. */
  id: string;
  type: EntityType;
  /** For a vulnerability, the CVE id. */
  name: string;
  aliases: string[];
  /** Plain text, or empty. */
  description: string;
  externalIds: ExternalId[];
  facts: Facts;
  /** The ATT&CK ids of the software and techniques that it is known to use. */
  uses: string[];
  /** Revoked, deprecated or rejected. It adds no entry, and takes back what the record said before. */
  withdrawn?: true;
}

export interface CatalogueWarningList {
  /** The name of its folder in MISP's repository, such as `tranco10k`. */
  name: string;
  type: string;
  entries: string[];
}

/** A part of a catalogue. A reader may give one file in many parts. */
export type CataloguePart =
  { records: CatalogueRecord[] } | { epss: [cve: string, score: number][] } | { warningList: CatalogueWarningList };
