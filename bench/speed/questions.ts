import { splitWords } from '../../src/analysis/search/words.ts';
import { DAY, formatDate, MILLISECOND } from '../../src/platform/time.ts';
import { drawsFrom } from '../support/synthetic.ts';
import type { Corpus } from './corpus.ts';
import { nth } from './sampling.ts';
import type { Stock } from './stock.ts';

const SURVEYED = 3000;
const isPlain = (word: string) => /^[a-z\d]+$/.test(word);

function surveyWords({ stored }: Corpus) {
  const stride = Math.ceil(stored.length / SURVEYED);
  const texts = stored.filter((_, at) => at % stride === 0).map(({ title, text }) => splitWords(`${title} ${text}`));
  const counts = new Map<string, number>();
  for (const words of texts) for (const word of new Set(words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const band = (least: number, most: number) =>
    [...counts].flatMap(([word, count]) =>
      isPlain(word) && count >= least * texts.length && count < most * texts.length ? word : [],
    );
  return { texts, common: band(0.1, 2), middling: band(0.005, 0.1), rare: band(0, 0.005) };
}

const surveys = new Map<Corpus, ReturnType<typeof surveyWords>>();

export const wordsOf = ({ stage: { corpus } }: Stock) => surveys.getOrInsertComputed(corpus, () => surveyWords(corpus));

export const isCountry = (region: string) => /^[A-Z]{2}$/.test(region);

/** What a question is made of. Words follow from the seed alone, so each store is asked for the same. */
function partsFrom(stock: Stock, seed: string) {
  const { below, pick } = drawsFrom(seed);
  const { texts, ...bands } = wordsOf(stock);
  // In quotes, even "the" is sought.
  const word = (band: keyof typeof bands) => `"${pick(bands[band])}"`;
  // biome-ignore lint/suspicious/noExplicitAny: rows as the API gives them
  const named = (valuesOf: (event: any) => string[]) => [nth(stock.events.rows.flatMap(valuesOf), below(2 ** 30))];

  function phrase(length: number): string {
    const words = nth(texts, below(texts.length));
    const from = below(Math.max(1, words.length - length));
    const run = words.slice(from, from + length);
    return run.length === length && run.every(isPlain) ? `"${run.join(' ')}"` : phrase(length);
  }

  function month() {
    const from = Date.parse(nth(stock.events.rows, below(2 ** 30)).first_reported_at) * MILLISECOND;
    return { date_from: formatDate(from), date_to: formatDate(from + 30 * DAY) };
  }

  return {
    pick,
    word,
    phrase,
    month,
    frequent: () => word(below(2) ? 'common' : 'middling'),
    sectors: () => named(({ sectors }) => sectors),
    countries: () => named(({ regions }) => regions.filter(isCountry)),
    techniques: () => named(({ techniques }) => techniques.map(({ id }: { id: string }) => id)),
    actors: () => [nth(stock.entries['threat-actors'], below(20)).id],
    absent: () => `absent${below(1e6)}`,
  };
}

const KINDS: Record<string, (parts: ReturnType<typeof partsFrom>) => object> = {
  'A common word (over 10% of reports)': ({ word }) => ({ free_text: word('common') }),
  'A middling word (0.5% to 10%)': ({ word }) => ({ free_text: word('middling') }),
  'A rare word': ({ word }) => ({ free_text: word('rare') }),
  'An absent word': ({ absent }) => ({ free_text: absent() }),
  'Two common words': ({ word }) => ({ free_text: `${word('common')} ${word('common')}` }),
  'A common and a middling word': ({ word }) => ({ free_text: `${word('common')} ${word('middling')}` }),
  'Two middling words': ({ word }) => ({ free_text: `${word('middling')} ${word('middling')}` }),
  'A phrase of two words from a report': ({ phrase }) => ({ free_text: phrase(2) }),
  'A phrase of four words from a report': ({ phrase }) => ({ free_text: phrase(4) }),
  'A phrase of two common words at random': ({ word }) => ({
    free_text: (word('common') + word('common')).replace('""', ' '),
  }),
  'A word without a common one': ({ word }) => ({ free_text: `${word('middling')} -${word('common')}` }),
  'Only an exclusion': ({ word }) => ({ free_text: `-${word('common')}` }),
  'A word, a sector and a country': ({ frequent, sectors, countries }) => ({
    free_text: frequent(),
    target_sectors: sectors(),
    target_countries: countries(),
  }),
  'A word and a technique': ({ frequent, techniques }) => ({ free_text: frequent(), techniques: techniques() }),
  'A word and an actor': ({ frequent, actors }) => ({ free_text: frequent(), threat_actor_ids: actors() }),
  'A word in what is relevant': ({ frequent }) => ({ free_text: frequent(), relevant: true }),
  'A word in a past month': ({ frequent, month }) => ({ free_text: frequent(), ...month() }),
  'A region': ({ pick }) => ({ target_regions: [pick(['europe', 'asia', 'americas', 'africa'])] }),
  'ANY of a word, a technique and a country': ({ word, techniques, countries }) => ({
    free_text: word('middling'),
    techniques: techniques(),
    target_countries: countries(),
    match_logic: 'ANY',
  }),
};

export const QUESTION_KINDS = Object.keys(KINDS);

/** The criteria of a search: of one kind, or of each in turn. */
export const questionAt = (stock: Stock, index: number, kind = nth(QUESTION_KINDS, index)) =>
  KINDS[kind]?.(partsFrom(stock, `${kind} ${index} ${stock.name}`));
