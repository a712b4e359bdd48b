import { unique } from '../../platform/collections.ts';
import { DAY } from '../../platform/time.ts';
import { nameKey } from '../entities/name-key.ts';
import type { Card, WeighedWord } from './card.ts';
import { isSameOrganisation, type Organisation } from './organisations.ts';
import { type Overlap, overlapOf } from './overlap.ts';

/** A report with more than these, such as one of a patch day, names only a choice of them. */
const FEW_FLAWS = 4;

/** An attribution within this time is part of the news of the flaw. */
const DISCLOSURE = 2 * DAY;

const LEAST_OVERLAP = 0.2;
const INFRASTRUCTURE_DAYS = 30;

/** A card, indexed for comparison. */
export interface Subject {
  card: Card;
  words: Map<string, WeighedWord>;
  /** Its overlap with itself. */
  squares: Overlap;
  titleWords: WeighedWord[];
  victims: Organisation[];
  /** Actors and malware together, since a gang and its ransomware share a name. */
  threats: Set<string>;
}

const subjects = new WeakMap<Card, Subject>();

export const subjectOf = (card: Card): Subject =>
  subjects.getOrInsertComputed(card, () => {
    const words = new Map(card.words.map((word) => [word[0], word]));
    return {
      card,
      words,
      squares: overlapOf(card.words, words),
      titleWords: card.words.filter(([, , , isInTitle]) => isInTitle),
      victims: card.victims,
      threats: new Set([...card.actors, ...card.malware].map(nameKey)),
    };
  });

/** What a report has in common with the reports of an occurrence, and where they differ. */
export interface Evidence {
  sameText: boolean;
  victims: string[];
  /** Both name their victims, and neither speaks of the other's. */
  otherVictim: boolean;
  cves: string[];
  actors: string[];
  malware: string[];
  indicators: number;
  linked: boolean;
  /** To the nearest report. */
  days: number;
}

export const inTitle = ({ words }: Subject, stem: string) => words.get(stem)?.[3] === 1;

/** Whether the title or lead names an organisation, in full or by its brand. */
export function mentions({ words }: Subject, { stems, brand }: Organisation): boolean {
  if (brand && words.has(brand)) return true;
  return stems.every((stem) => words.has(stem)) && stems.some((stem) => words.get(stem)?.[4]);
}

const isVictimOf = (subject: Subject, victim: Organisation) =>
  subject.victims.some((other) => isSameOrganisation(victim, other));

export function haveOtherVictims(ours: Subject[], theirs: Subject[]): boolean {
  const victimsOf = (side: Subject[]) => side.flatMap(({ victims }) => victims);
  const speaksOf = (side: Subject[], victims: Organisation[]) =>
    side.some((subject) => victims.some((victim) => isVictimOf(subject, victim) || mentions(subject, victim)));
  const [own, other] = [victimsOf(ours), victimsOf(theirs)];
  return own.length > 0 && other.length > 0 && !speaksOf(ours, other) && !speaksOf(theirs, own);
}

/** Advisories are written to a template, so that only the ids tell two flaws apart. */
export function haveOtherFlaws(ours: Subject[], theirs: Subject[]): boolean {
  const flawsOf = (side: Subject[]) =>
    side.flatMap(({ card }) => (card.eventClass === 'vulnerability' && card.cves.length <= FEW_FLAWS ? card.cves : []));
  const isShared = ours.some(({ card }) =>
    card.cves.some((id) => theirs.some((other) => other.card.cves.includes(id))),
  );
  return !isShared && flawsOf(ours).length > 0 && flawsOf(theirs).length > 0;
}

/** An article on a new flaw often recalls the product's last one, but its title says which it is about. */
export function headlinesOtherFlaw(report: Subject, members: Subject[]): boolean {
  const headlined = report.card.cves.filter((id) => inTitle(report, id.slice(id.lastIndexOf('-') + 1)));
  const theirs = members.flatMap(({ card }) => card.cves);
  return headlined.length > 0 && theirs.length > 0 && !headlined.some((id) => theirs.includes(id));
}

/** An actor's campaign, reported after a flaw was, is another occurrence than the flaw that it uses. */
export function areFlawAndCampaign(ours: Subject[], theirs: Subject[]): boolean {
  const start = (side: Subject[]) => Math.min(...side.map(({ card }) => card.publishedAt));
  const [flaw, campaign] = start(ours) < start(theirs) ? [ours, theirs] : [theirs, ours];
  const isBareFlaw = ({ card }: Subject) =>
    card.eventClass === 'vulnerability' && !card.isAttributed && card.actors.length === 0;
  return (
    start(campaign) - start(flaw) > DISCLOSURE &&
    flaw.filter(isBareFlaw).length > flaw.length / 2 &&
    campaign.some(({ card }) => card.isAttributed)
  );
}

const linksTo = (from: Card, to: Card) =>
  to.address !== null && from.publisher !== to.publisher && from.links.includes(to.address);

export function evidenceOf(report: Subject, members: Subject[]): Evidence {
  const { card } = report;
  const isShared = (name: string) => members.some(({ threats }) => threats.has(nameKey(name)));
  const indicators = new Set(card.indicators.length > 0 ? members.flatMap((member) => member.card.indicators) : []);
  return {
    sameText: members.some((member) => member.card.fingerprint === card.fingerprint),
    victims: report.victims.filter((victim) => members.some((m) => isVictimOf(m, victim))).map(({ name }) => name),
    otherVictim: haveOtherVictims([report], members),
    cves: card.cves.filter((id) => members.some((member) => member.card.cves.includes(id))),
    actors: card.actors.filter(isShared),
    malware: card.malware.filter(isShared),
    indicators: unique(card.indicators).filter((digest) => indicators.has(digest)).length,
    linked: members.some((member) => linksTo(card, member.card) || linksTo(member.card, card)),
    days: Math.min(...members.map((member) => Math.abs(member.card.publishedAt - card.publishedAt))) / DAY,
  };
}

/** Few labelled reports list indicators, so this much is a rule. One value alone may be a rented server or a common tool. */
export function shareInfrastructure({ card }: Subject, members: Subject[], evidence: Evidence): boolean {
  const { indicators, actors, malware, cves, days } = evidence;
  const theirs = Math.max(...members.map((member) => member.card.indicators.length));
  const isBacked = actors.length + malware.length + cves.length > 0 || Math.max(card.indicators.length, theirs) <= 2;
  const needed = Math.max(isBacked ? 1 : 2, Math.min(card.indicators.length, theirs) * LEAST_OVERLAP);
  return indicators >= needed && days <= INFRASTRUCTURE_DAYS;
}

/** An attack on an organisation and other news of it share many words. */
export function differInKind(ours: Subject[], theirs: Subject[]): boolean {
  const isAttack = (side: Subject[]) => side.some(({ victims }) => victims.length > 0);
  const isOtherNews = (side: Subject[]) =>
    !isAttack(side) && side.filter(({ card }) => card.eventClass === 'other').length > side.length / 2;
  return (isAttack(ours) && isOtherNews(theirs)) || (isOtherNews(ours) && isAttack(theirs));
}
