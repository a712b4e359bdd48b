import { unique } from '../../platform/collections.ts';

const TICKET = '(?:INC|SIR|IR|CASE|TICKET|TKT|SOC)[-#]?';
const CALLED = String.raw`(?:[Ii]ncident|[Tt]icket|[Cc]ase) (?:(?:number|no\.|ID):? #?|#|(?=[A-Z]{2,8}-?\d|\d{5}|(?!19|20)\d{4}))(?!CVE)(?:[A-Z]{2,8}-?)?`;
const INCIDENT_NUMBER = new RegExp(String.raw`\b(?:${TICKET}|${CALLED})(\d{2,12}(?:-\d{1,8}){0,3})\b(?![.,]\d)`, 'g');
const MAX_NUMBERS = 4;

/** The digits alone, since "INC-1042" is later "ticket #1042". */
export const incidentNumbersIn = (text: string) =>
  unique(Array.from(text.matchAll(INCIDENT_NUMBER), ([, digits = '']) => digits)).slice(0, MAX_NUMBERS);
