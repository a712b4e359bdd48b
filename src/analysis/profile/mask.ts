import data from './data/masking.json' with { type: 'json' };

const PRODUCT_NAMES = new Set(data.productNames);
const FILE_EXTENSIONS = new Set(data.fileExtensions.split(' '));
const DEFANGED_MARK = / ?[[({] ?(\.|dot|@|at|:\/\/|:) ?[\])}] ?|\\(\.)| (dot) (?=[a-z]{2,6}\b)/gi;
const MARKS: Record<string, string> = { dot: '.', at: '@' };
const WORD = /[\p{L}\p{N}](?:[^\s"“”<>]{0,2000}[\p{L}\p{N}/=])?/gu;
const HASH = /[\da-f]{20}|[\da-z]{32}/i;
const ADDRESS =
  /:\/\/|\w@\w|\d\.\d{1,3}\.\d{1,3}\.\d|[\da-f]::|::[\da-f]|(?::[\da-f]{1,4}){4}|\w\/[\w-]{1,99}[/?]\w{1,99}[=.]/i;
const DOTTED_NAME = /[\p{L}\p{N}_-][.。](\p{L}[\p{L}\p{N}-]+)/u;

/**
 * Replaces everything shaped like an indicator with a word for its kind. It judges nothing and errs towards hiding,
 * because the result is shown to keys that may not read indicators.
 */
export function maskIndicators(sentence: string): string {
  return sentence.replace(DEFANGED_MARK, refang).replace(WORD, (word) => placeholderFor(word) ?? word);
}

function refang(_written: string, bracketed?: string, escaped?: string, spelled?: string): string {
  const mark = (bracketed ?? escaped ?? spelled ?? '').toLowerCase();
  return MARKS[mark] ?? mark;
}

function placeholderFor(word: string): string | null {
  if (ADDRESS.test(word)) return '[address]';
  if (HASH.test(word)) return '[hash]';
  const key = word.toLowerCase();
  if (!DOTTED_NAME.test(word) || PRODUCT_NAMES.has(key.replace(/(?:['’]s|-based)$/, ''))) return null;
  return FILE_EXTENSIONS.has(key.slice(key.lastIndexOf('.') + 1)) ? '[file]' : '[address]';
}
