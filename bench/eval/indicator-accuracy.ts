import { extractIndicators } from '../../src/analysis/indicators/extract.ts';
import { refang } from '../../src/analysis/indicators/refang.ts';
import type { WarningLists } from '../../src/analysis/indicators/warning-lists.ts';
import { learn } from '../../src/analysis/knowledge.ts';
import { readRows } from './data.ts';
import { compare, type LabelledReport } from './indicator-labels.ts';
import { librariesOf } from './library.ts';
import { type Comparison, type Measure, score } from './measure.ts';

export const indicatorAccuracy: Measure = {
  name: 'indicators',
  title:
    'Indicators: precision, recall, then F1 overall, on each half of the reports, on domains, and on MALICIOUS alone',
  async run(dataFolder) {
    const prism = readRows<LabelledReport>(dataFolder, 'labelled/ioc-prism.jsonl.gz');
    const cte = readRows<LabelledReport>(dataFolder, 'labelled/ioc-cte.jsonl.gz');
    const sets = { PRISM: prism, 'PRISM refanged': refanged(prism), CTE: cte, 'CTE refanged': refanged(cte) };
    const lists = learn((await librariesOf(dataFolder)).full).warningLists;
    return Object.fromEntries(
      Object.entries(sets).flatMap(([name, reports]) => [
        [name, figures(reports)],
        [`${name}, with warning lists`, figures(reports, lists)],
      ]),
    );
  },
};

function refanged(reports: readonly LabelledReport[]): LabelledReport[] {
  return reports.map((report) => ({ ...report, text: refang(report.text) }));
}

function figures(reports: readonly LabelledReport[], lists?: WarningLists) {
  const results = reports.map((report) => ({ report, ...extractIndicators(report, lists) }));
  const all = results.map(({ report, indicators }) => compare(indicators, report));
  const malicious = results.map(({ report, indicators }) =>
    compare(
      indicators.filter(({ verdict }) => verdict === 'MALICIOUS'),
      report,
    ),
  );
  return {
    ...score(all),
    even: score(all.filter((_, index) => index % 2 === 0)).f1,
    odd: score(all.filter((_, index) => index % 2 === 1)).f1,
    domains: score(all.map(domainsOf)).f1,
    MALICIOUS: score(malicious).f1,
  };
}

function domainsOf({ found, expected }: Comparison): Comparison {
  const domains = (keys: ReadonlySet<string>) => new Set([...keys].filter((key) => key.startsWith('domain ')));
  return { found: domains(found), expected: domains(expected) };
}
