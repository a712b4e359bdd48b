import type { EntityType } from '../../formats/catalogues/types.ts';

export type { EntityType };

/** An entity that the submitter says the report is about. */
export interface Hint {
  type: EntityType;
  name: string;
  /** Set when the submitter named a library entry by its id. */
  id?: string;
}

/** A library entry that can be found by name: an actor, malware or a tool, or a flaw with a nickname. */
export interface KnownThreat {
  id: string;
  type: Exclude<EntityType, 'technique'>;
  /** For a vulnerability, the CVE id. */
  name: string;
  aliases: string[];
  /** The catalogues that give each alias, in the same order. Without it, all of `catalogues` are taken to. */
  aliasSources?: string[][];
  /** As in the library's `malware_types`; `tool` marks software that also has honest uses. */
  malwareTypes: string[];
  /** The catalogues that list it, such as `starter`, `mitre-attack` and `misp-galaxy/malpedia`. */
  catalogues: string[];
}

export interface FoundEntity {
  type: EntityType;
  name: string;
  /** The library entry, where analysis knows it. Without one, the entity is looked up or entered by its name. */
  id?: string;
  /** A CVE or ATT&CK id. */
  externalId: string | null;
  /** Its spellings in the report. */
  mentions: string[];
}

/** A coined name that the text does not explain. It counts only if an earlier report has entered it in the library. */
interface PossibleName {
  name: string;
  mentions: string[];
}

export interface FoundEntities {
  entities: FoundEntity[];
  possibleNames: PossibleName[];
}
