import { findPhrases, indexPhrases } from '../text/phrases.ts';
import { isCapitalised, type Token } from '../text/tokens.ts';
import words from './data/name-words.json' with { type: 'json' };
import { findPlaces } from './regions.ts';
import { findSectors } from './sectors.ts';
import { type NameSpan, tagsAt } from './terms.ts';

const ORDINARY = new Set(words.ordinary.split(' '));
const CALENDAR = new Set(words.calendar.split(' '));
const INSTITUTIONS = new Set(words.institutions.split(' '));
const PARTICLES = new Set(words.particles.split(' '));
const QUALIFIERS = new Set(words.qualifiers.split(' '));
const GENERIC = new Set(words.generic.split(' '));
const TRAILING = new Set(words.trailing.split(' '));
const ORGANISATION_WORDS = new Set(words.organisationWords.split(' '));
const LONGEST_SUBJECT = 4;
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
  const leadWords = new Set<string>();
  const lowerCase = new Set<string>();
  for (const token of ([] as Token[]).concat(...lead)) {
    leadWords.add(token.key);
    if (!isCapitalised(token)) lowerCase.add(token.key);
  }

  const isNameInProse = (tokens: readonly Token[], at: number): boolean => {
    const token = tokens[at];
    if (!token?.isWord || token.text === token.key || CALENDAR.has(token.key)) return false;
    if (/^\d[\d.]*[A-Z]{1,2}$/.test(token.text)) return false;
    const opensClause = at === 0 || CLAUSE_OPENERS.has(tokens[at - 1]?.key ?? '');
    if (!opensClause || INNER_CAPITAL.test(token.text)) return true;
    if (ORDINARY.has(token.key)) return false;
    const next = tokens[at + 1];
    if (opensInstitution(tokens, at)) return true;
    if (tagsAt(tokens, at).length > 0) return false;
    return (next !== undefined && isCapitalised(next)) || !lowerCase.has(token.key);
  };
  const nameWords = new Set(lead.flatMap((tokens) => tokens.filter((_, at) => isNameInProse(tokens, at)).map(keyOf)));

  return (tokens) => {
    const isHeadline = isTitleCase(tokens);
    const subjectEnd = isHeadline ? endOfHeadlineSubject(tokens, leadWords) : 0;
    const isName = (at: number) =>
      isHeadline ? at < subjectEnd || nameWords.has(tokens[at]?.key ?? '') : isNameInProse(tokens, at);
    const threatSpans = findPhrases(threats, tokens);
    const names = findRuns(tokens, isName).filter((run) => !threatSpans.some((span) => overlaps(span, run)));
    return [
      ...names.map((run) => ({ ...run, isThreat: false })),
      ...threatSpans.map(({ from, to }) => ({ from, to, isThreat: true })),
    ];
  };
}

/** Whether a word is too common to say what a text is about. */
export function isOrdinary(key: string): boolean {
  return ORDINARY.has(key);
}

/** Whether a name says that it is an organisation's, as "Contoso Bank" and "Fabrikam Ltd" do. */
export function namesOrganisation(name: readonly Token[]): boolean {
  return name.some(({ key }) => ORGANISATION_WORDS.has(key));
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

/** A short summary may never repeat the name in "Contoso Foods Discloses Data Breach", so the verb has to mark it. */
function endOfHeadlineSubject(tokens: readonly Token[], leadWords: ReadonlySet<string>): number {
  const end = tokens.slice(0, LONGEST_SUBJECT + 1).findIndex((_, at) => tagsAt(tokens, at).length > 0);
  const subject = tokens.slice(0, Math.max(end, 0));
  const isDescription =
    subject.some(({ key, isWord }) => !isWord || ORDINARY.has(key) || leadWords.has(key)) ||
    findPlaces(subject).length > 0 ||
    findSectors(subject).some(({ to }) => to === end);
  const discloses = tagsAt(tokens, end).includes('admits') || tokens[end]?.key === 'discloses';
  return discloses && !isDescription ? end : 0;
}

function findRuns(tokens: readonly Token[], isName: (at: number) => boolean): Run[] {
  const runs: Run[] = [];
  for (let from = 0; from < tokens.length; from += 1) {
    if (!isName(from)) continue;
    let to = from + 1;
    while (continuesName(tokens, to, isName)) to += 1;
    const run = { from, to: to - from > 1 && TRAILING.has(tokens[to - 1]?.key ?? '') ? to - 1 : to };
    if (isProperName(tokens.slice(run.from, run.to))) runs.push(run);
    from = to;
  }
  return runs;
}

/** Places and jargon such as "AI" take capitals too. */
function isProperName(run: readonly Token[]): boolean {
  const [place] = findPlaces(run);
  const rest = place?.from === 0 ? run.slice(place.to) : run;
  return !rest.every(({ key }) => GENERIC.has(key)) || (place?.form === 'part' && namesOrganisation(rest));
}

/** A name runs on through the lower-case parts of "Jet-set", "Mills & Moon" and "University of Ruritania". */
function continuesName(tokens: readonly Token[], at: number, isName: (at: number) => boolean): boolean {
  const token = tokens[at];
  if (!token) return false;
  if (token.hyphenated) return !QUALIFIERS.has(token.key);
  if (isName(at)) return true;
  if (!isName(at + 1)) return false;
  return PARTICLES.has(token.key) || opensInstitution(tokens, at - 1);
}

function opensInstitution(tokens: readonly Token[], at: number): boolean {
  const link = tokens[at + 1]?.key;
  return (link === 'of' || link === 'for') && INSTITUTIONS.has(tokens[at]?.key ?? '');
}
