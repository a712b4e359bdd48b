import { isCapitalised, type Token } from '../text/tokens.ts';
import { type Cue, isQuoted, isTypeWord, opensSentence } from './cues.ts';
import data from './data/cues.json' with { type: 'json' };
import type { Passage } from './passages.ts';
import type { Span } from './spans.ts';
import { isPlace, kindOfWord, type NameKind, wordSet } from './words.ts';

/** One mention with a cue, which stands either after or before it. */
interface Setting {
  passage: Passage;
  span: Span;
  kind: NameKind;
  isAfter: boolean;
}

const ADJECTIVE = /..(?:ed|ing|al|ive|ous|ic|ful|less|ble|ary)$/;
const NAME_SHAPE = /^\p{L}[\p{L}\p{N}\p{M} _-]*$/u;
const ACRONYM = /^[A-Z\d]{1,4}s?$/;
const PRODUCT_SHAPE = /^[ie][A-Z][a-z]+$/;
const PARTICLES = wordSet('de del della van von bin');
const NAME_ENDINGS = wordSet(data.nameEndings);
const GLUED_ENDING = /^[A-Za-z\d]+[a-z\d](RAT|[A-Z][a-z]+)$/;
// Honest code has these too, but a report seldom names one twice.
const CODE_ENDINGS = wordSet('loader logger locker');

/** The second word of "Foo Stealer". */
export const isNameEnding = (token: Token) => isCapitalised(token) && NAME_ENDINGS.has(token.key);

/** "FooRAT" and "FooStealer" say what they are. */
export function endsAsMalware(spelling: string, mentions: number): boolean {
  const ending = GLUED_ENDING.exec(spelling)?.[1]?.toLowerCase() ?? '';
  return NAME_ENDINGS.has(ending) && (mentions > 1 || !CODE_ENDINGS.has(ending));
}

/** An ordinary word that would be capitalised anyway stands beside a weak cue by chance: "Play Tool", "Group Chaos". */
export function isTelling({ strength }: Cue, { passage, span, kind, isAfter }: Setting): boolean {
  if (kind === 'coined' || strength === 'naming' || (strength === 'firm' && isAfter)) return true;
  return !passage.isHeadline && !opensSentence(passage.tokens, span.from);
}

/** Whether a cue is reason enough to take a span for a name even if the library lacks it. */
export function introduces({ role, strength }: Cue, setting: Setting): boolean {
  const { passage, span, kind, isAfter } = setting;
  const next = passage.tokens[span.to];
  if (strength === 'loose' || role === 'vulnerability' || kind === 'taken' || kind === 'filler') return false;
  if (next?.hyphenated || next?.key === '_' || !NAME_SHAPE.test(span.spelling)) return false;
  if (isFragment(setting)) return false;
  if (strength === 'naming') return true;
  if (PRODUCT_SHAPE.test(span.spelling)) return false;
  const words = passage.tokens.slice(span.from, span.to);
  if (words.some((word) => kindOfWord(word.key) === 'taken' || isPlace([word]))) return false;
  if (ACRONYM.test(span.spelling) || (!isAfter && next?.key === "'s")) return false;
  return kind === 'coined' || (strength === 'firm' && isAfter && isCapitalisedByChoice(setting));
}

/** The first word of a longer name, which would be a wrong entry on its own. */
function isFragment({ passage: { tokens, isHeadline }, span, kind, isAfter }: Setting): boolean {
  const next = tokens[span.to];
  if (isAfter || !next) return false;
  if (PARTICLES.has(next.key)) return true;
  return kind !== 'coined' && !isHeadline && isCapitalised(next) && !isTypeWord(tokens, span.to);
}

/** A word that makes an adverb describes: "a Resilient Worm". */
const isAdjective = (key: string) =>
  ADJECTIVE.test(key) || (/[ae]nt$/.test(key) && kindOfWord(`${key}ly`) !== 'coined');

/** "the Harbor ransomware" and "the Harbor Stealer", but not "a Stolen Loader" or "Joint Ransomware Guide". */
function isCapitalisedByChoice({ passage: { tokens, isHeadline }, span: { from, to, key } }: Setting): boolean {
  const [before, first, next, afterNext] = [tokens[from - 1], tokens[from], tokens[to], tokens[to + 1]];
  if (isHeadline || opensSentence(tokens, from) || first?.hyphenated) return false;
  if ((to - from === 1 && isAdjective(key)) || (isQuoted(tokens, from) && next?.isWord)) return false;
  if (before && isCapitalised(before) && !/^(the|new)$/.test(before.key)) return false;
  return !next || !isCapitalised(next) || (isNameEnding(next) && !(afterNext && isCapitalised(afterNext)));
}
