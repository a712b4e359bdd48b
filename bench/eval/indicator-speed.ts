import { extractIOC } from 'ioc-extractor';
import { extractIndicators } from '../../src/analysis/indicators/extract.ts';
import { scan } from '../../src/analysis/indicators/find/scan.ts';
import { refang } from '../../src/analysis/indicators/refang.ts';
import type { ReportText } from '../../src/analysis/report-text.ts';
import { readRows } from './data.ts';
import { type Measure, ratio } from './measure.ts';
import { awkwardTexts, fastestMs, fill } from './timing.ts';

const REPORTS = 'load/reports.jsonl.gz';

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
    const awkward = awkwardTexts(real);
    const time = (text: string) => fastestMs(() => extractIndicators({ title: '', text }));
    const realMs = time(real);
    const row = (ms: number) => ({ ms: Math.round(ms), 'times real reports': ratio(ms, realMs) });
    return {
      'real reports': row(realMs),
      ...Object.fromEntries(Object.entries(awkward).map(([name, text]) => [name, row(time(text))])),
    };
  },
};
