import type { CustomTableLayout, StyleDictionary } from 'pdfmake/interfaces.js';

/** In points, on A4. */
export const MARGIN = 56;
export const WIDTH = 595.28 - 2 * MARGIN;
const PADDING = 4;

export const INK = '#1c2430';
export const QUIET = '#5b6573';
export const ACCENT = '#1f4e79';
export const RULE = '#d5dae1';

export const SIZE = { title: 22, chapter: 15, section: 11.5, body: 10, small: 8.5 };

export const STYLES: StyleDictionary = {
  title: { fontSize: SIZE.title, bold: true, color: ACCENT, lineHeight: 1.05, margin: [0, 8, 0, 8] },
  chapter: { fontSize: SIZE.chapter, bold: true, color: ACCENT, margin: [0, 16, 0, 5] },
  section: { fontSize: SIZE.section, bold: true, lineHeight: 1.1, margin: [0, 12, 0, 4] },
  caption: { fontSize: SIZE.small, color: QUIET, margin: [0, 0, 0, 4] },
  note: { color: QUIET, margin: [0, 0, 0, 4] },
  small: { fontSize: SIZE.small, lineHeight: 1.1 },
  head: { bold: true, color: ACCENT },
};

export const grid = (padding: number, ruled: boolean): CustomTableLayout => ({
  hLineWidth: (line, { table }) => (table.headerRows && line === 1 ? 0.8 : ruled && line > 0 ? 0.4 : 0),
  hLineColor: (line) => (line === 1 ? ACCENT : RULE),
  vLineWidth: () => 0,
  paddingLeft: () => 0,
  paddingRight: () => 2 * PADDING,
  paddingTop: () => padding,
  paddingBottom: () => padding,
});

/** Widths are always fixed, since pdfmake would widen any other column to fit a long hash or URL. */
export const widthOf = (share: number) => (WIDTH * share) / 100 - 2 * PADDING;
