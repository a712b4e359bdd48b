import { type Token, tokenize } from './tokens.ts';

/** A phrase found at tokens `from` up to but not including `to`, with every value it was listed under. */
export interface PhraseMatch<T> {
  from: number;
  to: number;
  values: readonly T[];
}

/** A trie of token keys, so that a lookup costs the same however many phrases are listed. */
export interface PhraseIndex<T> {
  next: Map<string, PhraseIndex<T>>;
  values: T[];
}

/** In a phrase, "a/b" offers a choice of words: "data leak/leaks" lists two phrases. */
export function indexPhrases<T>(groups: Iterable<readonly [value: T, phrases: readonly string[]]>): PhraseIndex<T> {
  const root: PhraseIndex<T> = { next: new Map(), values: [] };
  for (const [value, phrases] of groups) {
    for (const phrase of phrases.flatMap(expandChoices)) {
      const { values } = tokenize(phrase).reduce((node, token) => branch(node, token.key), root);
      if (!values.includes(value)) values.push(value);
    }
  }
  return root;
}

/** Indexes a word list of the form `{ label: phrases }` by its labels. */
export function indexLexicon<Label extends string>(lexicon: Record<Label, readonly string[]>): PhraseIndex<Label> {
  return indexPhrases(Object.entries(lexicon) as [Label, readonly string[]][]);
}

/** The longest phrase that starts at a token. */
export function phraseAt<T>(index: PhraseIndex<T>, tokens: readonly Token[], from: number): PhraseMatch<T> | null {
  let match: PhraseMatch<T> | null = null;
  let node: PhraseIndex<T> | undefined = index;
  for (let at = from; node && at < tokens.length; at += 1) {
    node = node.next.get(tokens[at]?.key ?? '');
    if (node?.values.length) match = { from, to: at + 1, values: node.values };
  }
  return match;
}

/** The longest phrases from left to right, never overlapping. */
export function findPhrases<T>(index: PhraseIndex<T>, tokens: readonly Token[]): PhraseMatch<T>[] {
  const matches: PhraseMatch<T>[] = [];
  let from = 0;
  while (from < tokens.length) {
    const match = phraseAt(index, tokens, from);
    if (match) matches.push(match);
    from = match?.to ?? from + 1;
  }
  return matches;
}

function branch<T>(node: PhraseIndex<T>, key: string): PhraseIndex<T> {
  const child = node.next.get(key) ?? { next: new Map(), values: [] };
  node.next.set(key, child);
  return child;
}

function expandChoices(phrase: string): string[] {
  return phrase
    .split(' ')
    .reduce((heads, word) => heads.flatMap((head) => word.split('/').map((choice) => `${head} ${choice}`)), ['']);
}
