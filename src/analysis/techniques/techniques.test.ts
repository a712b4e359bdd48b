import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { knownTechniques, techniqueTactics } from '../identifiers/attack-ids.ts';
import cues from './data/cues.json' with { type: 'json' };
import { findTechniques } from './techniques.ts';

const idsIn = (text: string) => findTechniques(text).map(({ id }) => id);
const FILLER = 'The threat group has been active for several years in the region. '.repeat(150);

it.each([
  ['The attackers dumped credentials from LSASS memory.', ['T1003.001']],
  ['The malware creates a scheduled task that runs every hour.', ['T1053.005']],
  ['The implant logs keystrokes and takes screenshots.', ['T1056.001', 'T1113']],
  ['The actor moved laterally over RDP.', ['T1021.001']],
  ['The backdoor talks to its command-and-control server over HTTPS.', ['T1071.001']],
  ['The intruder cleared the event logs and disabled Defender.', ['T1070.001', 'T1562.001']],
  ['vssadmin.exe delete shadows /all /quiet', ['T1490']],
  ['The actor relied on Ingress Tool Transfer.', ['T1105']],
])('finds only what is said in "%s"', (text, ids) => {
  expect(idsIn(text)).toEqual(ids);
});

it('gives a sub-technique only when the text tells which', () => {
  expect(findTechniques('Staff were hit by phishing.')).toEqual([{ id: 'T1566', name: 'Phishing' }]);
  expect(findTechniques('The phishing emails had an attachment.')).toEqual([
    { id: 'T1566.001', name: 'Spearphishing Attachment' },
  ]);
});

it('puts written ids first, and adds no sibling to one', () => {
  expect(idsIn('The malware logs keystrokes. It came by phishing (T1566.002), in an email attachment.')).toEqual([
    'T1566.002',
    'T1056.001',
  ]);
});

it.each([
  ['office talk', 'Lunch is at noon. Download the menu, take a screenshot of it and delete the old file.'],
  ['news without a method', 'A retailer confirmed a breach on Monday. The attackers have not been named.'],
  ['advice', 'To stop this malware, you should restrict PowerShell. Monitor for new scheduled tasks.'],
  ['what did not happen', "The malware did not take screenshots and doesn't log keystrokes."],
  ['the words of a link', 'More on the attack: https://example.com/powershell-keylogger-phishing'],
  ['a long report without a method', FILLER],
])('finds nothing in %s', (_, text) => {
  expect(idsIn(text)).toEqual([]);
});

it('keeps one unmistakable mention in a long report', () => {
  expect(idsIn(`${FILLER} Kerberoasting followed. ${FILLER}`)).toEqual(['T1558.003']);
});

it('lets no prior stand in for evidence', () => {
  const find = (text: string) => findTechniques(text, { bias: 100 });
  expect(find(`${FILLER} It has an API and a command line.`)).toEqual([]);
  expect(find(`${FILLER} It takes screenshots.`)).toEqual([{ id: 'T1113', name: 'Screen Capture' }]);
});

it('has a name and tactics for every technique it can describe', () => {
  const known = new Set(knownTechniques().map(({ id }) => id));
  const ids = Object.keys(cues.cues);
  expect(ids.filter((id) => !known.has(id) || techniqueTactics(id).length === 0)).toEqual([]);
});

it('gives the same answer whatever it read before', async () => {
  const report = 'The loader injects shellcode into explorer.exe and persists through a Run key.';
  const word = fc.oneof(fc.constantFrom('constructor', 'malware', 'inject', '.', '\n'), fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      findTechniques(words.join(' '));
      expect(idsIn(report)).toEqual(['T1055', 'T1547.001']);
    }),
    { seed: 1 },
  );
});
