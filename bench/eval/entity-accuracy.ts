import { buildDictionary } from '../../src/analysis/entities/dictionary.ts';
import { findEntities } from '../../src/analysis/entities/entities.ts';
import { nameKey } from '../../src/analysis/entities/name-key.ts';
import type { FoundEntity } from '../../src/analysis/entities/types.ts';
import { readRows } from './data.ts';
import { librariesOf } from './library.ts';
import { type Comparison, type Measure, score } from './measure.ts';

interface Named {
  name: string;
  mentions: string[];
}

interface LabelledReport {
  title: string;
  text: string;
  actors: Named[];
  /** Tools too. */
  malware: Named[];
  upstream_split: 'train' | 'dev';
}

const TYPES = { actors: 'threat-actor', malware: 'malware' } as const;

export const entityAccuracy: Measure = {
  name: 'entities',
  title: 'Actors and malware on AnnoCTR: precision, recall, then F1 overall and on each of its splits',
  async run(dataFolder) {
    const reports = readRows<LabelledReport>(dataFolder, 'labelled/entities-annoctr.jsonl.gz');
    const rows = Object.entries(await librariesOf(dataFolder)).flatMap(([library, { threats }]) => {
      const dictionary = buildDictionary(threats);
      const results = reports.map((report) => ({
        report,
        ...findEntities(`${report.title}\n${report.text}`, [], dictionary),
      }));
      return (['actors', 'malware'] as const).map((field) => {
        const scoreOf = (split?: string) =>
          score(
            results
              .filter(({ report }) => !split || report.upstream_split === split)
              .map(({ report, entities }) =>
                compareNames(
                  entities.filter(({ type }) => type === TYPES[field]),
                  report[field],
                ),
              ),
          );
        return [`${field}, ${library} library`, { ...scoreOf(), train: scoreOf('train').f1, dev: scoreOf('dev').f1 }];
      });
    });
    return Object.fromEntries(rows);
  },
};

const keysOf = ({ name, mentions }: Named) => [name, ...mentions].map(nameKey);

/** An entity is right if it shares a spelling with a label. Each label makes one entity right, and no more. */
export function compareNames(entities: FoundEntity[], labels: Named[]): Comparison {
  const found = new Set<string>();
  for (const entity of entities) {
    const keys = keysOf(entity);
    const label = labels.find((each) => !found.has(each.name) && keysOf(each).some((key) => keys.includes(key)));
    found.add(label?.name ?? `unlabelled ${entity.name}`);
  }
  return { found, expected: new Set(labels.map(({ name }) => name)) };
}
