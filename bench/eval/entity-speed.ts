import { buildDictionary } from '../../src/analysis/entities/dictionary.ts';
import { findThreatNames } from '../../src/analysis/entities/threat-names.ts';
import { librariesOf } from './library.ts';
import type { Measure } from './measure.ts';
import { fastestMs, fill, timeOnTexts } from './timing.ts';

export const entitySpeed: Measure = {
  name: 'entity-speed',
  title: 'Finding names with the full library, one thread',
  async run(dataFolder) {
    const { threats } = (await librariesOf(dataFolder)).full;
    const dictionary = buildDictionary(threats);
    const coined = fill(Array.from({ length: 600_000 }, (_, n) => `Zq${n.toString(36)}x`).join(', '));
    return {
      [`indexing ${threats.length} entries`]: { ms: Math.round(fastestMs(() => buildDictionary(threats))) },
      ...timeOnTexts(dataFolder, (text) => findThreatNames(text, [], dictionary), { 'distinct coined words': coined }),
    };
  },
};
