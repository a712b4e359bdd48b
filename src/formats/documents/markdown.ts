import { cleanText } from '../../platform/text.ts';
import { decodeText } from './text.ts';
import type { Document } from './types.ts';

const FRONT_MATTER_TITLE = /^---\n(?:(?!---).*\n){0,50}?title: *["']?(.{1,1000}?)["']? *\n/;
const OPENING_HEADING = /^(?:---\n(?:.*\n){1,50}?---\n)?\s*#{1,6}[^\S\n]+(.+)/;
const CODE_OR_ESCAPE = /(```[\s\S]*?```|`[^`\n]*`)|\\([[\]()_*#.&~|-])/g;

/** Markdown is readable as it stands. Only its escapes are undone, since editors write `evil\[.\]com`. */
export function readMarkdown(bytes: Buffer): Document {
  const text = cleanText(decodeText(bytes)).replace(CODE_OR_ESCAPE, '$1$2');
  return { title: (FRONT_MATTER_TITLE.exec(text) ?? OPENING_HEADING.exec(text))?.[1] ?? '', text };
}
