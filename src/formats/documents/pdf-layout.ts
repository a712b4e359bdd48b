import { groupBy } from '../../platform/collections.ts';

/** A run of text and its place on the page. `y` grows upwards. */
export interface Run {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

export type PageLine = Pick<Run, 'text' | 'y' | 'size'>;

/** Runs stay in the order of the file, which keeps a column, or a hash wrapped in its cell, in one piece. */
export function linesOf(runs: Run[]): PageLine[] {
  const lines: PageLine[] = [];
  let end = 0;
  let space = '';
  for (const { text, x, y, width, size } of runs) {
    if (!text.trim()) {
      space ||= text && ' ';
      continue;
    }
    const line = lines.at(-1);
    if (line && Math.abs(line.y - y) < Math.max(line.size, size) / 2) {
      const gap = Math.abs(x - end) / size;
      // A raised run is a footnote's number, and no part of the value before it.
      const isApart = gap > 0.25 || Math.abs(line.y - y) > size / 4;
      line.text += (gap > 1.5 ? '\t' : isApart ? ' ' : space) + text;
    } else lines.push({ text, y, size });
    end = x + width;
    space = '';
  }
  return lines;
}

const MARGIN_LINES = 3;
const PAGE_NUMBER = /(?<=^|\s)\d{1,4}(?:\/\d{1,4})?(?=$|\s)/g;

/** Of a line that stands at the same height in the margin of most pages, only the first is kept. */
export function withoutRunningLines(pages: PageLine[][]): PageLine[][] {
  const inMargins = pages.flatMap((lines) =>
    lines
      .toSorted((a, b) => a.y - b.y)
      .filter((_, index) => index < MARGIN_LINES || index >= lines.length - MARGIN_LINES),
  );
  const alike = groupBy(inMargins, ({ text, y }) => `${Math.round(y)} ${text.replace(PAGE_NUMBER, '#')}`);
  const repeats = new Set(
    [...alike.values()].flatMap((lines) => (lines.length >= Math.max(3, pages.length / 2) ? lines.slice(1) : [])),
  );
  return pages.map((lines) => lines.filter((line) => !repeats.has(line)));
}

const BROKEN_WORD = /(?<= \p{L}{2,30})-\n(?=\p{Ll}\p{L}{1,30}[.,;:)]?\s)/gu;
const BROKEN_NAME =
  /(?<=\w-)\n(?=[a-z\d-]{1,63}(?:\.|\[\.\])[a-z]{2})|(?<=\w(?:\.|\[\.\]))\n(?=(?:com|net|org|info|biz)\b)/g;

export const textOf = (lines: PageLine[]) =>
  lines
    .map(({ text, y, size }, index) => ((lines[index - 1]?.y ?? y) - y > 1.8 * size ? `\n${text}` : text))
    .join('\n')
    .replace(BROKEN_WORD, '')
    .replace(BROKEN_NAME, '');

/** The first stretch of a page that is set in its largest type. */
export function headlineOf(lines: PageLine[]): string {
  const largest = lines.reduce((most, { size }) => Math.max(most, size), 0);
  const isSmaller = ({ size }: PageLine) => size < largest - 0.25;
  const rest = lines.slice(lines.findIndex((line) => !isSmaller(line)));
  const end = rest.findIndex(isSmaller);
  const headline = end < 0 ? rest : rest.slice(0, end);
  return headline.length < lines.length && headline.length <= 6 ? headline.map(({ text }) => text).join(' ') : '';
}
