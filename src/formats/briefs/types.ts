import type { Micros } from '../../platform/time.ts';
import type { Tlp } from '../tlp.ts';

export const CHAPTERS = [
  'key_judgements',
  'relevance',
  'occurrences',
  'actors',
  'techniques',
  'vulnerabilities',
  'actions',
  'indicators',
] as const;
export type Chapter = (typeof CHAPTERS)[number];

type Level = 'low' | 'medium' | 'high' | 'critical';

/** The occurrences that support something, by their numbers. */
type Cites = { occurrences: number[] };

export interface Statement extends Cites {
  text: string;
}

export interface CitedSource {
  /** Counted through the whole brief, from 1. */
  number: number;
  title: string;
  publisher: string;
  url: string | null;
  published_at: Micros;
  /** Such as "B, Usually reliable". */
  reliability: string;
  stance: string;
}

export interface BriefOccurrence {
  /** Its place in the brief, from 1. The gravest come first. */
  number: number;
  title: string;
  summary: string;
  /** In words, such as "Data breach". */
  kind: string;
  criticality: Level;
  /** Such as "2, Probably True". */
  credibility: string;
  verification: string;
  tlp: Tlp;
  touches: boolean;
  first_reported_at: Micros;
  last_reported_at: Micros;
  victims: string[];
  sources: CitedSource[];
}

export interface BriefThreat extends Cites {
  name: string;
  aliases: string[];
  description: string;
}

export interface BriefTechnique extends Cites {
  id: string;
  name: string;
  /** ATT&CK short names, such as `initial-access`. */
  tactics: string[];
}

export interface BriefFlaw extends Cites {
  name: string;
  description: string;
  products: string[];
  known_exploited: boolean;
  cvss: number | null;
  epss: number | null;
}

interface BriefIndicator extends Cites {
  kind: string;
  /** Refanged. Prose defangs it. */
  value: string;
  verdict: string;
  confidence: number | null;
  valid_until: Micros | null;
}

/** What a package says to one reader. All of its text is plain, and may be hostile. */
export interface Brief {
  title: string;
  tlp: Tlp;
  organization: string | null;
  requirement: string | null;
  created_at: Micros;
  period: { from: Micros; to: Micros } | null;
  /** Those to print, in this order. */
  chapters: Chapter[];
  /** What was left out for a limit, in sentences. */
  omissions: string[];
  judgements: Statement[];
  relevance: (Statement & { level: Level })[];
  occurrences: BriefOccurrence[];
  actors: BriefThreat[];
  malware: BriefThreat[];
  techniques: BriefTechnique[];
  /** The exploited first. */
  vulnerabilities: BriefFlaw[];
  actions: Statement[];
  indicator_count: number;
  /** Null for a reader who may not see their values. */
  indicators: BriefIndicator[] | null;
}
