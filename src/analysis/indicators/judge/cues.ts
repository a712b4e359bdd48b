import cues from '../data/cues.json' with { type: 'json' };

export type Cue = keyof typeof cues;

/** A pattern for any phrase of the given lists, as whole words. */
export function anyOf(...lists: Cue[]): string {
  return String.raw`\b(?:${lists.flatMap((list) => cues[list]).join('|')})(?![a-z\d])`;
}

/** Writes a case-blind pattern with no doubled backslashes. A space stands for any white space, as text may be wrapped. */
export function phrase(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  const source = String.raw(strings, ...parts).replace(/\\.|\[(?:\\.|[^\]])*\]| /g, (token) =>
    token === ' ' ? String.raw`(?:\s{1,4})` : token,
  );
  return new RegExp(source, 'i');
}
