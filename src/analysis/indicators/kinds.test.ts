import { expect, test } from 'vitest';
import { KINDS } from './kinds.ts';

test('an address takes the STIX type of its family', () => {
  expect(KINDS.ip.stixPath('192.0.2.1')).toBe('ipv4-addr:value');
  expect(KINDS.cidr.stixPath('2001:db8::/32')).toBe('ipv6-addr:value');
});

test('a hyphenated hash name is quoted in its STIX path', () => {
  expect(KINDS.sha256.stixPath('')).toBe("file:hashes.'SHA-256'");
});

test('a URL keeps the case of its path and loses a lone slash', () => {
  expect(KINDS.url.normalise('HTTP://Example.COM/Ab/')).toBe('http://example.com/Ab/');
  expect(KINDS.url.normalise('http://example.com/')).toBe('http://example.com');
});

test.each([
  ['ip', '010.0.0.1'],
  ['ip', 'fe80::1%eth0'],
  ['cidr', '192.0.2.0/33'],
  ['domain', '-a.example.com'],
  ['domain', 'bücher.example.com/path'],
  ['url', 'example.com'],
  ['email', 'jo@localhost'],
  ['sha1', 'ab12'],
  ['filename', 'a\0.exe'],
] as const)('the %s normaliser refuses %j', (kind, raw) => {
  expect(KINDS[kind].normalise(raw)).toBeNull();
});
