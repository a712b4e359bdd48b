import { knownTechniques } from '../identifiers/attack-ids.ts';
import data from './data/cues.json' with { type: 'json' };
import { stemOf, stemsOf } from './stems.ts';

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
  /** The stems allowed at each place. */
  choices: Set<string>[];
  /** The cues that are tried when this phrase is seen. */
  cues: Cue[];
}

const CLASSES: Record<string, string> = data.classes;
const MARKS: Record<string, Cue['strength']> = { '!': 'decisive', '?': 'loose' };
/** How many words may lie between the start of a cue's first phrase and the start of each other one. */
const REACH = 9;

const phrasesByWording = new Map<string, Phrase>();
const phrasesByFirstWord = new Map<string, Phrase[]>();

for (const [id, wordings] of Object.entries(data.cues)) {
  for (const wording of wordings) {
    const strength = MARKS[wording.charAt(0)] ?? 'firm';
    addCue(id, wording, strength, wording.replace(/^[!?]/, '').split(' + ').map(phraseFor));
  }
}
for (const { id, name } of knownTechniques()) {
  const stems = stemsOf(name.toLowerCase());
  // Short names and those of sub-techniques are often everyday wording: "Web Service", "Multi-Factor Authentication".
  const strength = stems.length > 2 && !id.includes('.') ? 'firm' : 'loose';
  if (stems.length > 1) addCue(id, 'name', strength, [addPhrase(stems.map((stem) => new Set([stem])))]);
}

/** The cues that a sentence holds, each once. */
export function findCues(stems: readonly string[]): Cue[] {
  const places = new Map<Phrase, number[]>();
  stems.forEach((stem, at) => {
    for (const phrase of phrasesByFirstWord.get(stem) ?? []) {
      if (!continuesAt(phrase, stems, at)) continue;
      const seen = places.get(phrase);
      if (seen) seen.push(at);
      else places.set(phrase, [at]);
    }
  });
  const found: Cue[] = [];
  for (const [first, starts] of places) {
    for (const cue of first.cues) {
      if (cue.phrases.every((phrase) => phrase === first || areNear(starts, places.get(phrase)))) found.push(cue);
    }
  }
  return found;
}

function continuesAt({ choices }: Phrase, stems: readonly string[], at: number): boolean {
  for (let next = 1; next < choices.length; next += 1) {
    if (!choices[next]?.has(stems[at + next] ?? '')) return false;
  }
  return true;
}

function areNear(starts: number[], others: number[] | undefined): boolean {
  return others?.some((other) => starts.some((start) => start !== other && Math.abs(start - other) <= REACH)) ?? false;
}

function addCue(id: string, wording: string, strength: Cue['strength'], phrases: Phrase[]): void {
  phrases[0]?.cues.push({ id, parent: id.slice(0, 5), wording, strength, phrases });
}

function phraseFor(wording: string): Phrase {
  const known = phrasesByWording.get(wording);
  if (known) return known;
  const choices = wording.replace(/@\w+/g, (name) => CLASSES[name] ?? name).split(' ');
  const phrase = addPhrase(choices.map((choice) => new Set(choice.split('/').map(stemOf))));
  phrasesByWording.set(wording, phrase);
  return phrase;
}

function addPhrase(choices: Set<string>[]): Phrase {
  const phrase = { choices, cues: [] };
  for (const stem of choices[0] ?? []) {
    phrasesByFirstWord.set(stem, phrasesByFirstWord.get(stem)?.concat(phrase) ?? [phrase]);
  }
  return phrase;
}
