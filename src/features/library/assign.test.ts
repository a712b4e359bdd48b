import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { attackObject, bundle, galaxy } from '../../../test/support/catalogues.ts';
import { ACTORS, MALWARE } from '../../../test/support/library.ts';
import { freshService } from '../../../test/support/service.ts';
import { readCatalogue } from '../../formats/catalogues/read.ts';
import { importLibrary } from './import.ts';

async function library() {
  const service = await freshService();
  const account = await service.account();
  async function add(...files: object[]) {
    for (const file of files) {
      await importLibrary(service.store, readCatalogue(Readable.from([Buffer.from(JSON.stringify(file))]), 'file'));
    }
  }
  return { account, add, find: (path: string, word: string) => account.all(`${path}?q=${word}`) };
}

const FILES = [
  bundle(
    attackObject('G9001', 'Zarn Heron', { aliases: ['Zarn Shared'] }),
    attackObject('G9002', 'Zarn Egret', { aliases: ['Zarn Shared'] }),
    attackObject('G9003', 'Zarn Stork'),
  ),
  galaxy('threat-actor', {
    'Zarn Umbrella': { synonyms: ['Zarn Heron', 'Zarn Egret', 'G9001', 'G9002'] },
    'Zarn Wader': { synonyms: ['G9003'] },
  }),
  galaxy('microsoft-activity-group', { 'Zarn Sleet': { synonyms: ['Zarn Shared'] }, 'ZARN-STORK': {} }),
];

test.each(['012', '021', '102', '120', '201'])(
  'one actor is one entry and a shared alias fuses none, in order %s',
  async (order) => {
    const { add, find } = await library();
    await add(...[...order].map((index) => FILES[index]));
    const entries = await find(ACTORS, 'zarn');
    const names = entries.map(({ name }) => name).filter((name) => name !== 'Zarn Wader');
    expect(names.sort()).toEqual(['Zarn Egret', 'Zarn Heron', 'Zarn Sleet', 'Zarn Stork', 'Zarn Umbrella']);
    // Until ATT&CK arrives nothing links the two galaxies' names, and an entry once made is kept.
    expect(entries).toHaveLength(order === '120' ? 6 : 5);

    await add(...FILES);
    expect(await find(ACTORS, 'zarn')).toEqual(entries);
  },
);

test('a renamed record keeps its id, and a withdrawn one takes back its aliases', async () => {
  const { add, find } = await library();
  await add(bundle(attackObject('G9001', 'Zarn Heron')));
  const [{ id }] = await find(ACTORS, 'zarn');
  await add(bundle(attackObject('G9001', 'Zarn Egret', { aliases: ['Zarn Old'] })));
  expect(await find(ACTORS, 'zarn')).toMatchObject([{ id, name: 'Zarn Egret', aliases: ['Zarn Old'] }]);
  await add(bundle(attackObject('G9001', 'Zarn Egret', { revoked: true })));
  expect(await find(ACTORS, 'zarn')).toMatchObject([{ id, aliases: [] }]);
});

test('"X ransomware" is X, and a stealer of that name is not', async () => {
  const { add, find } = await library();
  await add(
    galaxy('ransomware', { Zarnlock: {}, 'Zarnlock Ransomware': {} }),
    galaxy('stealer', { 'Zarnlock Stealer': {} }),
  );
  expect((await find(MALWARE, 'zarnlock')).map(({ name }) => name)).toEqual(['Zarnlock', 'Zarnlock Stealer']);
});

test.each(['01', '10'])('a backdoor, a stealer and a ransomware of one name stay apart, in order %s', async (order) => {
  const { add, find } = await library();
  const files = [
    galaxy('malpedia', { 'Zarnjackal Backdoor': {}, 'Zarnjackal (Windows)': { synonyms: ['Zarnjackal Stealer'] } }),
    galaxy('ransomware', { 'Zarnjackal Ransomware': {}, zarnjackal: {} }),
  ];
  await add(...[...order].map((index) => files[index]));
  const entries = await find(MALWARE, 'zarnjackal');
  expect(entries).toHaveLength(3);
  expect(entries.filter(({ aliases }) => aliases.includes('Zarnjackal Stealer'))).toMatchObject([
    { malware_types: [] },
  ]);
});

test("the starter's entries gather their other names, and lose none to an umbrella or a namesake", async () => {
  const { account, add } = await library();
  await add(
    galaxy('threat-actor', { 'Lazarus Group': { synonyms: ['Andariel', 'BlueNoroff', 'Zarn Hermit'] }, NOBELIUM: {} }),
    galaxy('ransomware', { Havoc: {} }),
    bundle(attackObject('S9001', 'MEDUSA'), attackObject('S9002', 'LockBit 2.0'), attackObject('S9003', 'LockBit 3.0')),
  );
  const names = async (path: string) => (await account.all(path)).map(({ name }) => name);
  expect(await names(`${ACTORS}?alias=BlueNoroff`)).toEqual(['APT38']);
  expect(await names(`${ACTORS}?alias=Zarn Hermit`)).toEqual(['Lazarus Group']);
  expect(await names(`${ACTORS}?q=nobelium`)).toEqual(['APT29']);
  expect(await names(`${MALWARE}?q=lockbit`)).toEqual(['LockBit']);
  expect((await names(`${MALWARE}?name=medusa`)).sort()).toEqual(['MEDUSA', 'Medusa']);
  expect((await account.ingest({ malwares: [{ name: 'Medusa' }] })).malware).toMatchObject([{ name: 'Medusa' }]);
  expect((await account.ingest({ text: 'They deployed Medusa ransomware.' })).malware).toMatchObject([
    { name: 'Medusa' },
  ]);
  expect(await account.all(`${MALWARE}?name=Havoc`)).toMatchObject([{ malware_types: ['tool'] }]);
});
