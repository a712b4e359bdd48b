import rules from './data/targeting-rules.json' with { type: 'json' };
import { fits, patternAfter, patternBefore } from './patterns.ts';
import { OPENING_PASSAGES, type Passage, type Reading } from './reading.ts';
import { findPlaces, isCountry, type PlaceMention } from './regions.ts';
import { findSectors, type SectorMention } from './sectors.ts';
import { hasTag, type Tag, type Term } from './terms.ts';
import { CLASS_OF_EVENT_TYPE, type EventType, type ReportProfile, type Victim } from './types.ts';
import { endOfAsides, isSameName, nameOf } from './victims.ts';

export type Targeting = Pick<ReportProfile, 'sectors' | 'regions' | 'sourceCountries'>;

const contexts = (written: { before: string[]; after: string[] }) => [
  ...written.before.map(patternBefore),
  ...written.after.map(patternAfter),
];
const ORIGIN = contexts(rules.origin);
const ORIGIN_OF_NATIONALITY = contexts(rules.originOfNationality);
const NOT_TARGET = contexts(rules.notTarget);
const SECTOR_HEAD = contexts(rules.sectorHead);
const PASSIVE_TARGET = rules.passiveTarget.map(patternAfter);
const INTRODUCTION = patternAfter(',|is a|an|the|one');
/** How many terms a list of targets may run on without naming another. */
const TARGET_REACH = 10;
const LONGEST_DESCRIPTION = 8;

/** Tells the sectors and places that were targeted from the attacker's origin, and both from mere mentions. */
export function findTargeting(reading: Reading, eventType: EventType, victims: readonly Victim[]): Targeting {
  const sectors = new Set<string>();
  const regions = new Set<string>();
  const origins = new Set<string>();
  // A text of no known kind may aim a product at a market, so only its talk of victims counts.
  const passages = [reading.title, ...reading.lead, ...reading.details].filter(
    ({ text }) => CLASS_OF_EVENT_TYPE[eventType] !== 'other' || (eventType === 'general' && /\bvictims\b/i.test(text)),
  );
  // "Encrypted" and "disrupted" are also said of traffic and botnets, so they need a victim to speak of targets.
  const aimingTags: Tag[] = victims.length > 0 ? ['aims', 'breaches', 'harms'] : ['aims', 'breaches'];
  for (const [position, passage] of passages.entries()) {
    const { terms, tokens } = passage;
    const places = findPlaces(tokens);
    const trades = findSectors(tokens);
    if (places.length + trades.length === 0) continue;
    // Once a victim is named, later talk of targets is about the attacker's other victims.
    const isBackground = victims.length > 0 && position >= OPENING_PASSAGES;
    const aimedAt = isBackground ? new Set() : termsAimedAt(terms, [...places, ...trades], aimingTags);
    const describing = termsDescribing(passage, victims);
    const describesVictim = ({ from }: Mention) => describing.has(termAt(terms, from));
    const isAimedAt = (mention: Mention) =>
      aimedAt.has(termAt(terms, mention.from)) && !standsIn(NOT_TARGET, terms, mention);

    for (const place of places) {
      if (isOrigin(place, terms)) origins.add(place.code);
      else if (describesVictim(place) || isAimedAt(place)) regions.add(place.code);
    }
    for (const trade of trades) {
      if (describesVictim(trade) || (isAimedAt(trade) && namesSector(trade, terms))) sectors.add(trade.sector);
    }
  }
  return { sectors: [...sectors], regions: [...regions], sourceCountries: [...origins].filter(isCountry) };
}

type Mention = PlaceMention | SectorMention;

function termAt(terms: readonly Term[], token: number): number {
  return terms.findIndex((term) => term.to > token);
}

function standsIn(patterns: typeof ORIGIN, terms: readonly Term[], { from, to }: Mention): boolean {
  const [previous, next] = [termAt(terms, from) - 1, termAt(terms, to - 1) + 1];
  return patterns.some((pattern) => fits(pattern, terms, pattern.direction > 0 ? next : previous));
}

function isOrigin(place: PlaceMention, terms: readonly Term[]): boolean {
  // "Ruritanian hackers" come from there, while "Ruritania ransomware" is as likely to have struck there.
  return standsIn(ORIGIN, terms, place) || (place.form === 'demonym' && standsIn(ORIGIN_OF_NATIONALITY, terms, place));
}

/** "Energy" is a sector in "energy firms" or in a list of "sectors", but not in "energy prices". */
function namesSector(mention: SectorMention, terms: readonly Term[]): boolean {
  return (
    mention.standsAlone || standsIn(SECTOR_HEAD, terms, mention) || terms.some((term) => hasTag(term, 'sectorList'))
  );
}

/** The terms that follow "targeting" or precede "were hit", as far as that clause goes. */
function termsAimedAt(terms: readonly Term[], mentions: readonly Mention[], aimingTags: readonly Tag[]): Set<number> {
  const mentioned = new Set(mentions.map(({ from }) => termAt(terms, from)));
  const aimedAt = new Set<number>();
  const walk = (start: number, direction: 1 | -1) => {
    for (let at = start, left = TARGET_REACH; left > 0 && terms[at]; at += direction, left -= 1) {
      if (hasTag(terms[at], 'clauseBreak') || hasTag(terms[at], 'endsTargets') || hasTag(terms[at], 'says')) return;
      aimedAt.add(at);
      if (mentioned.has(at)) left = TARGET_REACH;
    }
  };
  for (const [at, term] of terms.entries()) {
    if (PASSIVE_TARGET.some((pattern) => fits(pattern, terms, at))) walk(at - 1, -1);
    const isAttackOn = (hasTag(term, 'incident') || hasTag(term, 'attacks')) && hasTag(terms[at + 1], 'upon');
    if (isAttackOn || aimingTags.some((tag) => hasTag(term, tag))) walk(at + 1, 1);
  }
  return aimedAt;
}

/** A victim's name with the words that introduce it: "Danish ferry operator Contoso", "Contoso, a ferry operator,". */
function termsDescribing(passage: Passage, victims: readonly Victim[]): Set<number> {
  const { terms } = passage;
  const describing = new Set<number>();
  for (const [at, term] of terms.entries()) {
    if (!hasTag(term, 'name') || !victims.some(({ name }) => isSameName(name, nameOf(passage, term)))) continue;
    let from = at;
    while (from > Math.max(0, at - LONGEST_DESCRIPTION) && isDescriptive(terms[from - 1])) from -= 1;
    let to = endOfAsides(terms, at);
    if (fits(INTRODUCTION, terms, to)) {
      const limit = to + LONGEST_DESCRIPTION + 2;
      for (to += 2; to < limit && (isDescriptive(terms[to]) || hasTag(terms[to], 'locates'));) to += 1;
    }
    for (let index = from; index < to; index += 1) describing.add(index);
  }
  return describing;
}

function isDescriptive(term: Term | undefined): boolean {
  return term?.tags.every((tag) => rules.descriptiveTags.includes(tag)) ?? false;
}
