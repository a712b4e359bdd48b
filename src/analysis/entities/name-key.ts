const PLAIN = /^[a-z\d]*$/;

/** What the spellings of one name have in common: "APT 29", "apt-29" and "APT29" share a key. */
export function nameKey(name: string): string {
  const lower = name.toLowerCase();
  if (PLAIN.test(lower)) return lower;
  const folded = name.normalize('NFKD').toLowerCase();
  return folded.replace(/[^\p{L}\p{N}]+/gu, '') || folded;
}
