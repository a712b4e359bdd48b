import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildDictionary } from './dictionary.ts';
import { findEntities } from './entities.ts';
import type { Hint, KnownThreat } from './types.ts';

function entry(type: KnownThreat['type'], names: string, more: Partial<KnownThreat> = {}): KnownThreat {
  const [name = '', ...aliases] = names.split(', ');
  return { id: `${type}:${name}`, type, name, aliases, malwareTypes: [], catalogues: ['starter'], ...more };
}
const galaxy = { catalogues: ['misp-galaxy/malpedia'] };
const ransomware = { malwareTypes: ['ransomware'] };

const dictionary = buildDictionary([
  entry('threat-actor', 'APT29, Cozy Bear, Midnight Blizzard'),
  entry('threat-actor', 'Lazarus Group'),
  entry('threat-actor', 'Kimsuky, Thallix'),
  entry('threat-actor', 'APT37, ScarCruft, Thallix'),
  entry('threat-actor', 'Akira', { id: 'gang:Akira' }),
  entry('malware', 'Akira', ransomware),
  entry('malware', 'LockBit', ransomware),
  entry('malware', 'Play', ransomware),
  entry('malware', 'Cuba', ransomware),
  entry('malware', 'Royal', ransomware),
  entry('malware', 'Djvu, STOP Ransomware', ransomware),
  entry('malware', 'Emotet'),
  entry('malware', 'Emotet malware', galaxy),
  entry('malware', 'Cobalt Strike'),
  entry('malware', 'Lumma Stealer'),
  entry('malware', 'Bankrix, Zbotix', { malwareTypes: ['trojan'] }),
  entry('malware', 'Floodix, Zbotix', { malwareTypes: ['bot'] }),
  entry('malware', 'Gorgon', ransomware),
  entry('malware', 'GORGON', { catalogues: ['mitre-attack'] }),
  entry('malware', 'ScarCruft', galaxy),
  entry('threat-actor', 'DialTrap', galaxy),
  entry('malware', 'Net', { malwareTypes: ['tool'] }),
  entry('malware', 'at', { malwareTypes: ['tool'] }),
  entry('malware', 'Karen', galaxy),
  entry('malware', 'Windows10', galaxy),
  entry('vulnerability', 'CVE-2021-44228, Log4Shell'),
  entry('vulnerability', 'CVE-2021-34473, ProxyShell'),
  entry('vulnerability', 'CVE-2021-34523, ProxyShell'),
]);

function find(text: string, hints: Hint[] = []) {
  const { entities, possibleNames } = findEntities(text, hints, dictionary);
  return { entities: entities.filter(({ type }) => type !== 'technique'), possibleNames };
}
/** A library entry shows as its id, and a new name as "new TYPE:NAME". */
const found = (text: string) => find(text).entities.map(({ id, type, name }) => id ?? `new ${type}:${name}`);

describe('names in the library', () => {
  test.each([
    ['APT 29 returned.', 'threat-actor:APT29'],
    ['It was apt-29.', 'threat-actor:APT29'],
    ['COZY BEAR’s lures changed.', 'threat-actor:APT29'],
    ['Investigators blame Lazarus for the attack.', 'threat-actor:Lazarus Group'],
    ['The attackers ran cobalt strike.', 'malware:Cobalt Strike'],
    ['They ran CobaltStrike.', 'malware:Cobalt Strike'],
    ['Title\nThey stayed in the network for many weeks and then ran Cobalt\nStrike there.', 'malware:Cobalt Strike'],
    ['Detected as Win32/Emotet.A today.', 'malware:Emotet'],
    ['The Emotet malware is back.', 'malware:Emotet'],
    ['Files were locked with LockBit 3.0.', 'malware:LockBit'],
    ['Files were locked with LockBit3.', 'malware:LockBit'],
    ['Logs from Lumma were sold.', 'malware:Lumma Stealer'],
    ['The **Play** ransomware spread.', 'malware:Play'],
    ['Cuba Ransomware Hits Utility', 'malware:Cuba'],
    ['They used Royal on the servers.', 'malware:Royal'],
    ['It was the Lazzarus group.', 'threat-actor:Lazarus Group'],
    ['The attack came from DialTrap.', 'threat-actor:DialTrap'],
    ['They ran net.exe twice.', 'malware:Net'],
  ])('%j names its entry', (text, id) => expect(found(text)).toEqual([id]));

  test.each([
    'Staff at the firm play back net traffic.',
    'The app left Google Play on Monday.',
    'Flights to Cuba resumed, Karen said.',
    'The Royal Mail ransomware attack delayed parcels.',
    'Hackers Play Games With Net Neutrality',
    'It runs on Windows 10 only.',
    'After the attack we dubbed this method [“DialTrap”](https://example.com/a).',
    'Emotet Ltd sells pumps.',
    'The note says to write to emotet@example.com today.',
    'See https://example.com/blog/emotet for more.',
  ])('%j names nothing', (text) => expect(found(text)).toEqual([]));

  test('an ordinary word counts in a list of known names', () => {
    expect(found('We saw LockBit, Royal and Emotet.')).toContain('malware:Royal');
  });

  test('all names of an entry make one entity', () => {
    expect(find('APT29, or Cozy Bear, also known as Quillmark, is back.').entities).toMatchObject([
      { name: 'APT29', mentions: ['APT29', 'Cozy Bear', 'Quillmark'] },
    ]);
  });

  test('a shared alias goes to the entry that the text also names, and otherwise to none', () => {
    expect(find('The Thallix group is active. ScarCruft sent it.').entities).toMatchObject([
      { name: 'APT37', mentions: ['Thallix', 'ScarCruft'] },
    ]);
    expect(found('The Thallix hacking group is active.')).toEqual([]);
  });

  test('the type word tells apart malware that shares an alias', () => {
    expect(found('The Zbotix botnet grew.')).toEqual(['malware:Floodix']);
    expect(found('The Zbotix banking trojan spread.')).toEqual(['malware:Bankrix']);
  });

  test('a starter entry wins over a namesake, unless the type word is against it', () => {
    expect(found('Two schools were hit by Gorgon.')).toEqual(['malware:Gorgon']);
    expect(found('Gorgon attacks two schools.')).toEqual(['malware:Gorgon']);
    expect(found('They loaded the GORGON rootkit.')).toEqual(['malware:GORGON']);
  });

  test('another name of an actor is not taken for the malware of that name', () => {
    expect(found('APT37 (aka ScarCruft) is back. We took apart the ScarCruft sample.')).toEqual(['threat-actor:APT37']);
  });

  test('a name of both a gang and its ransomware follows the context', () => {
    expect(found('The Akira gang wants money.')).toEqual(['gang:Akira']);
    expect(found('The Akira encryptor is in Rust.')).toEqual(['malware:Akira']);
    expect(found('The Akira ransomware gang wants money.')).toEqual(['gang:Akira', 'malware:Akira']);
    expect(found('play listed Acme, Inc. on its leak site.')).toEqual(['new threat-actor:Play']);
  });

  test('a ransomware whose actors the text keeps speaking of is also a gang', () => {
    const text = (name: string) =>
      `The ${name} ransomware spread. ${name} actors phone staff. ${name} actors leak files.`;
    expect(found(text('Royal'))).toEqual(['new threat-actor:Royal', 'malware:Royal']);
    expect(found(text('Akira'))).toEqual(['gang:Akira', 'malware:Akira']);
    expect(found(text('Vorlax'))).toEqual(['new malware:Vorlax', 'new threat-actor:Vorlax']);
    expect(found('Play actors rehearse daily. Play actors earn little.')).toEqual([]);
  });

  test('a slogan is not the malware that is spelt like it, and other hashtags still count', () => {
    expect(found('Our #StopRansomware notes cover #Emotet.')).toEqual(['malware:Emotet']);
    expect(found('Files were locked by the STOP ransomware.')).toEqual(['malware:Djvu']);
  });

  test('a verb that opens a title is no part of the name after it', () => {
    expect(found('Read “Unmasking Lumma Stealer: a year of logs” first.')).toEqual(['malware:Lumma Stealer']);
    expect(found('Hunting Vorlax malware takes time.')).toEqual(['new malware:Vorlax']);
    expect(found('They left a backdoor dubbed “Roaming Vorlax” behind.')).toEqual(['new malware:Roaming Vorlax']);
  });

  test('the victim of a leak post is no threat, whatever its name', () => {
    expect(found('akira: Vorlax Group\nakira listed Vorlax Group on its leak site.')).toEqual(['gang:Akira']);
    expect(found('akira: Lazarus\nakira listed Lazarus on its leak site.')).toEqual(['gang:Akira']);
  });

  test('a nickname is the same entity as its CVE, and may cover a chain', () => {
    expect(find('Log4Shell (CVE-2021-44228) lives on.').entities).toMatchObject([
      { externalId: 'CVE-2021-44228', mentions: ['CVE-2021-44228', 'Log4Shell'] },
    ]);
    expect(found('They used ProxyShell.')).toHaveLength(2);
  });
});

describe('names that the library lacks', () => {
  test.each([
    ['The Vorlax ransomware spread.', 'malware:Vorlax'],
    ['They left a backdoor dubbed "Quiet Harbor" behind.', 'malware:Quiet Harbor'],
    ['New Android Vorlax Malware Steals Logins', 'malware:Vorlax'],
    ['Vorlax is a new banking trojan.', 'malware:Vorlax'],
    ['Lures led to MossRAT.', 'malware:MossRAT'],
    ['A group that we track as Vorlax did it.', 'threat-actor:Vorlax'],
    ['Analysts track this group as Moonlit Otter.', 'threat-actor:Moonlit Otter'],
    ['Royal claims attack on a school.', 'threat-actor:Royal'],
    ['The threat actor Vorlax sold access.', 'threat-actor:Vorlax'],
    ['Vorlax is one of the oldest ransomware gangs.', 'threat-actor:Vorlax'],
    ['We assess Vorlax as a capable APT group.', 'threat-actor:Vorlax'],
    ['We are calling this new variant Vorlax.', 'malware:Vorlax'],
    ['It ends with the Harbor Stealer again.', 'malware:Harbor Stealer'],
    ['UNC9912 Hits Banks', 'threat-actor:UNC9912'],
    ['We saw Storm-9912 again.', 'threat-actor:Storm-9912'],
    ['We saw CL-STA-0991 again.', 'threat-actor:CL-STA-0991'],
    ['The attack led to Velvet Typhoon again.', 'threat-actor:Velvet Typhoon'],
    ['The attack led to Earth Vorlax again.', 'threat-actor:Earth Vorlax'],
    ['moss bears listed Acme on its leak site.', 'threat-actor:moss bears'],
  ])('%j introduces one', (text, name) => expect(found(text)).toEqual([`new ${name}`]));

  test.each([
    'New Android Malware Targets Banks',
    'Sophisticated Chinese Backdoor Found in Routers',
    'The Vorlax ransomware attack closed two plants.',
    'Vorlax Group confirmed a breach.',
    'A Fortinet backdoor and a Python stealer were found.',
    'The malware drops a file named Vorlax.',
    'The tactic TA0001 came first.',
    'They ran a password stealer [TA0006] and a keylogger [T1056].',
    'Combatting Ransomware: a guide for small towns.',
    'We wrote a short guide to Detect Ransomware last year.',
    'Join the #FightMalware week.',
    'The gang listed Vorlax on its leak site.',
    'It turns on BitLocker.',
    'New iCloud Malware Scam Spreads',
    'Deepfake Gang Jailed',
    'Police held members of the gang Vorlax de Quixa.',
    'The malware was shared under the handle Vorlax.',
    'It could become a Resilient Worm one day.',
    'Vorlax claims breach was small.',
    'The zoo has a Polar Bear again.',
    'According to Vorlax, a ransomware gang stole the files.',
    'Hackers backdoor Vorlax with a fake update.',
    'The malware reached a tourist named Ivo Vorlax.',
    'Read the Joint Ransomware Guide before you pay.',
  ])('%j introduces none', (text) => expect(found(text)).toEqual([]));

  test('a list of known names lends its type, and a comma alone does not', () => {
    expect(found('According to VorLax, Emotet is back.')).toEqual(['malware:Emotet']);
    expect(found('We saw Emotet, Vorlax and LockBit.')).toContain('new malware:Vorlax');
  });

  test('a type word speaks for the whole list after it', () => {
    expect(found('They sell stealers such as Vorlax, Quixa and Zemtor.')).toHaveLength(3);
  });

  test('each alias that an actor goes by is a name', () => {
    expect(found('It is a threat actor known by the aliases ‘Moss’ and ‘Quixa’.')).toHaveLength(2);
  });

  test('a quoted phrase listed with an actor is one too', () => {
    expect(found('They signed as “Cozy Bear” and “Moss Collective”.')).toContain('new threat-actor:Moss Collective');
  });

  test('coined names without an explanation are only possible names', () => {
    expect(find('Yesterday Vorlax hit Berlin Station in Germany.').possibleNames).toContainEqual({
      name: 'Vorlax',
      mentions: ['Vorlax'],
    });
    expect(find('Big Storm Hits Germany').possibleNames).toEqual([]);
  });
});

describe('hints', () => {
  test('a hinted alias or id is one entity with what the text says', () => {
    const hints: Hint[] = [
      { type: 'threat-actor', name: 'cozy bear' },
      { type: 'threat-actor', name: 'APT29', id: 'threat-actor:APT29' },
    ];
    expect(find('Midnight Blizzard is back.', hints).entities).toMatchObject([
      { id: 'threat-actor:APT29', mentions: ['Midnight Blizzard'] },
    ]);
  });

  test('a hinted name that the library lacks keeps its type and gains its spellings', () => {
    expect(find('The MOSS-FOX malware, or MossFox.', [{ type: 'threat-actor', name: 'Moss Fox' }]).entities).toEqual([
      { type: 'threat-actor', name: 'Moss Fox', externalId: null, mentions: ['MOSS-FOX', 'MossFox'] },
    ]);
  });
});

describe('limits', () => {
  test('a text of endless names gives a bounded answer', () => {
    const lines = Array.from({ length: 1000 }, (_, n) => `The Vor${n}x ransomware met Qu${n}z.`);
    const { entities, possibleNames } = find(lines.join('\n'));
    expect([entities.length, possibleNames.length]).toEqual([200, 100]);
  });

  test('any text gives distinct entities whose mentions stand in it', async () => {
    const words = 'APT 29 Play Emotet Vorlax RAT ransomware gang dubbed aka the listed leak site Bear constructor İ 𝒜';
    const piece = fc.oneof(
      fc.constantFrom(...words.split(' ')),
      fc.constantFrom(' ', ' ', ' ', ', ', '-', '.', '\n', '"', "'s", '(', '_', '/'),
      fc.string({ unit: 'binary', maxLength: 2 }).filter((text) => !/[*[\]\\]/.test(text)),
    );
    const squeezed = (text: string) => text.replace(/\s+/g, '');
    await fc.assert(
      fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), fc.string(), (pieces, name) => {
        const text = pieces.join('');
        const { entities } = find(text, [{ type: 'malware', name }]);
        expect(new Set(entities.map(({ type, name }) => type + name)).size).toBe(entities.length);
        for (const { mentions } of entities) {
          expect(mentions.length).toBeLessThanOrEqual(10);
          for (const mention of mentions) expect(squeezed(text)).toContain(squeezed(mention));
        }
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});
