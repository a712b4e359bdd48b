import { extractIOC } from 'ioc-extractor';
import { extractIndicators } from '../../src/analysis/indicators/extract.ts';
import { scan } from '../../src/analysis/indicators/find/scan.ts';
import { refang } from '../../src/analysis/indicators/refang.ts';
import type { ReportText } from '../../src/analysis/report-text.ts';
import { readRows } from './data.ts';
import { type Measure, ratio } from './measure.ts';

const REPORTS = 'load/reports.jsonl.gz';
const LARGE = 5_000_000;
const RUNS = 5;

export const indicatorSpeed: Measure = {
  name: 'speed',
  title: 'Indicator speed on long reports, one thread',
  run(dataFolder) {
    const reports = readRows<ReportText>(dataFolder, REPORTS);
    const bytes = reports.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
    const time = (work: (report: ReportText) => unknown) => fastestMs(() => reports.map(work));
    const peerMs = time(({ text }) => extractIOC(text));
    const row = (ms: number) => ({ 'MB/s': ratio(bytes / 1000, ms), 'times the peer': ratio(peerMs, ms) });
    return {
      'ioc-extractor': row(peerMs),
      finding: row(time(({ text }) => scan(refang(text)))),
      'finding and judging': row(time((report) => extractIndicators(report))),
    };
  },
};

export const indicatorLinearity: Measure = {
  name: 'linearity',
  title: 'Finding and judging 5 MB of awkward input',
  run(dataFolder) {
    const real = fill(
      readRows<ReportText>(dataFolder, REPORTS)
        .map(({ text }) => text)
        .join('\n'),
    );
    const awkward = { 'one line': real.replace(/\s/g, ' '), '"a." repeated': fill('a.'), 'one letter': fill('a') };
    const time = (text: string) => fastestMs(() => extractIndicators({ title: '', text }));
    const realMs = time(real);
    const row = (ms: number) => ({ ms: Math.round(ms), 'times real reports': ratio(ms, realMs) });
    return {
      'real reports': row(realMs),
      ...Object.fromEntries(Object.entries(awkward).map(([name, text]) => [name, row(time(text))])),
    };
  },
};

function fill(text: string): string {
  return ''.padEnd(LARGE, text);
}

/** The fastest run is the one least disturbed by other work on the machine. */
function fastestMs(work: () => unknown): number {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}
