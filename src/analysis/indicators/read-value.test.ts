import { expect, test } from 'vitest';
import { readValue } from './read-value.ts';

test.each([
  ['  "Bad[.]Example.COM." ', 'domain', 'bad.example.com'],
  ['*.example.com', 'domain', 'example.com'],
  ['example.com:8443', 'domain', 'example.com'],
  ['BÜCHER.example', 'domain', 'xn--bcher-kva.example'],
  ['例え.jp', 'domain', 'xn--r8jz45g.jp'],
  ['203.0.113[.]5:443', 'ip', '203.0.113.5'],
  ['[2001:DB8:0::1]:443', 'ip', '2001:db8::1'],
  ['203.0.113.5/32', 'ip', '203.0.113.5'],
  ['203.0.113.5/24', 'cidr', '203.0.113.0/24'],
  ['<HXXPS://Example[.]com/Path>', 'url', 'https://example.com/Path'],
  ['Example.com/a?b=1', 'url', 'example.com/a?b=1'],
  ['mailto:Jo[at]example.com', 'email', 'jo@example.com'],
  ['7C1E94B05A3D48F2B6E0C9D17F35A28E', 'md5', '7c1e94b05a3d48f2b6e0c9d17f35a28e'],
  ['/gate.php', 'url-path', '/gate.php'],
  ['Invoice 12.exe', 'filename', 'Invoice 12.exe'],
])('%j is read as the %s %s', (typed, kind, value) => {
  expect(readValue(typed)).toEqual({ kind, value });
});

test.each(['', 'two words', '999.1.1.1', 'abc123', 'http://', 'a\0.example.com'])('%j is no value', (typed) => {
  expect(readValue(typed)).toBeNull();
});

test('a value too long to have been stored is no value', () => {
  expect(readValue(`https://example.com/${'é'.repeat(1000)}`)).toBeNull();
});
