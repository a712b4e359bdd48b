import type { ReportText } from '../../src/analysis/report-text.ts';
import { readRows } from './data.ts';
import { ratio } from './measure.ts';

const REPORT_LENGTH = 20_000;
const LARGE = 5_000_000;
const RUNS = 5;

export function fill(text: string): string {
  return ''.padEnd(LARGE, text);
}

/** The fastest run is the one least disturbed by other work on the machine. */
export function fastestMs(work: () => unknown): number {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

export const awkwardTexts = (real: string) => ({
  'one line': real.replace(/\s/g, ' '),
  '"a." repeated': fill('a.'),
  'one letter': fill('a'),
});

/** Times work on a report's text: a news item, a long report, and 5 MB of real and of awkward input. */
export function timeOnTexts(dataFolder: string, work: (text: string) => unknown, more: Record<string, string> = {}) {
  const textsOf = (file: string) =>
    readRows<ReportText>(dataFolder, file).map(({ title, text }) => `${title}\n${text}`);
  const time = (texts: string[]) => fastestMs(() => texts.map((text) => work(text)));
  const news = textsOf('load/news.jsonl.gz');
  const real = fill(textsOf('load/reports.jsonl.gz').join('\n'));
  const realMs = time([real]);
  const awkward = Object.entries({ ...awkwardTexts(real), ...more });
  return {
    'a news item': { ms: ratio(time(news), news.length) },
    '20 kB of a report': { ms: ratio(realMs * REPORT_LENGTH, real.length) },
    '5 MB, real reports': { ms: Math.round(realMs) },
    ...Object.fromEntries(awkward.map(([name, text]) => [`5 MB, ${name}`, { ms: Math.round(time([text])) }])),
  };
}
