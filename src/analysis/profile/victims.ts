import { indexLexicon, phraseAt } from '../text/phrases.ts';
import { tokenize } from '../text/tokens.ts';
import bystanders from './data/bystanders.json' with { type: 'json' };
import rules from './data/victim-rules.json' with { type: 'json' };
import { fits, patternAfter, patternBefore } from './patterns.ts';
import { publisherKind } from './publishers.ts';
import type { Passage, Reading } from './reading.ts';
import { findPlaces } from './regions.ts';
import { hasTag, type Term } from './terms.ts';
import type { Victim } from './types.ts';

interface WrittenRule {
  before?: string;
  after?: string;
  unlessAfter?: string;
  /** The wording leaves no doubt, so it holds even for those who usually only comment or supply the software. */
  certain?: boolean;
  /** Later sentences use the same wording for past incidents that are only background. */
  openingOnly?: boolean;
}

const compile = (rule: WrittenRule) => ({
  ...rule,
  before: patternBefore(rule.before ?? ''),
  after: patternAfter(rule.after ?? ''),
  unlessAfter: rule.unlessAfter ? patternAfter(rule.unlessAfter) : null,
});
type Rule = ReturnType<typeof compile>;

const VICTIM_RULES = rules.victim.map(compile);
const SUPPLIER_RULES = rules.supplier.map(compile);
const NOT_VICTIM_RULES = rules.notVictim.map(compile);
const BYSTANDERS = indexLexicon(bystanders);
const OPENING_PASSAGES = 3;
const LONGEST_ASIDE = 18;
const LONGEST_NAME = 8;
const MAX_VICTIMS = 8;

/** The named organisations that the title and lead say were hit. */
export function findVictims({ title, lead }: Reading, source: string | null): Victim[] {
  const victims: Victim[] = [];
  for (const [position, passage] of [title, ...lead].entries()) {
    const { terms } = passage;
    for (const [at, term] of terms.entries()) {
      if (!hasTag(term, 'name')) continue;
      const applies = (rule: Rule) => (!rule.openingOnly || position < OPENING_PASSAGES) && fitsAround(rule, terms, at);
      const evidence = VICTIM_RULES.filter(applies);
      if (evidence.length === 0 || NOT_VICTIM_RULES.some(applies)) continue;
      const certain = evidence.some((rule) => rule.certain);
      if (!canBeVictim(passage, term, certain, source)) continue;
      addVictim(victims, { name: nameOf(passage, term), role: SUPPLIER_RULES.some(applies) ? 'supplier' : 'victim' });
    }
  }
  return victims.slice(0, MAX_VICTIMS);
}

export function nameOf({ text, tokens }: Passage, term: Term): string {
  return text.slice(tokens[term.from]?.start, tokens[term.to - 1]?.end);
}

/** Whether one name is the other shortened, as "Contoso" is of "Contoso Freight Ltd", or is its initials. */
export function isSameName(a: string, b: string): boolean {
  const [short = [], long = []] = [a, b]
    .map((name) => tokenize(name).flatMap((token) => (token.isWord ? [token.key] : [])))
    .sort((x, y) => x.length - y.length);
  if (short.every((word) => long.includes(word))) return true;
  const initials = long.flatMap((word) => (word === 'of' ? [] : [word.charAt(0)])).join('');
  return short.length === 1 && short.join('').length > 1 && initials.startsWith(short.join(''));
}

/** Where a sentence resumes after a name and its asides: "Contoso (CTS), a freight firm, said". */
export function endOfAsides(terms: readonly Term[], at: number): number {
  let next = at + 1;
  for (const [open, close] of ['()', ',,']) {
    while (hasTag(terms[next], 'legalForm')) next += 1;
    if (terms[next]?.key === '.' && next < terms.length - 1) next += 1;
    if (terms[next]?.key !== open) continue;
    const aside = terms.slice(next + 1, next + 1 + LONGEST_ASIDE);
    const length = aside.findIndex((term, i) => term.key === close && (close === ')' || resumes(aside[i + 1])));
    if (length >= 0) next += length + 2;
  }
  return next;
}

function resumes(term: Term | undefined): boolean {
  return (['auxiliary', 'admits', 'announces', 'says', 'suffers'] as const).some((tag) => hasTag(term, tag));
}

function fitsAround(rule: Rule, terms: readonly Term[], at: number): boolean {
  if (!fits(rule.before, terms, at - 1)) return false;
  const next = endOfAsides(terms, at);
  return fits(rule.after, terms, next) && !(rule.unlessAfter && fits(rule.unlessAfter, terms, next));
}

function canBeVictim(passage: Passage, term: Term, certain: boolean, source: string | null): boolean {
  const tokens = passage.tokens.slice(term.from, term.to);
  const name = nameOf(passage, term);
  if (tokens.length > LONGEST_NAME || name.length < 2) return false;
  if (findPlaces(tokens).some(({ from, to }) => to - from === tokens.length)) return false;
  if (source && isSameName(name, source)) return false;
  const listed = tokens.flatMap((_, at) => phraseAt(BYSTANDERS, tokens, at) ?? []);
  const isListedAs = (kind: keyof typeof bystanders) => listed.some(({ values }) => values.includes(kind));
  const isGeneric = listed.some(({ from, to, values }) => values.includes('generic') && to - from === tokens.length);
  if (isGeneric || isListedAs('products')) return false;
  return certain || !(isListedAs('authorities') || isListedAs('platforms') || publisherKind(name, null));
}

function addVictim(victims: Victim[], victim: Victim): void {
  const known = victims.find(({ name }) => isSameName(name, victim.name));
  if (!known) {
    victims.push(victim);
    return;
  }
  if (victim.name.length > known.name.length) known.name = victim.name;
  if (victim.role === 'supplier') known.role = 'supplier';
}
