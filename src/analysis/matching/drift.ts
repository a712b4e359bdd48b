import { DAY } from '../../platform/time.ts';
import { type Evidence, inTitle, type Subject } from './evidence.ts';
import { haveOneAuthor } from './notes.ts';
import { PLACE_MARK } from './words.ts';

/** So many reports show what an occurrence is about. */
const ESTABLISHED = 4;
/** A word that this share of them use belongs to its theme. */
const AGREED = 0.5;
const LEAST_THEME = 0.3;
const LEAST_THEME_IN_TITLE = 0.1;
const SILENCE_DAYS = 30;

/** The words that most of these reports use, each with its squared mean weight. A place has many stories, so it is left out. */
function themeOf(members: Subject[]): [stem: string, weight: number][] {
  const uses = new Map<string, { count: number; total: number }>();
  for (const { card } of members) {
    for (const [stem, weight] of card.words) {
      const { count, total } = uses.get(stem) ?? { count: 0, total: 0 };
      uses.set(stem, { count: count + 1, total: total + weight });
    }
  }
  return [...uses].flatMap(([stem, { count, total }]): [string, number][] =>
    count >= members.length * AGREED && !stem.startsWith(PLACE_MARK) ? [[stem, (total / members.length) ** 2]] : [],
  );
}

/** Among many reports one will resemble a stranger by chance, so a newcomer must speak of what most of them do. */
export function missesTheme(report: Subject, members: Subject[]): boolean {
  if (members.length < ESTABLISHED) return false;
  const theme = themeOf(members);
  const weightOf = (isUsed: (stem: string) => boolean) =>
    theme.reduce((sum, [stem, weight]) => sum + (isUsed(stem) ? weight : 0), 0);
  const whole = weightOf(() => true);
  return (
    weightOf((stem) => report.words.has(stem)) < whole * LEAST_THEME ||
    // A digest tells of the story too, but not in its title. A note's title is often a mere label.
    (!report.card.isNote && weightOf((stem) => inTitle(report, stem)) < whole * LEAST_THEME_IN_TITLE)
  );
}

export function differInTheme(ours: Subject[], theirs: Subject[]): boolean {
  const [few, many] = ours.length < theirs.length ? [ours, theirs] : [theirs, ours];
  return few.filter((report) => missesTheme(report, many)).length >= few.length / 2;
}

/** After weeks of silence, a victim's name with a new name beside it is likelier a second attack than a follow-up. */
export function breaksSilenceAnew(report: Subject, members: Subject[], evidence: Evidence): boolean {
  const { days, cves, actors, malware, indicators, linked } = evidence;
  if (days <= SILENCE_DAYS || linked || indicators + cves.length + actors.length + malware.length > 0) return false;
  if (report.card.isNote && members.some((member) => haveOneAuthor(report, member))) return false;
  return report.card.words.some(
    ([stem, , , isInTitle, isName]) => isInTitle && isName && !members.some(({ words }) => words.has(stem)),
  );
}

/** Two runs of news weeks apart. A later report on their victim fits both, without showing them to be one. */
export const arePartedBySilence = (ours: Subject[], theirs: Subject[]) =>
  ours.every(({ card: a }) =>
    theirs.every(
      ({ card: b }) =>
        a.form === 'story' && b.form === 'story' && Math.abs(a.publishedAt - b.publishedAt) > SILENCE_DAYS * DAY,
    ),
  );
