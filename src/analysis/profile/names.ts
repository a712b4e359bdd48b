import { findPhrases, indexPhrases } from '../text/phrases.ts';
import { isCapitalised, type Token } from '../text/tokens.ts';
import words from './data/name-words.json' with { type: 'json' };
import { isCueWord, type NameSpan } from './terms.ts';

const ORDINARY = new Set(words.ordinary.split(' '));
const CALENDAR = new Set(words.calendar.split(' '));
const INSTITUTIONS = new Set(words.institutions.split(' '));
const PARTICLES = new Set(words.particles.split(' '));
const QUALIFIERS = new Set(words.qualifiers.split(' '));
const INNER_CAPITAL = /^.+\p{Lu}/u;
const CLAUSE_OPENERS = new Set([':', '"', '“', '–', '—']);
const MAX_THREAT_NAMES = 200;

/**
 * Returns a finder of proper names. Capitals prove nothing in a headline or at the start of a sentence,
 * so there a word is judged by how the report's lead writes it.
 */
export function markNames(
  lead: readonly Token[][],
  threatNames: readonly string[],
): (tokens: readonly Token[]) => NameSpan[] {
  const threats = indexPhrases([
    [true, threatNames.slice(0, MAX_THREAT_NAMES).map((name) => name.replaceAll('/', ' '))],
  ]);
  const lowerCase = new Set<string>();
  for (const tokens of lead) for (const token of tokens) if (!isCapitalised(token)) lowerCase.add(token.key);

  const isNameInProse = (tokens: readonly Token[], at: number): boolean => {
    const token = tokens[at];
    if (!token?.isWord || token.text === token.key || CALENDAR.has(token.key)) return false;
    if (/^\d[\d.]*[A-Z]{1,2}$/.test(token.text)) return false;
    const opensClause = at === 0 || CLAUSE_OPENERS.has(tokens[at - 1]?.key ?? '');
    if (!opensClause || INNER_CAPITAL.test(token.text)) return true;
    if (ORDINARY.has(token.key)) return false;
    const next = tokens[at + 1];
    if (INSTITUTIONS.has(token.key) && next?.key === 'of') return true;
    if (isCueWord(token.key)) return false;
    return (next !== undefined && isCapitalised(next)) || !lowerCase.has(token.key);
  };
  const nameWords = new Set(lead.flatMap((tokens) => tokens.filter((_, at) => isNameInProse(tokens, at)).map(keyOf)));

  return (tokens) => {
    const isName = isTitleCase(tokens)
      ? (at: number) => nameWords.has(tokens[at]?.key ?? '')
      : (at: number) => isNameInProse(tokens, at);
    const threatSpans = findPhrases(threats, tokens);
    const names = findRuns(tokens, isName).filter((run) => !threatSpans.some((span) => overlaps(span, run)));
    return [
      ...names.map((run) => ({ ...run, isThreat: false })),
      ...threatSpans.map(({ from, to }) => ({ from, to, isThreat: true })),
    ];
  };
}

type Run = Pick<NameSpan, 'from' | 'to'>;

function keyOf(token: Token): string {
  return token.key;
}

function overlaps(a: Run, b: Run): boolean {
  return a.from < b.to && b.from < a.to;
}

function isTitleCase(tokens: readonly Token[]): boolean {
  const long = tokens.filter((token) => token.isWord && token.text.length > 3 && !token.hyphenated);
  return long.length > 2 && long.filter(isCapitalised).length >= long.length * 0.85;
}

function findRuns(tokens: readonly Token[], isName: (at: number) => boolean): Run[] {
  const runs: Run[] = [];
  for (let from = 0; from < tokens.length; from += 1) {
    if (!isName(from)) continue;
    let to = from + 1;
    while (isName(to) || continuesName(tokens, to, isName)) to += 1;
    runs.push({ from, to });
    from = to;
  }
  return runs;
}

/** The lower-case parts of "Jet-set", "Mills & Moon" and "University of Ruritania". */
function continuesName(tokens: readonly Token[], at: number, isName: (at: number) => boolean): boolean {
  const token = tokens[at];
  if (!token) return false;
  if (token.hyphenated) return !QUALIFIERS.has(token.key);
  if (!isName(at + 1)) return false;
  return PARTICLES.has(token.key) || (token.key === 'of' && INSTITUTIONS.has(tokens[at - 1]?.key ?? ''));
}
