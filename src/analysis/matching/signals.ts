import { DAY } from '../../platform/time.ts';
import type { Signals } from '../regression.ts';
import type { WeighedWord } from './card.ts';
import { type Evidence, inTitle, mentions, type Subject } from './evidence.ts';
import { PLACE_MARK } from './words.ts';

type Part = (word: WeighedWord) => unknown;

const ALL: Part = () => true;
const TITLE: Part = ([, , , isInTitle]) => isInTitle;
const NAMES: Part = ([, , , , isName]) => isName;
const PLACES: Part = (word) => TITLE(word) && word[0].startsWith(PLACE_MARK);
const PLAIN: Part = ([, , , , isName]) => !isName;

/** Keeps a report of three words from looking very like any that shares one. */
const LEAST_LENGTH = 1;
/** One victim, flaw or set of indicators stays in the news for weeks, so for it time passes this many times more slowly. */
const LASTING = 5;

const TEMPLATE_LIKENESS = 0.4;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const mean = (values: number[]) => sum(values) / values.length;

function cosine(a: Subject, b: Subject, part: Part): number {
  let [product, ours, theirs] = [0, LEAST_LENGTH, LEAST_LENGTH];
  for (const word of a.card.words) {
    if (!part(word)) continue;
    const other = b.words.get(word[0]);
    ours += word[1] ** 2;
    if (other && part(other)) product += word[1] * other[1];
  }
  for (const word of b.card.words) if (part(word)) theirs += word[1] ** 2;
  return product / Math.sqrt(ours * theirs);
}

const likeness = (a: Subject, b: Subject) => cosine(a, b, ALL);

/** Likeness to the members taken as one text, in which what they agree on stands out. */
function pooledLikeness({ card }: Subject, members: Subject[]): number {
  const pooled = new Map<string, number>();
  for (const { card } of members) {
    const length = Math.sqrt(sum(card.words.map(([, weight]) => weight ** 2)));
    for (const [stem, weight] of card.words) pooled.set(stem, (pooled.get(stem) ?? 0) + weight / length);
  }
  const product = sum(card.words.map(([stem, weight]) => weight * (pooled.get(stem) ?? 0)));
  const ours = sum(card.words.map(([, weight]) => weight ** 2)) + LEAST_LENGTH;
  return product && product / Math.sqrt(ours * sum([...pooled.values()].map((weight) => weight ** 2)));
}

const uses = (side: Subject[], stem: string) => side.some(({ words }) => words.has(stem));

/** How much of a title the other side repeats anywhere. */
function titleCover({ card }: Subject, others: Subject[]): number {
  const title = card.words.filter(TITLE);
  const weightOf = (words: WeighedWord[]) => sum(words.map(([, weight]) => weight ** 2));
  return weightOf(title.filter(([stem]) => uses(others, stem))) / (weightOf(title) + LEAST_LENGTH);
}

/** The rarest name in a title that the other side uses, or never uses: the product or company that it is about. */
function titleName({ card }: Subject, others: Subject[], isUsed: boolean): number {
  const names = card.words.filter((word) => TITLE(word) && NAMES(word) && uses(others, word[0]) === isUsed);
  return Math.max(0, ...names.map(([, , rarity]) => rarity));
}

function isElsewhere({ card }: Subject, others: Subject[]): boolean {
  const places = card.words.filter(PLACES);
  return places.length > 0 && !places.some(([stem]) => uses(others, stem));
}

/** One publisher's advisories repeat their wording, and differ only in the product or the flaws that they name. */
export function fillOneTemplate(a: Subject, b: Subject): boolean {
  if (a.card.publisher !== b.card.publisher || cosine(a, b, PLAIN) < TEMPLATE_LIKENESS) return false;
  const [ours, theirs] = [a.card.cves, b.card.cves];
  if (ours.length > 0 && theirs.length > 0) return !ours.some((id) => theirs.includes(id));
  return Math.min(titleName(a, [b], false), titleName(b, [a], false)) > 0;
}

/** The inputs of the decision whether a report tells of the occurrence that these members do. */
export function signalsOf(report: Subject, members: Subject[], evidence: Evidence): Signals {
  const { card } = report;
  const alike = members.map((member) => likeness(report, member));
  const closest = members[alike.indexOf(Math.max(...alike))] ?? report;
  const best = (measure: (member: Subject) => number) => Math.max(...members.map(measure));
  const covers = [titleCover(report, members), best((member) => titleCover(member, [report]))];
  const shared = card.words.filter(([stem]) => closest.words.has(stem));
  const differ = (inCommon: unknown[], list: 'cves' | 'actors' | 'malware') =>
    Number(inCommon.length === 0 && card[list].length > 0 && members.some((member) => member.card[list].length > 0));
  const threats = [...evidence.actors, ...evidence.malware];
  const sameVictim = evidence.victims.length > 0;
  const namesVictim = members.some(
    (member) => report.victims.some((v) => mentions(member, v)) || member.victims.some((v) => mentions(report, v)),
  );
  const cveShare = best(
    ({ card: { cves } }) =>
      cves.filter((id) => card.cves.includes(id)).length / Math.max(1, cves.length, card.cves.length),
  );
  const indicatorShare = evidence.indicators / Math.max(1, card.indicators.length, closest.card.indicators.length);
  const pace = sameVictim || cveShare >= 0.5 || evidence.indicators > 1 ? LASTING : 1;
  const first = members.reduce((a, b) => (b.card.publishedAt < a.card.publishedAt ? b : a));
  const isSamePublisher = (member: Subject) => card.publisher !== '' && member.card.publisher === card.publisher;
  const samePublisher = Number(isSamePublisher(closest));
  const otherName = Math.min(titleName(report, members, false), titleName(closest, [report], false));

  return [
    ['bias', 1],
    ['closest wording', 3 * Math.sqrt(Math.max(...alike))],
    ['average wording', 3 * Math.sqrt(mean(alike))],
    ['title wording', 3 * best((member) => cosine(report, member, TITLE))],
    ['names', 3 * best((member) => cosine(report, member, NAMES))],
    ['words other than names', 3 * Math.sqrt(best((member) => cosine(report, member, PLAIN)))],
    ['rare words in common', Math.log1p(sum(shared.map(([, , rarity]) => rarity ** 3)))],
    ['title less repeated', 3 * Math.min(...covers)],
    ['title more repeated', 3 * Math.max(...covers)],
    ['same name in titles', Math.min(titleName(report, members, true), titleName(closest, [report], true))],
    ['other name in titles', otherName],
    ['same victim', Number(sameVictim)],
    ['victim named', Number(sameVictim || namesVictim)],
    ['same vulnerabilities', cveShare],
    ['other vulnerabilities', differ(evidence.cves, 'cves')],
    ['same actor or malware', Number(threats.length > 0)],
    ['other actor', differ(threats, 'actors')],
    ['other malware', differ(threats, 'malware')],
    ['indicators in common', Math.log1p(evidence.indicators)],
    ['share of indicators', indicatorShare],
    ['linked', Number(evidence.linked)],
    ['days apart', Math.log1p(evidence.days / pace)],
    ['first wording', 3 * Math.sqrt(likeness(report, first))],
    ['days since first', Math.log1p(Math.max(0, card.publishedAt - first.card.publishedAt) / DAY / pace)],
    ['reports of the same publisher', Math.log2(1 + members.filter(isSamePublisher).length)],
    ['same publisher', samePublisher],
    ['one template', samePublisher * otherName],
    ['other place in titles', Number(isElsewhere(report, members) && members.some((m) => isElsewhere(m, [report])))],
    ['same place in titles', Number(card.words.filter(PLACES).some(([stem]) => members.some((m) => inTitle(m, stem))))],
    [
      'only one is threat news',
      Number(members.every((m) => (m.card.eventClass === 'other') !== (card.eventClass === 'other'))),
    ],
    ['pooled wording', 3 * Math.sqrt(pooledLikeness(report, members))],
  ];
}
