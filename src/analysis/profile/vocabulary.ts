/** The form in which a typed name is compared: "Côte d’Ivoire", "cote-d'ivoire" and "COTE DIVOIRE" are alike. */
export function foldName(typed: string): string {
  return typed
    .normalize('NFD')
    .toLowerCase()
    .replace(/^\s*the /, '')
    .replaceAll('&', 'and')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Makes a reader from each value's spellings. Where two values share a spelling, the first keeps it. */
export function nameReader(spellings: [value: string, names: string[]][]): (typed: string) => string | null {
  const entries = spellings.flatMap(([value, names]) => names.map((name) => [foldName(name), value] as const));
  const values = new Map(entries.reverse());
  return (typed) => values.get(foldName(typed)) ?? null;
}
