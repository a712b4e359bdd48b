/** Nearly every word of a text passes here, and a loop is several times quicker than a pattern. */
export function isPlainKey(text: string): boolean {
  for (let at = 0; at < text.length; at += 1) {
    const code = text.charCodeAt(at);
    if (code > 122 || (code < 97 && (code < 48 || code > 57))) return false;
  }
  return true;
}

/** What the spellings of one name have in common: "APT 29", "apt-29" and "APT29" share a key. */
export function nameKey(name: string): string {
  const lower = name.toLowerCase();
  if (isPlainKey(lower)) return lower;
  const folded = name.normalize('NFKD').toLowerCase();
  return folded.replace(/[^\p{L}\p{N}]+/gu, '') || folded;
}
