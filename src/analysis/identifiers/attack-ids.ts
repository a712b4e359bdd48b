import catalogue from './techniques.json' with { type: 'json' };

export interface Technique {
  id: string;
  name: string;
}

interface CatalogueEntry {
  name: string;
  tactics: string[];
  /** Sub-technique names by their three-digit number. They share the parent's tactics. */
  subs?: Record<string, string>;
}

const TECHNIQUES: Record<string, CatalogueEntry> = catalogue;

// T1xxx is Enterprise and Mobile, T08xx is ICS. A letter, digit or further number on either side makes it a part number.
const TECHNIQUE_ID = /(?<![A-Za-z\d])(T(?:1[0-7]|08)\d\d)(?:[./](0\d\d))?(?![A-Za-z\d]|\.\d)/g;
const PART_PREFIX =
  /(?:\b(?:model|part|serial|sku|p\/n|ticket|flight|form)(?: no\.?| number)?[ :#]{0,3}|\b[A-Z\d]{1,8}-)$/i;
const PART_SUFFIX = /^-(?:\d|[A-Z]{1,4}\d*\b)/;
const RANGE_START = /T\d{4}(?:\.\d{3})?-$/;
const ATTACK_CONTEXT = /att&(?:amp;)?ck|mitre|technique|\bttps?\b/i;
const NEIGHBOURHOOD = 20;

/** The ATT&CK technique ids written out in a text or its links, in order of first appearance. */
export function findTechniqueIds(text: string): Technique[] {
  const ids = new Set<string>();
  let discussesAttack: boolean | undefined;
  for (const match of text.matchAll(TECHNIQUE_ID)) {
    const [, parent = '', sub] = match;
    const id = sub ? `${parent}.${sub}` : parent;
    if (ids.has(id) || isPartNumber(text, match)) continue;
    // A bare unknown number is as likely a graphics card as a technique, unless the text is about ATT&CK.
    if (!sub && !TECHNIQUES[parent] && ids.size === 0) {
      discussesAttack ??= ATTACK_CONTEXT.test(text);
      if (!discussesAttack) continue;
    }
    ids.add(id);
  }
  return Array.from(ids, (id) => ({ id, name: techniqueName(id) }));
}

/** An id that the catalogue lacks takes its parent's name, or else stands for itself. */
export function techniqueName(id: string): string {
  const [parent = '', sub = ''] = id.split('.');
  const entry = TECHNIQUES[parent];
  return entry?.subs?.[sub] ?? entry?.name ?? id;
}

/** The ATT&CK short names of a technique's tactics, such as `initial-access`. */
export function techniqueTactics(id: string): string[] {
  return TECHNIQUES[id.split('.')[0] ?? '']?.tactics ?? [];
}

function isPartNumber(text: string, match: RegExpExecArray): boolean {
  const end = match.index + match[0].length;
  const before = text.slice(Math.max(0, match.index - NEIGHBOURHOOD), match.index);
  const after = text.slice(end, end + NEIGHBOURHOOD);
  if (RANGE_START.test(before) || /^-T\d{4}/.test(after)) return false;
  return PART_PREFIX.test(before) || PART_SUFFIX.test(after);
}

export const knownTechniques = (): Technique[] =>
  Object.entries(TECHNIQUES)
    .flatMap(([id, { subs = {} }]) => [id, ...Object.keys(subs).map((sub) => `${id}.${sub}`)])
    .map((id) => ({ id, name: techniqueName(id) }));
