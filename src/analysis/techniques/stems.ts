import words from './data/words.json' with { type: 'json' };

const SKIPPED = new Set(words.skipped.split(' '));
const COMMAND_AND_CONTROL = /\bc&(?:amp;)?c\b|command[ -](?:and|&)[ -]control/g;
// Punctuation always splits, unlike in text/tokens.ts: `cmd.exe` and a registry path must give up their words.
const WORD = /[a-z][a-z\d]*/g;
// A link's words say nothing of what the sentence describes, and its scheme would read as a mention of HTTP.
const LINK = /h[tx]{2}ps?\[?:\]?\/\/\S*/g;
const LONGEST_WORD = 30;
const MAX_REMEMBERED = 50_000;
const remembered = new Map<string, string>();

/** The stems of a lower-case passage, without articles and the like. */
export function stemsOf(passage: string): string[] {
  const stems: string[] = [];
  for (const word of passage.replace(LINK, ' ').replace(COMMAND_AND_CONTROL, 'c2').match(WORD) ?? []) {
    if (word.length > LONGEST_WORD) continue;
    const stem = stemOf(word);
    if (stem) stems.push(stem);
  }
  return stems;
}

/** Empty for a word that is skipped. */
export function stemOf(word: string): string {
  let stem = remembered.get(word);
  if (stem === undefined) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    // The word is a slice, which would keep the text it came from alive.
    const copy = [...word].join('');
    stem = SKIPPED.has(copy) ? '' : stripEnding(copy);
    remembered.set(copy, stem);
  }
  return stem;
}

function stripEnding(word: string): string {
  if (word.length < 4 || word === 'https') return word;
  if (word === 'used' || word === 'using') return 'use';
  return word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=..[^su])s$/, '')
    .replace(/(?<=.{5})at(?:e|ed|ing|ion)$|(?<=.{4}[st])ion$|(?<=.{3})(?<!^str)(?:ing|ed|e)$/, '')
    .replace(/(?<=..)([gnpt])\1$/, '$1');
}
