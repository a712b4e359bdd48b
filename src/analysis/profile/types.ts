export const CRITICALITIES = ['low', 'medium', 'high', 'critical'] as const;
export type Criticality = (typeof CRITICALITIES)[number];

export const REPORT_TYPES = [
  'news',
  'vendor_report',
  'advisory',
  'leak_site_post',
  'forum_post',
  'customer_document',
] as const;
export type ReportType = (typeof REPORT_TYPES)[number];

export const EVENT_CLASSES = [
  'security-incident',
  'data-exposure',
  'vulnerability',
  'threat-development',
  'other',
] as const;
export type EventClass = (typeof EVENT_CLASSES)[number];

export const isIncidentClass = (eventClass: EventClass) =>
  eventClass === 'security-incident' || eventClass === 'data-exposure';

export const CLASS_OF_EVENT_TYPE = {
  ransomware: 'security-incident',
  'data-breach': 'security-incident',
  'supply-chain': 'security-incident',
  'denial-of-service': 'security-incident',
  'destructive-attack': 'security-incident',
  'financial-theft': 'security-incident',
  intrusion: 'security-incident',
  'exposed-data': 'data-exposure',
  'data-leak': 'data-exposure',
  'exploited-vulnerability': 'vulnerability',
  'patch-release': 'vulnerability',
  'vulnerability-disclosure': 'vulnerability',
  takedown: 'threat-development',
  espionage: 'threat-development',
  'ransomware-operation': 'threat-development',
  phishing: 'threat-development',
  malware: 'threat-development',
  campaign: 'threat-development',
  'round-up': 'other',
  policy: 'other',
  general: 'other',
} as const satisfies Record<string, EventClass>;
export type EventType = keyof typeof CLASS_OF_EVENT_TYPE;
export const EVENT_TYPES = Object.keys(CLASS_OF_EVENT_TYPE) as readonly EventType[];

/** A supplier is the breached third party through which others were hit. */
export const VICTIM_ROLES = ['victim', 'supplier'] as const;
type VictimRole = (typeof VICTIM_ROLES)[number];

export interface Victim {
  name: string;
  role: VictimRole;
  /** Its website, where the source states one. */
  domain?: string;
}

/** What the other analysers found in the same report. */
export interface Findings {
  cves: number;
  indicators: number;
  /** Actors and malware, which are never victims. */
  threatNames: string[];
}

export interface ReportProfile {
  reportType: ReportType;
  reportSubtype: string | null;
  eventClass: EventClass;
  eventType: EventType;
  criticality: Criticality;
  /** Targeted sectors, as STIX `industry-sector-ov` values. */
  sectors: string[];
  /** Targeted countries (ISO 3166-1 alpha-2) and wider areas (STIX `region-ov`). */
  regions: string[];
  /** Where the attacker is said to come from. */
  sourceCountries: string[];
  victims: Victim[];
  /** Plain text that holds no indicator values. */
  description: string;
}
