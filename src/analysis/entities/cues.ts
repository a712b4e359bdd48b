import { indexPhrases, type PhraseIndex, phraseAt } from '../text/phrases.ts';
import { isCapitalised, type Token } from '../text/tokens.ts';
import data from './data/cues.json' with { type: 'json' };
import type { Passage } from './passages.ts';
import type { KnownThreat } from './types.ts';
import { wordSet } from './words.ts';

export type Role = KnownThreat['type'];

/** What the words beside a name say it is. */
export interface Cue {
  role: Role;
  /**
   * `loose` can only confirm a known name. `fair` introduces a coined name if it recurs, `firm` at once, and `naming`
   * introduces even an ordinary word.
   */
  strength: 'loose' | 'fair' | 'firm' | 'naming';
  /** "The X ransomware gang" names both the gang and its ransomware. */
  ownsMalware?: boolean;
  /** "Stealers such as" speaks for every name of the list that follows. */
  opensList?: boolean;
  /** "X claims attack" makes a gang of a known ransomware's name. Of any other name it may be the victim speaking. */
  isClaim?: boolean;
}

type RoleWord = { role: Role | 'other'; strength: Cue['strength'] };

/** Indexes phrases that are listed by role, then by strength. */
const indexByRole = <T extends RoleWord>(roles: Record<string, Record<string, string[]>>) =>
  indexPhrases(
    Object.entries(roles).flatMap(([role, lists]) =>
      Object.entries(lists).map(([strength, phrases]) => [{ role, strength } as T, phrases] as const),
    ),
  );

const ROLE_WORDS = indexByRole<RoleWord>(data.roles);
const LEAD_INS = indexByRole<Cue>(data.leadIns);
const NAMING = indexPhrases([[true, data.naming]]);
const ALIAS = indexPhrases([[true, data.alias]]);
const MALWARE_TYPES = new Map(Object.entries(data.malwareTypes));
const MODIFIERS = wordSet(data.modifiers);
const INCIDENTS = wordSet(data.incidents);
const CLAIMS = wordSet(data.claims);
const NAMING_VERBS = wordSet(data.namingVerbs);
const QUOTES = wordSet(`" ' “ ” ‘ ’ \``);
const LIST_JOINS = wordSet(', and or / &');
const SENTENCE_ENDS = wordSet('. ! ? : | # - + • – —');
const EXAMPLES = wordSet('including like as such include includes');
const PREPOSITIONS = wordSet('of for in to with at by on per from');
const LEGAL_FORMS = wordSet('ltd llc llp plc gmbh corp corporation holdings');
const LEAK_SITE = /^[^\n;]* its (\w+ ){0,3}leak site/;
const COPULAS = wordSet(', is :');
const JUDGES = /^(?:assess|describ|identif|classif|characteri[sz]|regard|track)/;
const CLAIM_REACH = 200;
const VERSION = /^v?\d{1,2}(\.\d+)*$/;
const LONGEST_PHRASE = 4;
const NAMING_REACH = 16;

const keyAt = (tokens: readonly Token[], at: number) => (at < 0 ? '' : (tokens[at]?.key ?? ''));

/** The longest listed phrase that ends just before a token. */
function phraseBefore<T>(index: PhraseIndex<T>, tokens: readonly Token[], to: number) {
  for (let from = Math.max(0, to - LONGEST_PHRASE); from < to; from += 1) {
    const match = phraseAt(index, tokens, from);
    if (match?.to === to) return match;
  }
  return null;
}

function skipQuotesBack(tokens: readonly Token[], from: number): number {
  let at = from;
  while (at > from - 3 && QUOTES.has(keyAt(tokens, at - 1))) at -= 1;
  return at;
}

export function isTypeWord(tokens: readonly Token[], at: number): boolean {
  const role = phraseAt(ROLE_WORDS, tokens, at)?.values[0]?.role;
  return role !== undefined && role !== 'other';
}

export const opensSentence = (tokens: readonly Token[], at: number) =>
  at === 0 || SENTENCE_ENDS.has(keyAt(tokens, at - 1));

export const isQuoted = (tokens: readonly Token[], from: number) => QUOTES.has(keyAt(tokens, from - 1));

/**
 * "X ransomware", "X 3.0 banking trojan", "X, a new backdoor", "X is one of the oldest gangs", "we assess X as an APT group",
 * "X listed Acme on its leak site".
 */
export function cueAfter({ tokens, text }: Passage, from: number, to: number): Cue | null {
  let at = to;
  while (at < to + 3 && (QUOTES.has(keyAt(tokens, at)) || VERSION.test(keyAt(tokens, at)))) at += 1;
  if (CLAIMS.has(keyAt(tokens, at))) {
    const rest = text.slice(tokens[at]?.end, (tokens[at]?.end ?? 0) + CLAIM_REACH);
    if (LEAK_SITE.test(rest)) return { role: 'threat-actor', strength: 'naming' };
    return /^ (responsibility|(\w+ ){0,2}(attack|breach|hack))/i.test(rest)
      ? { role: 'threat-actor', strength: 'loose', isClaim: true }
      : null;
  }
  // "According to Acme, a ransomware gang did it" defines nothing.
  if (keyAt(tokens, at) === ',' && isInOpeningPhrase(tokens, from)) return null;
  if (COPULAS.has(keyAt(tokens, at)) || (keyAt(tokens, at) === 'as' && JUDGES.test(keyAt(tokens, from - 1)))) {
    if (/^an?$/.test(keyAt(tokens, at + 1))) return definition(tokens, at + 2);
    if (keyAt(tokens, at + 1) === 'one' && keyAt(tokens, at + 2) === 'of') return definition(tokens, at + 4);
  }
  if (keyAt(tokens, at) === ':' && tokens[at + 1]?.text === 'malware') return definition(tokens, at + 1);
  while (at < to + 4 && MODIFIERS.has(keyAt(tokens, at)) && !isTypeWord(tokens, at)) at += 1;
  const match = phraseAt(ROLE_WORDS, tokens, at);
  const word = match?.values[0];
  if (!match || !word || word.role === 'other') return null;
  // In "the Acme ransomware attack" the name is as often the victim's, and capitals throughout mark a rule or a banner.
  // "Acme Group" is a company.
  const isDoubtful = INCIDENTS.has(keyAt(tokens, match.to)) || /^(?:[A-Z]{5,}|Group)$/.test(tokens[at]?.text ?? '');
  const ownsMalware = word.role === 'threat-actor' && keyAt(tokens, at) === 'ransomware';
  return { role: word.role, strength: isDoubtful ? 'loose' : word.strength, ownsMalware };
}

const isInOpeningPhrase = (tokens: readonly Token[], from: number) =>
  PREPOSITIONS.has(keyAt(tokens, from - 1)) && [1, 2].some((back) => opensSentence(tokens, from - back));

function definition(tokens: readonly Token[], from: number): Cue | null {
  for (let at = from; at < from + 6 && tokens[at]?.isWord; at += 1) {
    if (PREPOSITIONS.has(keyAt(tokens, at)) || /^(that|which|and)$/.test(keyAt(tokens, at))) return null;
    const match = phraseAt(ROLE_WORDS, tokens, at);
    const word = match?.values[0];
    if (match && word?.strength === 'firm' && word.role !== 'other' && !INCIDENTS.has(keyAt(tokens, match.to))) {
      return { role: word.role, strength: 'firm' };
    }
  }
  return null;
}

/** "the backdoor X", "stealers such as X", "a group tracked as X", "attributed to X". */
export function cueBefore({ tokens, isHeadline }: Passage, from: number): Cue | null {
  const to = skipQuotesBack(tokens, from);
  const naming = phraseBefore(NAMING, tokens, to);
  if (naming) {
    const cue = namedThing(tokens, naming.from);
    const noun = keyAt(tokens, to - 1);
    // Only people have handles, whatever was spoken of before.
    if (cue?.role === 'malware' && /^(?:handle|pseudonym)/.test(noun)) return null;
    return cue && { ...cue, opensList: /(?:es|[rm]s)$/.test(noun) };
  }
  const object = namedObject(tokens, to);
  if (object) return object === 'other' ? null : { role: object, strength: 'naming' };
  const [leadIn] = phraseBefore(LEAD_INS, tokens, to)?.values ?? [];
  if (leadIn) return leadIn;
  let at = to;
  while (at > to - 2 && EXAMPLES.has(keyAt(tokens, at - 1))) at -= 1;
  if (at < to && keyAt(tokens, at - 1) === ',') at -= 1;
  const match = phraseBefore(ROLE_WORDS, tokens, at);
  const word = match?.values[0];
  const last = tokens[at - 1];
  if (!word || !last || word.role === 'other') return null;
  // In "hackers backdoor Acme" it is a verb.
  if (/^(hackers|attackers|actors|to)$/.test(keyAt(tokens, at - 2))) return null;
  const isTitled = isHeadline || isCapitalised(last);
  if (word.strength !== 'firm' && (isTitled || at === to) && !/^(group|actor|tool)$/.test(last.key)) return null;
  return { role: word.role, strength: isTitled ? 'loose' : word.strength, opensList: at < to };
}

/** What "we call this new backdoor X" or "they dubbed the method X" gives a name to. */
function namedObject(tokens: readonly Token[], to: number): RoleWord['role'] | undefined {
  for (let at = to - 3; at >= Math.max(0, to - 5); at -= 1) {
    if (NAMING_VERBS.has(keyAt(tokens, at)) && /^(?:this|the)$/.test(keyAt(tokens, at + 1))) {
      return phraseBefore(ROLE_WORDS, tokens, to)?.values[0]?.role;
    }
  }
  return undefined;
}

/** The text gives the name to something that is no threat, such as a method or a campaign. */
export const namesOtherThing = (tokens: readonly Token[], from: number) =>
  namedObject(tokens, skipQuotesBack(tokens, from)) === 'other';

/** The nearest noun before "dubbed" says what was named. A file or a campaign is no threat. */
function namedThing(tokens: readonly Token[], verb: number): Cue | null {
  // Anything can be "named" or "called", so there the noun must be next to the verb.
  const isEveryday = /^(named|called)$/.test(keyAt(tokens, verb)) && !/^(we|have|has|,)$/.test(keyAt(tokens, verb - 1));
  for (let to = verb; to > Math.max(0, verb - (isEveryday ? 2 : NAMING_REACH)) && !opensSentence(tokens, to); to -= 1) {
    const word = phraseBefore(ROLE_WORDS, tokens, to)?.values[0];
    if (!word) continue;
    if (word.role === 'other') return null;
    const isSure = word.strength === 'firm' || !isEveryday;
    return { role: word.role, strength: isSure ? 'naming' : 'firm' };
  }
  return null;
}

/** A company by its legal form, or what a gang listed, is no threat even if one has the same name. */
export function isVictim({ tokens, text }: Passage, from: number, to: number): boolean {
  if (LEGAL_FORMS.has(keyAt(tokens, keyAt(tokens, to) === ',' ? to + 1 : to))) return true;
  const verb = keyAt(tokens, from - 1) === 'the' ? from - 2 : from - 1;
  const start = tokens[from]?.start ?? 0;
  return keyAt(tokens, verb) === 'listed' && LEAK_SITE.test(text.slice(start, start + CLAIM_REACH));
}

/** "X actors" and "X threat actors" are the people behind X. */
export const namesCrew = (tokens: readonly Token[], to: number) =>
  keyAt(tokens, /^(?:threat|ransomware)$/.test(keyAt(tokens, to)) ? to + 1 : to) === 'actors';

/** The kinds of malware that the words next to a name speak of. */
export function malwareTypesBeside(tokens: readonly Token[], from: number, to: number): string[] {
  return [from - 1, to, to + 1].flatMap((at) => MALWARE_TYPES.get(keyAt(tokens, at)) ?? []);
}

/** How the tokens between two names tie them: as two names of one thing, or as items of a list. */
export function tieBetween(
  tokens: readonly Token[],
  from: number,
  to: number,
): 'alias' | 'comma' | 'conjunction' | null {
  if (to - from > 10 || to === from) return null;
  const end = skipQuotesBack(tokens, to);
  const alias = phraseBefore(ALIAS, tokens, end);
  const between = tokens.slice(from, alias?.from ?? end).filter(({ key }) => !QUOTES.has(key));
  if (alias) {
    const isAside = ({ isWord, key }: Token, at: number) =>
      !isWord || MODIFIERS.has(key) || /^(which|is)$/.test(key) || isTypeWord(between, at);
    return between.every(isAside) ? 'alias' : null;
  }
  const joins = between.slice(isTypeWord(between, 0) ? 1 : 0, between.at(-1)?.key === 'the' ? -1 : undefined);
  if (joins.length === 0 || !joins.every(({ key }) => LIST_JOINS.has(key))) return null;
  return joins.some(({ key }) => key === 'and' || key === 'or') ? 'conjunction' : 'comma';
}
