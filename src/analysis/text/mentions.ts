/** Groups spellings by what they name, in order of first appearance and without repeats. */
export function groupMentions(found: Iterable<readonly [id: string, spelling: string]>): [id: string, string[]][] {
  const spellings = new Map<string, Set<string>>();
  for (const [id, spelling] of found) spellings.set(id, (spellings.get(id) ?? new Set<string>()).add(spelling));
  return Array.from(spellings, ([id, distinct]) => [id, [...distinct]]);
}
