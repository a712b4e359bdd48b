import { Parser } from 'htmlparser2';
import { invalid } from '../../platform/errors.ts';
import { checkTextSize } from './limits.ts';

const tags = (names: string) => new Set(names.split(' '));
const UNSEEN = tags('script style template svg title select');
const PARAGRAPHS = tags('p h1 h2 h3 h4 h5 h6 pre table ul ol dl blockquote hr');
const BLOCKS = tags(
  'br div li tr dt dd caption figure figcaption section article main header footer nav aside form fieldset address details summary center textarea',
);
/** Most buttons only say "Share", but some pages put each indicator on a button that copies it. */
const VALUE_ON_BUTTON = /\w\[?\.\]?\w|[\da-f]{32}/i;
const TARGETS: Record<string, string> = { a: 'href', area: 'href', form: 'action', iframe: 'src' };
/** The parser's time grows with the square of the depth. */
const MAX_DEPTH = 5000;

export interface Element {
  tag: string;
  attributes: Record<string, string>;
}

export interface Line<Place> {
  text: string;
  /** The part of the text that is not a link's label. */
  unlinked: string;
  opensParagraph: boolean;
  /** Where its first word stands. */
  place: Place;
}

export interface TextOptions {
  /** Writes each link's target after its label. */
  linkTargets?: boolean;
}

/**
 * Lays HTML out in one pass: a block or a table row to a line, with tabs between cells. `enter` derives what the
 * caller wants to know about an element from what it knows about the parent. Nothing is fetched and no script runs.
 */
export function htmlLines<Place>(
  html: string,
  root: Place,
  enter: (parent: Place, element: Element) => Place,
  { linkTargets }: TextOptions = {},
): Line<Place>[] {
  const lines: Line<Place>[] = [];
  const outside = { place: root, unseen: false, inButton: false, verbatim: false, linked: false, target: '' };
  const open = [outside];
  const current = () => open.at(-1) ?? outside;
  let line: Line<Place> | undefined;
  let opensParagraph = false;
  let gap = '';
  let size = 0;

  function write(words: string): void {
    const { place, linked } = current();
    if (!line) {
      line = { text: '', unlinked: '', opensParagraph, place };
      lines.push(line);
      [opensParagraph, gap] = [false, ''];
    }
    line.text += gap + words;
    if (!linked) line.unlinked += gap + words;
    gap = '';
    size += words.length;
    checkTextSize(size);
  }

  function separate(tag: string): void {
    if (tag === 'td' || tag === 'th') gap = '\t';
    // A footnote's number or a button's label would otherwise become the end of the value before it.
    if (tag === 'sup' || tag === 'button') gap ||= ' ';
    if (PARAGRAPHS.has(tag)) opensParagraph = true;
    if (PARAGRAPHS.has(tag) || BLOCKS.has(tag)) line = undefined;
  }

  new Parser({
    onopentag(tag, attributes) {
      if (open.length > MAX_DEPTH) throw invalid('The HTML is nested deeper than the limit of 5,000 elements.');
      const parent = current();
      const target = (linkTargets && attributes[TARGETS[tag] ?? '']?.trim()) || '';
      separate(tag);
      open.push({
        place: enter(parent.place, { tag, attributes }),
        unseen: parent.unseen || UNSEEN.has(tag),
        inButton: parent.inButton || tag === 'button',
        verbatim: parent.verbatim || tag === 'pre' || tag === 'textarea',
        linked: parent.linked || (tag === 'a' && 'href' in attributes),
        target: /^(?:#|data:|cid:)/i.test(target) ? '' : target,
      });
    },
    ontext(raw) {
      const { unseen, inButton, verbatim } = current();
      if (unseen || (inButton && !VALUE_ON_BUTTON.test(raw))) return;
      // Soft hyphens and zero-width spaces only say where a long value may wrap.
      const text = raw.replace(/[\u00ad\u200b]/g, '');
      if (verbatim) return write(text);
      if (/^\s/.test(text)) gap ||= ' ';
      const words = text.trim().replace(/\s+/g, ' ');
      if (!words) return;
      write(words);
      if (/\s/.test(text.slice(-1))) gap = ' ';
    },
    onclosetag(tag) {
      const { target } = current();
      if (target) {
        gap ||= ' ';
        write(`<${target}>`);
      }
      open.pop();
      separate(tag);
    },
  }).end(html);
  return lines;
}

export const joinLines = (lines: Line<unknown>[]) =>
  lines
    .map(({ text, opensParagraph }) => (opensParagraph ? `\n${text}` : text))
    .join('\n')
    .trim();

/** All that a reader would see of a page or a fragment, as plain text. */
export const htmlToText = (html: string, options?: TextOptions) =>
  joinLines(htmlLines(html, null, () => null, options));
