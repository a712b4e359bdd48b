import { groupMentions } from '../text/mentions.ts';
import { findPhrases, indexPhrases, type PhraseMatch, phraseAt } from '../text/phrases.ts';
import { splitSentences } from '../text/sentences.ts';
import { isCapitalised, type Token, tokenize } from '../text/tokens.ts';
import areas from './data/areas.json' with { type: 'json' };
import data from './data/places.json' with { type: 'json' };
import { nameReader } from './vocabulary.ts';

export interface PlaceMention {
  /** An ISO 3166-1 alpha-2 code or a STIX `region-ov` value. */
  code: string;
  from: number;
  to: number;
  /** A "part" is a city or state, which stands for its country. */
  form: 'name' | 'demonym' | 'part';
}

export interface CountryMention {
  code: string;
  mentions: string[];
}

type Spellings = Record<string, string[]>;

const ENGLISH = new Intl.DisplayNames('en', { type: 'region' });
export const COUNTRIES = data.countryCodes.split(' ');
const COUNTRY_NAMES = new Map(COUNTRIES.map((code) => [code, ENGLISH.of(code)]));
const COUNTRY_CODES = new Set(COUNTRIES);
const AREAS = new Map(Object.entries<string[]>(data.areas));
/** After the UN's M49 scheme, which STIX follows. */
const MEMBERS = new Map(Object.entries(areas).map(([area, members]) => [area, members.split(' ')]));
const AREA_AROUND = new Map(
  [...MEMBERS].flatMap(([area, members]) => members.map((member) => [member, area] as const)),
);
const ALIASES: Spellings = data.aliases;
const LANGUAGE_WORDS = new Set(data.languageWords);

const NAMES: [code: string, names: string[]][] = [
  ...[...COUNTRY_CODES].map((code): [string, string[]] => [code, [regionName(code), ...(ALIASES[code] ?? [])]]),
  ...AREAS,
];

type Place = Pick<PlaceMention, 'code' | 'form'>;
const listed = (spellings: [string, string[]][], form: Place['form']) =>
  spellings.map(([code, phrases]): [Place, string[]] => [{ code, form }, phrases]);

const PLACES = indexPhrases<Place | null>([
  [null, data.lookAlikes],
  ...listed(NAMES, 'name'),
  ...listed(Object.entries(data.demonyms), 'demonym'),
  ...listed(Object.entries(data.parts), 'part'),
]);

/** The region that a filter means by a code, a STIX value or a plain name, in any letter case. */
export const readRegion = nameReader(NAMES.map(([code, names]) => [code, [code, ...names]]));

export function regionName(code: string): string {
  return COUNTRY_NAMES.get(code) ?? AREAS.get(code)?.[0] ?? code;
}

/** A place and the areas that hold it, from the smallest. */
export function withWiderAreas(code: string): string[] {
  const area = AREA_AROUND.get(code);
  return area ? [code, ...withWiderAreas(area)] : [code];
}

/** A place, and all the smaller areas and the countries inside it. */
export const placesWithin = (code: string): string[] => [code, ...(MEMBERS.get(code) ?? []).flatMap(placesWithin)];

export function isCountry(code: string): boolean {
  return COUNTRY_CODES.has(code);
}

export function readCountry(typed: string): string | null {
  const code = readRegion(typed);
  return code && isCountry(code) ? code : null;
}

/** Every country that a text names or gives as a nationality, whatever part it plays, in order of first appearance. */
export function findCountries(text: string): CountryMention[] {
  return groupMentions(countrySpellings(text)).map(([code, mentions]) => ({ code, mentions }));
}

export function findPlaces(tokens: readonly Token[]): PlaceMention[] {
  return findPhrases(PLACES, tokens)
    .map((match) => asPlace(tokens, match))
    .filter((place) => place !== null);
}

export function placeAt(tokens: readonly Token[], from: number): PlaceMention | null {
  const match = phraseAt(PLACES, tokens, from);
  return match && asPlace(tokens, match);
}

function asPlace(tokens: readonly Token[], { from, to, values }: PhraseMatch<Place | null>): PlaceMention | null {
  const place = values[0];
  return place && isWrittenAsPlace(tokens, from, to) ? { code: place.code, form: place.form, from, to } : null;
}

function* countrySpellings(text: string): Generator<[string, string]> {
  for (const sentence of splitSentences(text)) {
    const tokens = tokenize(sentence.text);
    for (const { code, form, from, to } of findPlaces(tokens)) {
      if (form === 'part' || !isCountry(code)) continue;
      yield [code, sentence.text.slice(tokens[from]?.start, tokens[to - 1]?.end)];
    }
  }
}

/** Rules out "turkey", "Contact Us", "US$5", "en-US" and "Russian-speaking". */
function isWrittenAsPlace(tokens: readonly Token[], from: number, to: number): boolean {
  const last = tokens[to - 1];
  const next = tokens[to];
  if (!last || !isCapitalised(last) || (next && LANGUAGE_WORDS.has(next.key))) return false;
  if (last.text.length > 2 || to - from > 1) return true;
  const isLocale =
    last.hyphenated && tokens[from - 1]?.text.length === 2 && !/[A-Z]/.test(tokens[from - 1]?.text ?? '');
  return last.text === last.text.toUpperCase() && !isLocale && !(next?.key === '$' && next.start === last.end);
}
