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
        const scoreOf = (split?: string, compare = compareNames) =>
          score(
            results
              .filter(({ report }) => !split || report.upstream_split === split)
              .map(({ report, entities }) =>
                compare(
                  entities.filter(({ type }) => type === TYPES[field]),
                  report[field],
                ),
              ),
          );
        const splits = { train: scoreOf('train').f1, dev: scoreOf('dev').f1 };
        const paired = scoreOf(undefined, pairNames).f1;
        return [`${field}, ${library} library`, { ...scoreOf(), ...splits, 'one to one': paired }];
      });
    });
    return Object.fromEntries(rows);
  },
};

const keysOf = ({ name, mentions }: Named) => [name, ...mentions].map(nameKey);

/** A label is found if any entity shares a spelling with it, and an entity is wrong if it shares none with any label. */
function compareNames(entities: FoundEntity[], labels: Named[]): Comparison {
  const found = entities.flatMap((entity) => {
    const keys = keysOf(entity);
    const matches = labels.filter((label) => keysOf(label).some((key) => keys.includes(key)));
    return matches.length > 0 ? matches.map(({ name }) => name) : `unlabelled ${entity.name}`;
  });
  return { found: new Set(found), expected: new Set(labels.map(({ name }) => name)) };
}

/** The stricter reading: each label makes one entity right, and each entity finds one label. */
function pairNames(entities: FoundEntity[], labels: Named[]): Comparison {
  const found = new Set<string>();
  for (const entity of entities) {
    const keys = keysOf(entity);
    const label = labels.find((each) => !found.has(each.name) && keysOf(each).some((key) => keys.includes(key)));
    found.add(label?.name ?? `unlabelled ${entity.name}`);
  }
  return { found, expected: new Set(labels.map(({ name }) => name)) };
}
