import { describe, expect, test } from 'vitest';
import type { ReportText } from '../report-text.ts';
import { extractIndicators } from './extract.ts';

const HASH_A = '4e9a17c3b5d20f68a1c47e93d6b0825f7a3ce1d94b6f08257c9ed3a1b40f6e82';
const HASH_B = '91d0c6f2a8b34e571f9c0a6d2e84b7c35a10f9e6d4c28b73e05a6f1c9d3b8247';
const MD5 = '7c1e94b05a3d48f2b6e0c9d17f35a28e';
const PROSE = 'The team went through the events of that week in order.\n'.repeat(30);

/** Each value's verdict, or the reason it was ignored. */
function outcomes(text: string, report: Partial<ReportText> = {}): Record<string, string> {
  const { indicators, ignored } = extractIndicators({ title: 'Note', text, ...report });
  return Object.fromEntries([
    ...indicators.map(({ value, verdict }) => [value, verdict]),
    ...ignored.map(({ value, reason }) => [value, reason]),
  ]);
}

const because = (words: string) => expect.stringContaining(words);

describe('a customer’s own note', () => {
  test('needs no defanging', () => {
    expect(outcomes('The laptop beaconed to 203.0.113.7 and bad.example.com.')).toEqual({
      '203.0.113.7': 'MALICIOUS',
      'bad.example.com': 'MALICIOUS',
    });
  });

  test.each([
    'Saw odd.example.net in the proxy log.',
    'Please see odd.example.net, which is the C2.',
    'Mail from hr@odd.example led to http://odd.example/',
    'The victim connected to odd-relay.sh at noon.',
    `Hash: ${'a'.repeat(64)}`,
    'C2: 1.2.3.4',
    'Traffic went through 203.0.113.99.',
    'query=odd.example.com(A)',
    'The phishing page was https://odd.example/reset-your-bank-password on odd.example today.',
    'Please block http://odd.example/x and odd.example today.',
    'We see requests for odd.example.',
  ])('%j is all malicious', (text) => {
    expect(new Set(Object.values(outcomes(text)))).toEqual(new Set(['MALICIOUS']));
  });

  test.each(['\n', ', ', ' '])('may be a bare list of any length, separated by %j', (separator) => {
    const values = Array.from({ length: 200 }, (_, index) => `host${index}.example.org`);
    const verdicts = Object.values(outcomes(values.join(separator), { url: 'https://example.org/list' }));
    expect(verdicts).toEqual(values.map(() => 'MALICIOUS'));
  });
});

describe('values that must not be blocked', () => {
  test.each([
    ['10.4.0.9', 'private'],
    ['fe80::1c2', 'private'],
    ['8.8.8.8', 'public service'],
    ['login.microsoftonline.com', 'legitimate service'],
    ['duckdns.org', 'shared service'],
    ['d41d8cd98f00b204e9800998ecf8427e', 'harmless file'],
  ])('%s is ignored even in a list of indicators', (value, reason) => {
    expect(outcomes(`Indicators of compromise\n${value}`)).toEqual({ [value]: because(reason) });
  });

  test('a popular host does not clear its URLs or its tenants', () => {
    expect(outcomes('Payloads: hxxps://github[.]com/zz/a/raw/b.exe and zz9[.]workers[.]dev')).toEqual({
      'https://github.com/zz/a/raw/b.exe': 'MALICIOUS',
      'github.com': because('legitimate service'),
      'zz9.workers.dev': 'MALICIOUS',
    });
  });
});

describe('what the report says of a value', () => {
  test.each([
    'It pings the legitimate domain time[.]example first.',
    'It pings two legitimate sites, date[.]example (a clock) and time[.]example.',
    'It pings time[.]example, which is benign.',
    'time[.]example and date[.]example are legitimate.',
    'The lure imitates the legitimate site time[.]example.',
    'The following domains are benign:\ntime[.]example',
    'Legitimate hosts:\n- date[.]example (clock)\n- time[.]example',
    'It uses the following harmless sites to get online. date[.]example time[.]example',
    'It uses these legitimate sites.\n\n• date[.]example\nPage 2 of 9\nTLP:CLEAR\n• time[.]example',
  ])('%j clears it', (text) => {
    expect(outcomes(text)['time.example']).toEqual(because('calls it legitimate'));
  });

  test.each([
    'The site bad[.]example mimics a legitimate bank.',
    'It abuses legitimate tools to reach bad[.]example.',
    'The page at bad[.]example is not legitimate.',
    'It calls bad[.]example and time[.]example, a legitimate clock.',
    'A legitimate user visited bad[.]example.',
    'The following domains abuse legitimate services:\nbad[.]example',
    'These names imitate legitimate brands:\nbad[.]example',
    'Legitimate hosts:\ntime[.]example\nC2 servers:\nbad[.]example',
    'It pings the following legitimate site:\ntime[.]example\nIt then calls bad[.]example.',
  ])('%j does not clear it', (text) => {
    expect(outcomes(text)['bad.example']).toBe('MALICIOUS');
  });

  test.each([
    'Stage two sat on the compromised site shop[.]example.',
    'Stage two sat on shop[.]example, a legitimate but compromised site.',
    'Compromised websites\nStage two\nshop[.]example',
    'C2 servers:\nshop[.]example (compromised)',
    'Vet these domains before blocking them.\nshop[.]example',
  ])('%j makes it only suspicious', (text) => {
    expect(outcomes(text)['shop.example']).toBe('SUSPICIOUS');
  });

  test('a machine that was compromised casts no doubt on what it called', () => {
    expect(outcomes('The compromised host contacted bad.example.')).toEqual({ 'bad.example': 'MALICIOUS' });
  });

  test('advice to vet addresses leaves hashes alone', () => {
    expect(outcomes(`Vet the following IP addresses first.\n192.0.2[.]4\n${HASH_A}`)).toEqual({
      '192.0.2.4': 'SUSPICIOUS',
      [HASH_A]: 'MALICIOUS',
    });
  });

  test.each([
    `winscp.exe  ${HASH_A}\nlock.dll  ${HASH_B}`,
    `Name\nHash\nlock.dll\n${HASH_B}\nWinSCP-Setup.exe\n${HASH_A}`,
    `Hash\nName\n${HASH_A}\nwinscp.exe\n${HASH_B}\nlock.dll`,
    `lock.dll ${HASH_B} winscp.exe ${HASH_A}`,
    `winscp.exe ${MD5} ${HASH_A}\nTrojanized putty.exe ${HASH_B}`,
  ])('a legitimate tool’s hash is told from its neighbour’s in layout %#', (table) => {
    expect(outcomes(`Some files are legitimate tools.\n${table}`)).toMatchObject({
      [HASH_A]: because('legitimate tool'),
      [HASH_B]: 'MALICIOUS',
    });
  });

  test('a tool’s name alone does not clear a hash', () => {
    expect(outcomes(`putty.exe ${HASH_A}`)).toEqual({ [HASH_A]: 'MALICIOUS' });
  });
});

describe('the host of a malicious URL', () => {
  const url = 'It fetched hxxp://drop[.]example/a.bin.';

  test('is only suspicious', () => {
    expect(outcomes(url)).toEqual({ 'http://drop.example/a.bin': 'MALICIOUS', 'drop.example': 'SUSPICIOUS' });
  });

  test('is malicious when also named on its own', () => {
    expect(outcomes(`${url} Block drop[.]example.`)['drop.example']).toBe('MALICIOUS');
  });

  test('is ignored when the site was broken into', () => {
    expect(outcomes('C2: hxxp://shop[.]example/wp-includes/x.php')['shop.example']).toEqual(because('broken into'));
  });
});

describe('in a long report', () => {
  const report = { source: 'Acme Labs', url: 'https://blog.acme-research.net/post' };

  test.each([
    ['Our portal is at my.acme-research.net today.', 'my.acme-research.net', 'publisher'],
    ['Questions go to intel@acmelabs.com today.', 'intel@acmelabs.com', 'publisher'],
    ['For the fix, see https://vendor.example/kb/1.', 'https://vendor.example/kb/1', 'further information'],
    ['References\nhttps://other.example/p', 'https://other.example/p', 'references'],
    ['The [C2 tool](https://tool.example/p) is old.', 'https://tool.example/p', 'link or picture'],
    ['Upgrade to 22.7.41.3 now.', '22.7.41.3', 'version'],
    ['The agent was Chrome/118.0.2.1 throughout.', '118.0.2.1', 'version'],
    ['The malware ran setup.py next.', 'setup.py', 'file name'],
    ['The malware wrote C:\\Temp\\notes.info next.', 'notes.info', 'file path'],
    ['The malware creates a WScript.Shell object.', 'wscript.shell', 'program code'],
    [`Its AES key is ${MD5} always.`, MD5, 'identifier'],
    ['It used a[.]example and b[.]example, says paper.example today.', 'paper.example', 'defangs'],
  ])('%j holds no indicator', (sentence, value, reason) => {
    expect(outcomes(PROSE + sentence, report)[value]).toEqual(because(reason));
  });

  test('live values under an indicator heading are malicious', () => {
    const table = 'Appendix A: IOCs\nValue\nReference\nrelay.example\nFirst stage\nhttps://relay.example/in\n';
    expect(outcomes(PROSE + table, report)).toEqual({
      'relay.example': 'MALICIOUS',
      'https://relay.example/in': 'MALICIOUS',
    });
  });

  test('a menu entry does not turn the article into a reference list', () => {
    expect(outcomes(`Resources\n${PROSE}It connects to the C2 server relay.example daily.`, report)).toEqual({
      'relay.example': 'MALICIOUS',
    });
  });
});

describe('the result', () => {
  test('holds each value once, in order of first appearance, the title included', () => {
    const { indicators } = extractIndicators({
      title: 'Beacon to 192.0.2.9',
      text: 'B[.]example, 192.0.2.9, b.example',
    });
    expect(indicators.map(({ value }) => value)).toEqual(['192.0.2.9', 'b.example']);
  });

  test('quotes the passage as written', () => {
    const [indicator] = extractIndicators({
      title: '',
      text: `${PROSE}It calls bad[.]example hourly.\n${PROSE}`,
    }).indicators;
    expect(indicator?.evidence).toContain('It calls bad[.]example hourly.');
    expect(indicator?.evidence.length).toBeLessThanOrEqual(240);
  });

  test.each(['', '!'])('never cuts a character in half (offset %j)', (offset) => {
    const text = `${'😀'.repeat(200)}${offset}bad[.]example${offset}${'😀'.repeat(200)}`;
    expect(extractIndicators({ title: '', text }).indicators[0]?.evidence.isWellFormed()).toBe(true);
  });

  test('ignores and shortens a value too long to index', () => {
    const { indicators, ignored } = extractIndicators({ title: '', text: `hxxp://bad[.]example/${'é'.repeat(1000)}` });
    expect(indicators).toEqual([]);
    expect(ignored).toEqual([
      { kind: 'url', value: expect.stringMatching(/^.{200}…$/), reason: because('2000 bytes') },
    ]);
  });
});
