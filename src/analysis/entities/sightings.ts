import { isCapitalised, type Token } from '../text/tokens.ts';
import {
  type Cue,
  cueAfter,
  cueBefore,
  isQuoted,
  isTypeWord,
  malwareTypesBeside,
  opensSentence,
  type Role,
  tieBetween,
} from './cues.ts';
import data from './data/cues.json' with { type: 'json' };
import type { Bearer, NameIndex } from './dictionary.ts';
import type { Passage } from './passages.ts';
import { isNumbered, type Span, spanAt } from './spans.ts';
import { isPlace, isStylised, kindOfWord, type WordKind, wordSet } from './words.ts';

/** All that a text shows of one name. */
export interface Sighting {
  key: string;
  name: string;
  bearers: readonly Bearer[];
  /** What it would be if it were no threat. A `phrase` is several ordinary words. */
  kind: WordKind | 'phrase';
  spellings: Set<string>;
  count: number;
  /** Mentions with a capital letter. */
  capitalised: number;
  /** Mentions whose capital is not owed to a headline, the start of a sentence or a longer name. */
  proper: number;
  /** Mentions with a cue, by the role that it gives. */
  votes: Record<Role, number>;
  /** The role for which the text gives enough reason even if the library lacks the name. */
  introducedAs?: Role;
  isProgram?: boolean;
  /** What the type words beside it say, kept only for a name that several entries share. */
  malwareTypes?: Set<string>;
  /** Some mention stands near words about attackers. */
  amidAttackers?: boolean;
  listedWith: Set<Sighting>;
  aliasOf?: Sighting;
}

export const MAX_MENTIONS = 10;
/** Names that the library lacks are no longer collected past this many, unless the text explains them. */
const MAX_UNEXPLAINED = 2000;
const MAX_SIGHTINGS = 10_000;
const ADJECTIVE = /..(?:ed|ing|al|ive|ous|ic|ful|less|ble|ary)$/;
const ACTOR_TALK = /\b(?:group|actor|hack|APT|attack|attribut|campaign|espionage|gang|backed|linked|sponsored|target)/i;
const TALK_REACH = 120;
const NAME_ENDINGS = wordSet(data.nameEndings);
const COINED_ENDING = new RegExp(
  `^[A-Z][A-Za-z\\d]*[a-z\\d](?:RAT|${[...NAME_ENDINGS].map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('|')})$`,
);

function kindOf({ key, spelling, from, to, within }: Span, tokens: readonly Token[]): Sighting['kind'] {
  if (isNumbered(key)) return 'coined';
  const words = tokens.slice(from, to);
  if (words.length === 1 || within) {
    const kind = kindOfWord(key);
    if (kind === 'coined' && (key.length < 3 || !/\p{L}{2}|^\p{L}\d/u.test(key))) return 'taken';
    return isPlace(words) ? 'taken' : kind === 'common' && isStylised(spelling) ? 'rare' : kind;
  }
  const kinds = words.flatMap((word) => (word.isWord && !/^\d+$/.test(word.key) ? kindOfWord(word.key) : []));
  if (isPlace(words) || kinds.every((kind) => kind === 'taken' || kind === 'filler')) return 'taken';
  return kinds.includes('coined') ? 'coined' : 'phrase';
}

/** Whether a cue is reason enough to take an unknown span for a name. */
function introduces(cue: Cue, span: Span, kind: Sighting['kind'], passage: Passage, isAfter: boolean): boolean {
  const words = passage.tokens.slice(span.from, span.to);
  if (cue.strength === 'loose' || cue.role === 'vulnerability' || kind === 'taken' || kind === 'filler') return false;
  if (passage.tokens[span.to]?.hyphenated || /^[_\\=]$/.test(passage.tokens[span.to]?.key ?? '')) return false;
  if (cue.strength === 'naming') return true;
  if (cue.strength === 'fair' && kind !== 'coined') return false;
  if (words.some((word) => kindOfWord(word.key) === 'taken' || isPlace([word]))) return false;
  if (!isAfter && passage.tokens[span.to]?.key === "'s") return false;
  if (kind === 'coined') return !/^[A-Z\d]{1,4}s?$/.test(span.spelling);
  const next = passage.tokens[span.to];
  const isTitled = next && isCapitalised(next) && !NAME_ENDINGS.has(next.key);
  if (words[0]?.hyphenated || (words.length === 1 && ADJECTIVE.test(span.key))) return false;
  if (isQuoted(passage.tokens, span.from) && next?.isWord) return false;
  return isAfter && !isTitled && !passage.isHeadline && !opensSentence(passage.tokens, span.from);
}

function isProper({ tokens, isHeadline }: Passage, { from, to }: Span): boolean {
  const [before, after] = [tokens[from - 1], tokens[to]];
  const followsName = before && isCapitalised(before) && kindOfWord(before.key) !== 'filler';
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
    /^(?:\\|\[\.|=|\(\))/.test(text.slice(end, end + 2))
  );
}

function note(sightings: Map<string, Sighting>, passage: Passage, span: Span): Sighting | undefined {
  const { tokens } = passage;
  const { key, spelling, bearers } = span;
  const hasCapital = spelling !== spelling.toLowerCase();
  let sighting = sightings.get(key);
  const after = cueAfter(passage, span.to);
  // Most matches are everyday words that some catalogue happens to list.
  if (!hasCapital && !span.within && after?.strength !== 'naming' && kindOfWord(key) !== 'coined') return undefined;
  if (isInCode(passage, span)) return undefined;
  const before = cueBefore(passage, span.from);
  const kind = kindOf(span, tokens);
  if (!sighting) {
    const isExplained = after || before || span.scheme;
    if (bearers.length === 0 && sightings.size >= (isExplained ? MAX_SIGHTINGS : MAX_UNEXPLAINED)) return undefined;
    const votes = { 'threat-actor': 0, malware: 0, vulnerability: 0 };
    const [spellings, listedWith] = [new Set<string>(), new Set<Sighting>()];
    sighting = {
      key,
      name: spelling,
      bearers,
      kind,
      spellings,
      count: 0,
      capitalised: 0,
      proper: 0,
      votes,
      listedWith,
    };
    sightings.set(key, sighting);
  }
  if (kind === 'coined') sighting.kind = kind;
  sighting.count += 1;
  if (hasCapital) sighting.capitalised += 1;
  if (hasCapital && isProper(passage, span)) sighting.proper += 1;
  if (bearers.length > 0) sighting.amidAttackers ||= isAmidAttackers(passage, span);
  for (const type of bearers.length > 1 ? malwareTypesBeside(tokens, span.from, span.to) : []) {
    sighting.malwareTypes = (sighting.malwareTypes ?? new Set()).add(type);
  }
  if (span.within === 'file') sighting.isProgram = true;
  if (span.within === 'detection') sighting.votes.malware += 1;
  if (sighting.spellings.size < MAX_MENTIONS) sighting.spellings.add(spelling);

  const cue = before?.strength === 'naming' ? before : (after ?? before);
  // A word that is capitalised anyway, or not at all, needs more than a loose cue: "New Tool", "red team members".
  const isChance = kind !== 'coined' && (!hasCapital || passage.isHeadline || opensSentence(tokens, span.from));
  if (cue && !(isChance && cue.strength !== 'naming' && (cue.strength !== 'firm' || cue === before))) {
    sighting.votes[cue.role] += 1;
    if (cue.ownsMalware) sighting.votes.malware += 1;
    const isEnough = cue.strength !== 'fair' || sighting.votes[cue.role] > 1;
    if (isEnough && introduces(cue, span, kind, passage, cue === after)) sighting.introducedAs ??= cue.role;
  }
  if (span.scheme === 'numbered' || (span.scheme && isProper(passage, span))) sighting.introducedAs = 'threat-actor';
  // Honest code has its loaders and loggers too, which a report seldom names twice.
  if (
    kind === 'coined' &&
    COINED_ENDING.test(spelling) &&
    (sighting.count > 1 || !/(?:Loader|Logger|Locker)$/.test(spelling))
  ) {
    sighting.introducedAs ??= 'malware';
  }
  const ending = tokens[span.to];
  if (ending && isCapitalised(ending) && NAME_ENDINGS.has(ending.key) && sighting.spellings.size < MAX_MENTIONS) {
    sighting.spellings.add(`${spelling} ${ending.text}`);
  }
  return sighting;
}

/** Adds what a passage shows of each name to the sightings, which are kept by name key. */
export function noteSightings(sightings: Map<string, Sighting>, passage: Passage, names: NameIndex): void {
  let last: { sighting: Sighting; to: number; aliasOf?: Sighting } | undefined;
  for (let at = 0; at < passage.tokens.length; ) {
    const span = spanAt(passage, at, names);
    at = span?.to ?? at + 1;
    const sighting = span && note(sightings, passage, span);
    if (!span || !sighting) continue;
    const tie = last && last.sighting !== sighting && tieBetween(passage.tokens, last.to, span.from);
    const aliasOf = tie === 'alias' ? last?.sighting : tie ? last?.aliasOf : undefined;
    if (aliasOf !== sighting) sighting.aliasOf ??= aliasOf;
    if (last && tie) {
      sighting.listedWith.add(last.sighting);
      last.sighting.listedWith.add(sighting);
    }
    last = { sighting, to: span.to, aliasOf };
  }
}
