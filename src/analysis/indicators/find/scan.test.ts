import { describe, expect, test } from 'vitest';
import { refang } from '../refang.ts';
import { scan } from './scan.ts';

const MD5 = '7c1e94b05a3d48f2b6e0c9d17f35a28e';
const SHA1 = 'b83f0d6a41c97e25d08b3a6f19e4c7d250af6b31';
const SHA256 = '4e9a17c3b5d20f68a1c47e93d6b0825f7a3ce1d94b6f08257c9ed3a1b40f6e82';

function finds(cases: [behaviour: string, text: string, ...found: string[]][]): void {
  test.each(cases)('%s', (_, text, ...found) => {
    expect(scan(refang(text)).map(({ kind, value }) => `${kind} ${value}`)).toEqual(found);
  });
}

describe('addresses', () => {
  finds([
    ['a port is left off', 'peer 198.51.100.23:4444 hung up', 'ip 198.51.100.23'],
    ['a full stop is left off', 'It was 198.51.100.23.Then it moved.', 'ip 198.51.100.23'],
    ['log fields are split', 'rip=192.0.2.8\tlip=192.0.2.9:25', 'ip 192.0.2.8', 'ip 192.0.2.9'],
    ['both ends of a span are found', '192.0.2.1-192.0.2.40', 'ip 192.0.2.1', 'ip 192.0.2.40'],
    ['a slash between two means "or"', '192.0.2.1/192.0.2.2', 'ip 192.0.2.1', 'ip 192.0.2.2'],
    ['a login name is not part of one', 'ssh root@192.0.2.77', 'ip 192.0.2.77'],
    ['numbers that touch letters are not addresses', 'v3.1.0.2, 6.4.2.1a, lib-2.4.1.7.jar'],
    ['longer and out-of-range numbers are not addresses', '1.3.6.1.4.1 and 192.0.2.256'],
    ['a range keeps its prefix', 'from 198.51.100.77/24.', 'cidr 198.51.100.0/24'],
    ['a range of one is an address', '198.51.100.77/32', 'ip 198.51.100.77'],
    ['a tiny number after a slash is a path', '198.51.100.77/2', 'url 198.51.100.77/2'],
    ['IPv6 is read to its last group', 'to 2001:db8:91::c0de.', 'ip 2001:db8:91::c0de'],
    ['IPv6 is compressed', '2001:0DB8:0000:0000:0000:0000:0000:00A1', 'ip 2001:db8::a1'],
    ['IPv6 may follow a label', 'addr:2001:db8::5 src:2001:db8::6', 'ip 2001:db8::5', 'ip 2001:db8::6'],
    ['IPv6 may be a range', '2001:db8:aa00::/40', 'cidr 2001:db8:aa00::/40'],
    ['IPv6 may be defanged', '2001[:]db8[:][:]77', 'ip 2001:db8::77'],
    ['mapped IPv6 is IPv4', 'client ::ffff:192.0.2.4', 'ip 192.0.2.4'],
    ['times, MAC addresses and code are not IPv6', '23:59:01 0a:1b:2c:3d:4e:5f Face::add std::vector'],
  ]);
});

describe('domains and mailboxes', () => {
  finds([
    ['capitals are lowered', 'NS.EXAMPLE.NET', 'domain ns.example.net'],
    [
      'brackets and quotes are left off',
      '("a.example.org") [b.example.org]',
      'domain a.example.org',
      'domain b.example.org',
    ],
    ['an international name becomes Punycode', 'visit bücher.example.com', 'domain xn--bcher-kva.example.com'],
    ['a Cyrillic name is found', 'сайт пример.рф закрыт', 'domain xn--e1afmkfd.xn--p1ai'],
    ['Chinese prose is not part of a name', '连接到c2.example.com下载', 'domain c2.example.com'],
    ['an ellipsis separates words', 'wait...x.example.com...then', 'domain x.example.com'],
    ['an escape is not part of a name', 'u=%2Fgo.example.com', 'domain go.example.com'],
    ['a hexadecimal label is not a hash', `${MD5}.t.example.com`, `domain ${MD5}.t.example.com`],
    ['files and abbreviations are not names', 'invoice.xlsx, e.g. setup.exe'],
    ['an overlong dotted run hides nothing after it', `${'node.'.repeat(80)}com z.example.com`, 'domain z.example.com'],
    ['a mailbox keeps its dots and tag', 'From: Jo.Day+hr@Example.com,', 'email jo.day+hr@example.com'],
    ['a mailbox may be defanged anywhere', 'jo[.]day [at] example(.)com', 'email jo.day@example.com'],
    ['a mailbox that looks like a domain is one value', 'help.me@example.com', 'email help.me@example.com'],
  ]);
});

describe('URLs', () => {
  finds([
    ['one stops at white space', 'get http://example.com/a.sh and / or wait', 'url http://example.com/a.sh'],
    ['closing punctuation is left off', '(see http://example.com/x?y=1).', 'url http://example.com/x?y=1'],
    ['paired brackets are kept', 'http://example.com/a_(b)', 'url http://example.com/a_(b)'],
    ['a Markdown link ends at its bracket', '[it](https://example.com/p)!', 'url https://example.com/p'],
    ['a comma ends a field', 'rmi://example.com:1099/o,192.0.2.3', 'url rmi://example.com:1099/o', 'ip 192.0.2.3'],
    ['a last octet is read whole', 'http://192.0.2.199', 'url http://192.0.2.199'],
    ['a partly defanged host is read whole', 'hXXp[:]//a.b.example[.]com/Q', 'url http://a.b.example.com/Q'],
    ['one needs no scheme', 'pulls 192.0.2.6:81/d/9.dll now', 'url 192.0.2.6:81/d/9.dll'],
    ['the host may be IPv6', 'http://[2001:db8::2]:8080/a', 'url http://[2001:db8::2]:8080/a'],
    ['the host may be Japanese', 'http://例え.jp/a', 'url http://xn--r8jz45g.jp/a'],
    ['a user name does not hide the host', 'http://bank.com@example.net/', 'url http://bank.com@example.net'],
    [
      'a redirect also yields its target',
      'http://example.com/?u=http%3A%2F%2Fexample.org%2Fin&n=1',
      'url http://example.com/?u=http%3A%2F%2Fexample.org%2Fin&n=1',
      'url http://example.org/in',
    ],
    [
      'a path broken at a hyphen is joined',
      'http://example.com/up-\ndate.php is',
      'url http://example.com/up-date.php',
    ],
    ['a host broken at a hyphen is joined', 'http://my-\nsite.example.com/a', 'url http://my-site.example.com/a'],
    [
      'a long path broken anywhere is joined',
      'https://cdn.example.com/assets/uploads/20\n24/stage/two.bin\n',
      'url https://cdn.example.com/assets/uploads/2024/stage/two.bin',
    ],
    [
      'the next entry is not joined',
      'http://example.com/a/\nexample.org/b',
      'url http://example.com/a/',
      'url example.org/b',
    ],
    ['the next cell is not joined', 'http://example.com/a/\nPayload\n', 'url http://example.com/a/'],
    ['an id in a link is no hash', `https://example.com/u/${MD5}`, `url https://example.com/u/${MD5}`],
  ]);
});

describe('hashes', () => {
  finds([
    [
      'any white space separates them',
      `${MD5}\u2003${SHA1}\u00a0${SHA256}`,
      `md5 ${MD5}`,
      `sha1 ${SHA1}`,
      `sha256 ${SHA256}`,
    ],
    ['a sample may be named after its hash', `${SHA256.toUpperCase()}.zip`, `sha256 ${SHA256}`],
    ['a wrapped one is joined', `${SHA256.slice(0, 50)}\n${SHA256.slice(50)} loader`, `sha256 ${SHA256}`],
    ['a narrow column is joined', SHA256.replace(/.{14}/g, '$&\r\n'), `sha256 ${SHA256}`],
    ['a piece as long as a SHA-1 is not one', `${SHA256.slice(0, 40)}\n${SHA256.slice(40)}`, `sha256 ${SHA256}`],
    ['a label joins two halves', `SHA-256: ${SHA256.slice(0, 32)}\n${SHA256.slice(32)}`, `sha256 ${SHA256}`],
    ['two MD5 hashes stay two', `${MD5}\n${SHA256.slice(32)}`, `md5 ${MD5}`, `md5 ${SHA256.slice(32)}`],
    ['a date in the next cell is not joined', `${MD5}\n20240131`, `md5 ${MD5}`],
    ['an invisible break is removed', `${SHA1.slice(0, 9)}\u200b${SHA1.slice(9)}`, `sha1 ${SHA1}`],
    ['parts of longer strings are not hashes', `${SHA256}${SHA256} 0x${SHA1} ${MD5}Zq`],
  ]);
});
