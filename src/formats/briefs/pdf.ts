import pdfmake from 'pdfmake';
import type { Content, ContentText, TableCell } from 'pdfmake/interfaces.js';
import { MILLISECOND } from '../../platform/time.ts';
import { TLP_COLOURS, type Tlp } from '../tlp.ts';
import type { Block, Column, Line, Span } from './blocks.ts';
import { outlineOf } from './outline.ts';
import { barChart, timeline } from './pdf-charts.ts';
import { printable, ROBOTO } from './pdf-font.ts';
import { ACCENT, grid, INK, MARGIN, QUIET, SIZE, STYLES, WIDTH, widthOf } from './pdf-style.ts';
import type { Brief } from './types.ts';

pdfmake.setFonts({ Roboto: ROBOTO });
pdfmake.setUrlAccessPolicy(() => false);
pdfmake.setLocalAccessPolicy((path) => Object.values(ROBOTO).includes(path));

function span(one: Span): ContentText {
  if (typeof one === 'string') return { text: one };
  if ('strong' in one) return { text: one.strong, bold: true };
  return 'quiet' in one ? { text: one.quiet, color: QUIET } : { text: one.literal };
}

const line = (spans: Line): ContentText => ({ text: spans.map(span) });

function table(columns: Column[], rows: Line[][]): Content {
  const aligned = (cell: ContentText, at: number): TableCell =>
    columns[at]?.numeric ? { ...cell, alignment: 'right' } : cell;
  const head = columns.map(({ title }): ContentText => ({ text: title, style: 'head' }));
  return {
    table: {
      widths: columns.map(({ share }) => widthOf(share)),
      headerRows: 1,
      keepWithHeaderRows: 1,
      dontBreakRows: true,
      body: [head, ...rows.map((cells) => cells.map(line))].map((cells) => cells.map(aligned)),
    },
    layout: grid(3, true),
    style: 'small',
    margin: [0, 0, 0, 10],
  };
}

function typeset(block: Block): Content {
  switch (block.type) {
    case 'chapter':
    case 'section':
    case 'caption':
    case 'note':
      return { text: block.text, style: block.type };
    case 'paragraph':
      return { ...line(block.line), margin: [0, 0, 0, 4] };
    case 'facts':
      return {
        table: {
          widths: [13, 87].map(widthOf),
          body: block.facts.map(([text, value]) => [{ text, color: QUIET }, value]),
        },
        layout: grid(1, false),
        style: 'small',
        margin: [0, 0, 0, 5],
      };
    case 'steps':
      return { ol: block.lines.map((one) => ({ ...line(one), margin: [2, 0, 0, 4] })), markerColor: ACCENT };
    case 'sources':
      return { stack: block.lines.map((one) => ({ ...line(one), margin: [0, 0, 0, 2] })), style: 'small' };
    case 'table':
      return table(block.columns, block.rows);
    case 'timeline':
      return timeline(block.periods);
    case 'bars':
      return barChart(block.of, block.unit, block.bars);
  }
}

const isHeading = ({ type }: Block) => type === 'chapter' || type === 'section' || type === 'caption';

/** The room that the start of a block needs under its heading: for a table, its head and a tall first row. */
function roomFor(block: Block): number {
  if (block.type === 'bars') return 20 + 14 * Math.min(block.bars.length, 20);
  if (block.type !== 'table') return block.type === 'note' ? 20 : 100;
  const lines = block.columns.map(({ share }, at) => JSON.stringify(block.rows[0]?.[at]).length / (widthOf(share) / 6));
  return 50 + 11 * Math.max(...lines);
}

/**
 * Headings are bound to a blank that the next block then overprints, so that none ends a page. pdfmake's own way,
 * `pageBreakBefore`, lays the whole document out again for each heading that it moves.
 */
function flow(blocks: Block[]): Content[] {
  const content: Content[] = [];
  const headings: Content[] = [];
  for (const block of blocks) {
    if (isHeading(block)) {
      headings.push(typeset(block));
      continue;
    }
    if (headings.length > 0) {
      const room = roomFor(block);
      const blank: Content = {
        canvas: [{ type: 'line', x1: 0, x2: 0, y1: 0, y2: room, strokeOpacity: 0, lineColor: 'white' }],
      };
      content.push({ stack: [...headings.splice(0), blank], unbreakable: true, margin: [0, 0, 0, -room] });
    }
    content.push(typeset(block));
  }
  return content;
}

/** FIRST asks for the marking on black, in 12 points or more, at the right of the header and footer. */
const banner = (text: string, tlp: Tlp, top: number): Content => ({
  columns: [
    { text, style: 'small', color: QUIET, margin: [0, 4, 0, 0] },
    {
      width: 'auto',
      table: {
        body: [
          [
            {
              text: tlp,
              color: TLP_COLOURS[tlp],
              fillColor: '#000000',
              fontSize: 12,
              bold: true,
              lineHeight: 1,
              noWrap: true,
            },
          ],
        ],
      },
    },
  ],
  margin: [MARGIN, top, MARGIN, 0],
});

/** Takes up to a second or so of CPU, so call it in a thread. The same brief gives the same bytes. */
export async function briefToPdf(brief: Brief): Promise<Uint8Array> {
  const { title, tlp, blocks } = printable(outlineOf(brief));
  const rule: Content = {
    canvas: [{ type: 'line', x1: 0, x2: WIDTH, y1: 0, y2: 0, lineWidth: 1.5, lineColor: ACCENT }],
    margin: [0, 0, 0, 8],
  };
  const document = pdfmake.createPdf({
    pageSize: 'A4',
    pageMargins: [MARGIN, 66, MARGIN, 62],
    language: 'en',
    info: {
      title,
      creator: 'Watchfloor',
      producer: 'Watchfloor',
      creationDate: new Date(brief.created_at / MILLISECOND),
    },
    defaultStyle: { font: 'Roboto', fontSize: SIZE.body, lineHeight: 1.2, color: INK },
    styles: STYLES,
    header: () => banner('Threat intelligence brief', tlp, 28),
    footer: (page, pages) => banner(`Page ${page} of ${pages}`, tlp, 16),
    content: [{ text: title, style: 'title' }, rule, ...flow(blocks)],
  });
  return document.getBuffer();
}
