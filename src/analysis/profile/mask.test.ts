import { expect, it } from 'vitest';
import { maskIndicators } from './mask.ts';

it.each([
  ['203.0.113.9:443', '[address]'],
  ['203[.]0[.]113[.]9', '[address]'],
  ['2001:db8::7', '[address]'],
  ['hxxps://bad[.]example/a?b=1', '[address]'],
  ['bad [.] example', '[address]'],
  ['bad dot example', '[address]'],
  ['boss[at]bad.example', '[address]'],
  ['плохой.пример', '[address]'],
  ['0f'.repeat(16), '[hash]'],
  [`${'0f'.repeat(8)} ${'0f'.repeat(8)}`, '[hash] [hash]'],
  ['dropper.exe', '[file]'],
  ['/gate/upload', '/[path]'],
])('hides %s', (value, placeholder) => {
  expect(maskIndicators(`It uses (${value}), then stops.`)).toBe(`It uses (${placeholder}), then stops.`);
});

it('leaves ordinary dotted words and ids alone', () => {
  const sentence = 'U.S. users of Node.js 20.1.2 and/or .NET, e.g. 1.4 million, face CVE-2031-12345 and T1566.001.';
  expect(maskIndicators(sentence)).toBe(sentence);
});
