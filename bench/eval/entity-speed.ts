import { buildDictionary } from '../../src/analysis/entities/dictionary.ts';
import { findThreatNames } from '../../src/analysis/entities/threat-names.ts';
import type { ReportText } from '../../src/analysis/report-text.ts';
import { readRows } from './data.ts';
import { librariesOf } from './library.ts';
import { type Measure, ratio } from './measure.ts';
import { awkwardTexts, fastestMs, fill } from './timing.ts';

const REPORT_LENGTH = 20_000;

export const entitySpeed: Measure = {
  name: 'entity-speed',
  title: 'Finding names with the full library, one thread',
  async run(dataFolder) {
    const { threats } = (await librariesOf(dataFolder)).full;
    const dictionary = buildDictionary(threats);
    const textsOf = (file: string) =>
      readRows<ReportText>(dataFolder, file).map(({ title, text }) => `${title}\n${text}`);
    const time = (texts: string[]) => fastestMs(() => texts.map((text) => findThreatNames(text, [], dictionary)));
    const news = textsOf('load/news.jsonl.gz');
    const real = fill(textsOf('load/reports.jsonl.gz').join('\n'));
    const realMs = time([real]);
    const coined = fill(Array.from({ length: 600_000 }, (_, n) => `Zq${n.toString(36)}x`).join(', '));
    const awkward = Object.entries({ ...awkwardTexts(real), 'distinct coined words': coined });
    return {
      [`indexing ${threats.length} entries`]: { ms: Math.round(fastestMs(() => buildDictionary(threats))) },
      'a news item': { ms: ratio(time(news), news.length) },
      '20 kB of a report': { ms: ratio(realMs * REPORT_LENGTH, real.length) },
      '5 MB, real reports': { ms: Math.round(realMs) },
      ...Object.fromEntries(awkward.map(([name, text]) => [`5 MB, ${name}`, { ms: Math.round(time([text])) }])),
    };
  },
};
