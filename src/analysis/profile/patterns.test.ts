import { expect, it } from 'vitest';
import cues from './data/cues.json' with { type: 'json' };
import targetingRules from './data/targeting-rules.json' with { type: 'json' };
import victimRules from './data/victim-rules.json' with { type: 'json' };

it('has a word list for every tag that a rule uses', () => {
  const known = new Set([...Object.keys(cues), 'name', 'threat']);
  const used = JSON.stringify([targetingRules, victimRules]).match(/(?<=@)\w+/g) ?? [];
  expect(used.filter((tag) => !known.has(tag))).toEqual([]);
});
