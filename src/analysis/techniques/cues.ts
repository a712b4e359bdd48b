import { knownTechniques } from '../identifiers/attack-ids.ts';
import data from './data/cues.json' with { type: 'json' };
import words from './data/words.json' with { type: 'json' };
import { stemOf, stemReader } from './stems.ts';

/**
 * A wording that points to a technique. In the data file, `a/b` is a choice of words, `@name` a class of words, `+` joins
 * phrases that stand near each other in any order. A leading `!` marks a decisive cue, and `?` a loose one.
 */
export interface Cue {
  id: string;
  parent: string;
  wording: string;
  /** A decisive cue means nothing else, a firm one seldom does, and a loose one is too common to count alone. */
  strength: 'decisive' | 'firm' | 'loose';
  phrases: Phrase[];
}

interface Phrase {
  number: number;
  /** The stems allowed at each place. */
  choices: Set<Stem>[];
  /** The cues that are tried when this phrase is seen. */
  cues: Cue[];
  /** For each of them, the number of its last phrase, whose absence rules out nearly all. */
  needs: number[];
}

/** The stems that cues use are numbered, since numbers are far quicker to look up. All others are `UNLISTED`. */
type Stem = number;

/** The phrases that start with one stem. Nearly all are ruled out by the stem after it. */
interface Opening {
  /** Those of one word. */
  alone: Phrase[];
  /** The longer ones, among those of one word. */
  byNext: Map<Stem, Phrase[]>;
}

const UNLISTED: Stem = 0;
const CLASSES: Record<string, string> = data.classes;
const MARKS: Record<string, Cue['strength']> = { '!': 'decisive', '?': 'loose' };
/** How many words may lie between the start of a cue's first phrase and the start of each other one. */
const REACH = 9;

const numbers = new Map<string, Stem>();
const listStem = (stem: string) => numbers.getOrInsertComputed(stem, () => numbers.size + 1);
const listWord = (word: string) => listStem(stemOf(word));

const END = listStem('');
const THREAT_WORDS = new Set(words.threats.split(' ').map(listWord));
const phrasesByWording = new Map<string, Phrase>();
/** By the number of their first stem. */
const openings: Opening[] = [];
let phraseCount = 0;

for (const [id, wordings] of Object.entries(data.cues)) {
  for (const wording of wordings) {
    const strength = MARKS[wording.charAt(0)] ?? 'firm';
    addCue(id, wording, strength, wording.replace(/^[!?]/, '').split(' + ').map(phraseFor));
  }
}
const listStemsOf = stemReader(listStem);
for (const { id, name } of knownTechniques()) {
  const stems = listStemsOf(name.toLowerCase());
  // Short names and those of sub-techniques are often everyday wording: "Web Service", "Multi-Factor Authentication".
  const strength = stems.length > 2 && !id.includes('.') ? 'firm' : 'loose';
  if (stems.length > 1) addCue(id, 'name', strength, [addPhrase(stems.map((stem) => new Set([stem])))]);
}

/** Where each phrase starts in the sentence at hand, by its number. A Map for each sentence made a tenth of all garbage. */
const places = new Array<number[] | null>(phraseCount).fill(null);

/** The stems of a lower-case passage. */
export const stemsOf = stemReader((stem) => numbers.get(stem) ?? UNLISTED);

export const speaksOfThreats = (stems: readonly Stem[]) => stems.some((stem) => THREAT_WORDS.has(stem));

/** The cues that a sentence holds, each once. */
export function findCues(stems: readonly Stem[]): Cue[] {
  const seen: Phrase[] = [];
  for (let at = 0; at < stems.length; at += 1) {
    const opening = openings[stems[at] as Stem];
    if (!opening) continue;
    for (const phrase of opening.byNext.get(stems[at + 1] ?? END) ?? opening.alone) {
      if (!continuesAt(phrase, stems, at)) continue;
      const starts = places[phrase.number];
      if (starts) starts.push(at);
      else {
        places[phrase.number] = [at];
        seen.push(phrase);
      }
    }
  }
  const found: Cue[] = [];
  for (const { cues, needs } of seen) {
    for (let at = 0; at < needs.length; at += 1) {
      if (places[needs[at] as number] && isComplete(cues[at] as Cue)) found.push(cues[at] as Cue);
    }
  }
  for (const { number } of seen) places[number] = null;
  return found;
}

function continuesAt({ choices }: Phrase, stems: readonly Stem[], at: number): boolean {
  for (let next = 2; next < choices.length; next += 1) {
    if (!choices[next]?.has(stems[at + next] ?? END)) return false;
  }
  return true;
}

/** Whether each other phrase of a cue stands near one of the places where its first starts. */
function isComplete({ phrases }: Cue): boolean {
  const [first] = phrases as [Phrase];
  return phrases.every((phrase) => phrase === first || areNear(places[first.number] ?? [], places[phrase.number]));
}

function areNear(starts: number[], others: number[] | null | undefined): boolean {
  return others?.some((other) => starts.some((start) => start !== other && Math.abs(start - other) <= REACH)) ?? false;
}

function addCue(id: string, wording: string, strength: Cue['strength'], phrases: Phrase[]): void {
  phrases[0]?.cues.push({ id, parent: id.slice(0, 5), wording, strength, phrases });
  phrases[0]?.needs.push(phrases.at(-1)?.number ?? 0);
}

function phraseFor(wording: string): Phrase {
  const known = phrasesByWording.get(wording);
  if (known) return known;
  const choices = wording.replace(/@\w+/g, (name) => CLASSES[name] ?? name).split(' ');
  const phrase = addPhrase(choices.map((choice) => new Set(choice.split('/').map(listWord))));
  phrasesByWording.set(wording, phrase);
  return phrase;
}

function addPhrase(choices: Set<Stem>[]): Phrase {
  const phrase = { number: phraseCount++, choices, cues: [], needs: [] };
  const [firsts = [], seconds] = choices;
  for (const stem of firsts) {
    openings[stem] ??= { alone: [], byNext: new Map() };
    const { alone, byNext } = openings[stem];
    const lists = seconds
      ? [...seconds].map((next) => byNext.getOrInsertComputed(next, () => [...alone]))
      : [alone, ...byNext.values()];
    for (const list of lists) list.push(phrase);
  }
  return phrase;
}
