import { DAY, type Micros } from '../../platform/time.ts';
import type { Signature } from './signature.ts';

export type WeighedWord = [stem: string, weight: number, rarity: number, inTitle: 0 | 1, isName: 0 | 1];

/** A signature as it is filed: its words weighed by how rare they were when it arrived, the heaviest first. */
export interface Card extends Omit<Signature, 'words'> {
  publishedAt: Micros;
  words: WeighedWord[];
}

/** How many recent occurrences opened with each word. Counting every report would make a big story's own names common. */
type WordCount = (stem: string) => number;

const PERIOD = 14 * DAY;

export const periodOf = (publishedAt: Micros) => Math.floor(publishedAt / PERIOD);

/** Words are counted by period, since what everyone writes of this month is rare in the archive and yet tells nothing. */
export const recentPeriods = (publishedAt: Micros) => [periodOf(publishedAt) - 1, periodOf(publishedAt)];

/** Counted for every occurrence, and so their number. */
export const EVERY_OCCURRENCE = '*';

/** The prior shares weigh as much as this many occurrences, so that an empty store has a sense of what is rare. */
const PRIOR_OCCURRENCES = 100;
/** No word is rarer than this, so that a large archive weighs words as a small one does. */
const LEAST_SHARE = 0.007;
const MAX_WORDS = 48;

const rounded = (value: number) => Math.round(value * 100) / 100;

export function cardOf(signature: Signature, publishedAt: Micros, countOf: WordCount): Card {
  const occurrences = countOf(EVERY_OCCURRENCE) + PRIOR_OCCURRENCES;
  const words = signature.words.map(({ stem, prominence, priorShare, inTitle, isName }): WeighedWord => {
    const share = (countOf(stem) + priorShare * PRIOR_OCCURRENCES) / occurrences;
    const rarity = Math.max(0.05, Math.log(share + LEAST_SHARE) / Math.log(LEAST_SHARE));
    return [stem, rounded(prominence ** 0.75 * rarity ** 1.5), rounded(rarity), inTitle ? 1 : 0, isName ? 1 : 0];
  });
  return { ...signature, publishedAt, words: words.sort((a, b) => b[1] - a[1]).slice(0, MAX_WORDS) };
}

/** What a report that opens an occurrence adds to the counts. A gang's posts come by the thousand, in one wording. */
export const countedWords = ({ form, words }: Signature) =>
  form === 'story' ? [EVERY_OCCURRENCE, ...words.map(({ stem }) => stem)] : [];
