import { expect, test } from 'vitest';
import { refang, refangWithPositions } from './refang.ts';

test.each(['[.]', '(.)', '{.}', '[dot]', '(DOT)', ' [.] ', '[ . ]', '[[.]]', '[.', '.]', '\\.', '\n[.]', '[.]\n'])(
  'a dot written as %j is restored',
  (dot) => expect(refang(`example${dot}com`)).toBe('example.com'),
);

test.each([
  'hxxps://',
  'hXXps[:]//',
  'https[://]',
  'h[tt]ps://',
  'h**ps://',
  'hxxp[s]://',
  'hxxps:[//]',
  'https:\\/\\/',
])('a scheme written as %s is restored', (scheme) =>
  expect(refang(`${scheme}example.com`)).toBe('https://example.com'),
);

test('ordinary prose is left alone', () => {
  const prose = 'He said [sic] that (at least) one [...] file was in C:\\Temp (see above.) Then [it ended.] Fine.';
  expect(refang(prose)).toBe(prose);
});

test('positions lead back to the text as written', () => {
  const written = 'a[.]example[.]com and b.example.com';
  const { text, writtenAt, wasDefanged } = refangWithPositions(written);
  const second = text.indexOf('b.');
  expect(written.slice(writtenAt(0), writtenAt('a.example.com'.length))).toBe('a[.]example[.]com');
  expect(written.slice(writtenAt(second))).toBe('b.example.com');
  expect(wasDefanged({ start: 0, end: second })).toBe(true);
  expect(wasDefanged({ start: second, end: text.length })).toBe(false);
});
