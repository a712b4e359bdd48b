import { isCapitalised, type Token } from '../text/tokens.ts';
import {
  type Cue,
  cueAfter,
  cueBefore,
  isQuoted,
  isTypeWord,
  isVictim,
  malwareTypesBeside,
  namesCrew,
  namesOtherThing,
  opensSentence,
  type Role,
  tieBetween,
} from './cues.ts';
import { type Bearer, isRansomware, type NameIndex } from './dictionary.ts';
import { endsAsMalware, introduces, isNameEnding, isTelling } from './introductions.ts';
import type { Passage } from './passages.ts';
import { isNumbered, type Span, spanAt } from './spans.ts';
import { isPlace, isStylised, kindOfToken, kindOfWord, type NameKind } from './words.ts';

/** All that a text shows of one name. */
export interface Sighting {
  key: string;
  name: string;
  bearers: readonly Bearer[];
  /** What it would be if it were no threat. */
  kind: NameKind;
  spellings: Set<string>;
  count: number;
  /** Mentions with a capital letter. */
  capitalised: number;
  /** Mentions whose capital is not owed to a headline, the start of a sentence or a longer name. */
  proper: number;
  /** Mentions with a cue, by the role that it gives. */
  votes: Record<Role, number>;
  /** Mentions as "X actors". */
  asCrew: number;
  /** The role for which the text gives enough reason even if the library lacks the name. */
  introducedAs: Role | undefined;
  isProgram: boolean;
  isVictim: boolean;
  /** The text gives the name to a method, a campaign or the like. */
  isOtherThing: boolean;
  isQuoted: boolean;
  /** What the type words beside it say, kept only for a name that several entries share. */
  malwareTypes: Set<string> | undefined;
  /** Some mention stands near words about attackers. */
  amidAttackers: boolean;
  listedWith: Set<Sighting>;
  /** Tied to a neighbour by more than a comma, which also parts clauses. */
  isConjoined: boolean;
  aliasOf: Sighting | undefined;
}

export const MAX_MENTIONS = 10;
/** Names that the library lacks are no longer collected past this many, unless the text explains them. */
const MAX_UNEXPLAINED = 2000;
const MAX_SIGHTINGS = 10_000;
const ACTOR_TALK = /\b(?:group|actor|hack|APT|attack|attribut|campaign|espionage|gang|backed|linked|sponsored|target)/i;
const TALK_REACH = 120;

/** The text calls it malware and keeps speaking of its actors, so it means both. Once may be a turn of phrase. */
export const isMalwareAndCrew = ({ asCrew, votes }: Sighting) => asCrew > 1 && votes.malware > 0;

function kindOf({ key, spelling, from, to, within }: Span, tokens: readonly Token[]): NameKind {
  if (isNumbered(key)) return 'coined';
  const words = tokens.slice(from, to);
  if (words.length === 1 || within) {
    const kind = key === words[0]?.key ? kindOfToken(words[0]) : kindOfWord(key);
    if (kind === 'coined' && (key.length < 3 || !/\p{L}{2}|^\p{L}\d/u.test(key))) return 'taken';
    return isPlace(words) ? 'taken' : kind === 'common' && isStylised(spelling) ? 'rare' : kind;
  }
  const kinds = words.filter(({ isWord, key }) => isWord && !/^\d+$/.test(key)).map(kindOfToken);
  if (isPlace(words) || kinds.every((kind) => kind === 'taken' || kind === 'filler')) return 'taken';
  return kinds.includes('coined') ? 'coined' : 'phrase';
}

function isProper({ tokens, isHeadline }: Passage, { from, to }: Span): boolean {
  const [before, after] = [tokens[from - 1], tokens[to]];
  const followsName = before && isCapitalised(before) && kindOfToken(before) !== 'filler';
  const leadsName = after && isCapitalised(after) && !isTypeWord(tokens, to);
  return !isHeadline && !opensSentence(tokens, from) && !followsName && !leadsName;
}

function isAmidAttackers({ text, tokens }: Passage, { from }: Span): boolean {
  const start = tokens[from]?.start ?? 0;
  return ACTOR_TALK.test(text.slice(Math.max(0, start - TALK_REACH), start + TALK_REACH));
}

/** Inside an address, a path or an identifier. */
function isInCode({ text, tokens }: Passage, { from, to }: Span): boolean {
  const [start, end] = [tokens[from]?.start ?? 0, tokens[to - 1]?.end ?? 0];
  return (
    /[\\@=%$]$|\.\]$|[.\]][a-z]{2,4}\/[^\s]*$/.test(text.slice(Math.max(0, start - 40), start)) ||
    /^(?:\\|\[\.|=|\(\)|@\w|\[@)/.test(text.slice(end, end + 2))
  );
}

/** Most matches are words in lower case that some catalogue happens to list. */
function isEveryday(passage: Passage, { key, spelling, within, from, to }: Span): boolean {
  if (within || spelling !== spelling.toLowerCase() || kindOfWord(key) === 'coined') return false;
  return passage.tokens[to]?.key !== 'listed' || cueAfter(passage, from, to)?.strength !== 'naming';
}

const firstSighting = ({ key, spelling, bearers }: Span, kind: NameKind): Sighting => ({
  key,
  name: spelling,
  bearers,
  kind,
  spellings: new Set(),
  count: 0,
  capitalised: 0,
  proper: 0,
  asCrew: 0,
  votes: { 'threat-actor': 0, malware: 0, vulnerability: 0 },
  listedWith: new Set(),
  // All are set from the start, since objects of one shape are much quicker to work with.
  introducedAs: undefined,
  isProgram: false,
  isVictim: false,
  isOtherThing: false,
  isQuoted: false,
  malwareTypes: undefined,
  amidAttackers: false,
  isConjoined: false,
  aliasOf: undefined,
});

function note(
  sightings: Map<string, Sighting>,
  passage: Passage,
  span: Span,
  before: Cue | null,
): Sighting | undefined {
  const { tokens } = passage;
  const { key, spelling, bearers } = span;
  const hasCapital = spelling !== spelling.toLowerCase();
  let sighting = sightings.get(key);
  const after = cueAfter(passage, span.from, span.to);
  if (isInCode(passage, span)) return undefined;
  const kind = kindOf(span, tokens);
  if (!sighting) {
    const isExplained = after || before || span.scheme;
    if (bearers.length === 0 && sightings.size >= (isExplained ? MAX_SIGHTINGS : MAX_UNEXPLAINED)) return undefined;
    sighting = firstSighting(span, kind);
    sightings.set(key, sighting);
  }
  if (kind === 'coined') sighting.kind = kind;
  sighting.count += 1;
  if (hasCapital) sighting.capitalised += 1;
  if (hasCapital && isProper(passage, span)) sighting.proper += 1;
  if (hasCapital && namesCrew(tokens, span.to)) sighting.asCrew += 1;
  if (bearers.length > 0) sighting.amidAttackers ||= isAmidAttackers(passage, span);
  for (const type of bearers.length > 1 ? malwareTypesBeside(tokens, span.from, span.to) : []) {
    sighting.malwareTypes = (sighting.malwareTypes ?? new Set()).add(type);
  }
  sighting.isVictim ||= isVictim(passage, span.from, span.to);
  sighting.isOtherThing ||= namesOtherThing(tokens, span.from);
  sighting.isQuoted ||= isQuoted(tokens, span.from);
  if (span.within === 'file') sighting.isProgram = true;
  if (span.within === 'detection') sighting.votes.malware += 1;
  if (sighting.spellings.size < MAX_MENTIONS) sighting.spellings.add(spelling);

  const cue = before?.strength === 'naming' ? before : (after ?? before);
  const setting = { passage, span, kind, isAfter: cue === after };
  if (cue && isTelling(cue, setting)) {
    sighting.votes[cue.role] += 1;
    if (cue.ownsMalware) sighting.votes.malware += 1;
    const isEnough = cue.strength !== 'fair' || sighting.votes[cue.role] > 1;
    const outvotes = !sighting.introducedAs || sighting.votes[cue.role] > sighting.votes[sighting.introducedAs];
    if (isEnough && outvotes && introduces(cue, setting)) sighting.introducedAs = cue.role;
  }
  if (cue?.isClaim && kind !== 'taken' && bearers.some(({ threat, curated }) => curated && isRansomware(threat))) {
    sighting.votes['threat-actor'] += 1;
    sighting.introducedAs = 'threat-actor';
  }
  if (span.scheme === 'numbered' || (span.scheme && isProper(passage, span) && isAmidAttackers(passage, span))) {
    sighting.introducedAs = 'threat-actor';
  }
  if (kind === 'coined' && endsAsMalware(spelling, sighting.count)) sighting.introducedAs ??= 'malware';
  const ending = tokens[span.to];
  if (ending && isNameEnding(ending) && sighting.spellings.size < MAX_MENTIONS) {
    sighting.spellings.add(`${spelling} ${ending.text}`);
  }
  return sighting;
}

/** Adds what a passage shows of each name to the sightings, which are kept by name key. */
export function noteSightings(sightings: Map<string, Sighting>, passage: Passage, names: NameIndex): void {
  let last: { sighting: Sighting; to: number; aliasOf?: Sighting; listCue: Cue | null } | undefined;
  for (let at = 0; at < passage.tokens.length;) {
    const span = spanAt(passage, at, names);
    at = span?.to ?? at + 1;
    if (!span || isEveryday(passage, span)) continue;
    const tie = last && last.sighting.key !== span.key && tieBetween(passage.tokens, last.to, span.from);
    const before: Cue | null = (tie && last?.listCue) || cueBefore(passage, span.from);
    const sighting = note(sightings, passage, span, before);
    if (!sighting) continue;
    const aliasOf = tie === 'alias' ? last?.sighting : tie ? last?.aliasOf : undefined;
    if (aliasOf !== sighting) sighting.aliasOf ??= aliasOf;
    if (last && tie) {
      sighting.isConjoined ||= tie === 'conjunction';
      last.sighting.isConjoined ||= tie === 'conjunction';
      sighting.listedWith.add(last.sighting);
      last.sighting.listedWith.add(sighting);
    }
    last = { sighting, to: span.to, aliasOf, listCue: before?.opensList ? before : null };
  }
}
