import { anyOf, phrase } from './cues.ts';
import type { Mention } from './mentions.ts';

const SPEAKS_OF_TOOLS = phrase`legitimate (?:\S{1,30} ){0,5}?${anyOf('toolNouns', 'dualUseTools')}`;
const DUAL_USE_TOOL = phrase`${anyOf('dualUseTools')}`;
const DECEPTIVE = phrase`${anyOf('deceptive')}`;
const ALGORITHM = /\b(?:md5|sha-?\d+|hash)\b/gi;
const FILE_NAME = /[\w.-]{1,80}\.[a-z]\w{1,3}\b/gi;
const MAX_ROW_LENGTH = 200;
const LABEL_WORDS = 4;

/**
 * The hashes that a report gives for everyday administration tools. Malware borrows the names of such tools,
 * so the name alone is not enough: the report must also speak of legitimate ones.
 */
export function legitimateToolHashes(text: string, hashes: readonly Mention[]): Set<string> {
  const found = new Set<string>();
  if (hashes.length === 0 || !SPEAKS_OF_TOOLS.test(text)) return found;
  let namesComeFirst = true;
  let label = '';
  for (const [index, { value, start, end }] of hashes.entries()) {
    const previousEnd = hashes[index - 1]?.end ?? Number.NEGATIVE_INFINITY;
    const nextStart = hashes[index + 1]?.start ?? text.length;
    const before = cells(text.slice(Math.max(0, previousEnd, start - MAX_ROW_LENGTH), start)).at(-1) ?? [];
    const after = cells(text.slice(end, Math.min(nextStart, end + MAX_ROW_LENGTH)))[0] ?? [];
    const leading = before.slice(-LABEL_WORDS).join(' ');
    // With one cell a line, only a table's first row shows on which side of a hash its name stands.
    if (start - previousEnd > MAX_ROW_LENGTH) namesComeFirst = namesFile(leading);
    // A row may give several hashes of one file.
    label = namesComeFirst ? leading || label : after.slice(0, LABEL_WORDS).join(' ');
    if (DUAL_USE_TOOL.test(label.match(FILE_NAME)?.at(-1) ?? label) && !DECEPTIVE.test(label)) found.add(value);
  }
  return found;
}

function namesFile(label: string): boolean {
  return label.match(FILE_NAME) !== null || DUAL_USE_TOOL.test(label);
}

/** The words of each line that has any, without the names of hash algorithms. */
function cells(passage: string): string[][] {
  const lines = passage.replace(ALGORITHM, '').split('\n');
  return lines.map((line) => line.split(/\s+/).filter((word) => /\w/.test(word))).filter((words) => words.length > 0);
}
