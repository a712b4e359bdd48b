import type { CatalogueRecord, EntityType, ExternalId, Facts } from '../formats/catalogues/types.ts';
import type { Micros } from '../platform/time.ts';

/** A cluster is an account's own named group of other entries. */
export type EntryType = EntityType | 'cluster';

interface Alias {
  name: string;
  /** The catalogues that give this name. */
  sources: string[];
}

/** A library entry: what its catalogues say together, or a name that only reports have given so far. */
export interface Entity {
  id: string;
  type: EntryType;
  name: string;
  /** A CVE id, or a technique's ATT&CK id. */
  external_id: string | null;
  /** From its first name. Lists are sorted by this, so it never changes. */
  sort_key: string;
  /** No catalogue lists it. */
  provisional: boolean;
  /** Set once a provisional name has turned out to be an alias of this other entry. */
  folded_into: string | null;
  catalogues: string[];
  aliases: Alias[];
  description: string;
  external_ids: ExternalId[];
  facts: Facts;
  created_at: Micros;
  updated_at: Micros;
}

export interface EntityName {
  type: EntryType;
  name_key: string;
  entity_id: string;
  /** In lower case. */
  name: string;
  is_primary: boolean;
}

/** `from_id` uses `to_id`, or is a cluster that holds it. */
export interface EntityLink {
  from_id: string;
  to_id: string;
}

export interface LibraryRecord {
  catalogue: string;
  record_id: string;
  /** Decided once, so that a later import changes no id. */
  entity_id: string;
  record: CatalogueRecord;
}

export interface EpssScore {
  cve: string;
  /** In millionths. */
  score: number;
}

export interface StoredWarningList {
  name: string;
  type: string;
  /** One to a line, which passes to a thread far more cheaply than a list does. */
  entries: string;
}

/** Small facts about the installation, such as which library analysis should hold. */
export interface Mark {
  name: string;
  value: string;
}
