import { hash } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { EVER, listing, pluck } from '../../../test/support/reports.ts';
import { sharedService, type Tenant } from '../../../test/support/service.ts';
import { iocList } from '../sources/modules/ioc-list.ts';

const service = sharedService();
let account: Tenant;

const valueAt = (index: number) => {
  const hex = hash('md5', String(index));
  if (index % 97 === 0) return `https://host-${index}.bad-one.com/Rare/${hex.slice(0, 4)}`;
  return index % 3 === 0 ? hex : `host-${index}.bad-${index % 211 === 1 ? 'two' : 'one'}.com`;
};

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, at) => from + at);

/** More of each owner's values than fill a segment, in turns, so that their blocks overlap in time. */
beforeAll(async () => {
  account = await service.account();
  for (const turn of range(0, 8)) {
    const rows = range(turn * 900, turn * 900 + 900).map((at) => `${valueAt(at)},${at % 101},${at % 89 === 0}`);
    const channel = turn % 2 ? { owner: account.row.owner } : {};
    await service.importAs(iocList, `ioc,confidence_level,is_compromised\n${rows.join('\n')}`, channel);
  }
}, 60_000);

type Row = Record<string, string>;

async function exported(path: string): Promise<Row[]> {
  const [names = [], ...lines] = (await account.get(path)).text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(names.map((name, at) => [name, cells[at] ?? ''])));
}

function passes(row: Row, [name, wanted]: [string, string]): boolean {
  if (name === 'search') return Boolean(row.value?.toLowerCase().includes(wanted.toLowerCase()));
  return name === 'min_confidence' ? Number(row.confidence) >= Number(wanted) : row[name] === wanted;
}

async function expectBothWays(path: string, ids: unknown[]): Promise<void> {
  const pages = [await account.read(path)];
  while (pages.at(-1).next) pages.push(await account.read(pages.at(-1).next));
  expect(
    pages.flatMap(({ results }) => pluck(results, 'id')),
    path,
  ).toEqual(ids);
  for (const [at, { previous }] of pages.entries())
    if (previous) expect((await account.read(previous)).results, path).toEqual(pages[at - 1].results);
}

test('a rare filter or search finds just what a reading of every row does, in a list and in a sync', async () => {
  await account.post('/iocs/allowlist/', { value: 'bad-two.com', reason: 'Ours' });
  const [all, changes] = [await exported('/iocs/export/'), await exported(`/iocs/export/?since=${EVER}`)];
  const matching = (rows: Row[], filters: string) =>
    pluck(
      rows.filter((row) => [...new URLSearchParams(filters)].every((filter) => passes(row, filter))),
      'id',
    );

  for (const filters of [
    'kind=url',
    'verdict=SUSPICIOUS&kind=domain',
    'whitelisted=true',
    'search=/rARE/',
    'search=abc',
    'search=bad-two&whitelisted=true',
    'search=bad-one&kind=url',
    'search=0.bad&verdict=SUSPICIOUS',
    'search=host-71&tlp=TLP:RED',
    `search=${valueAt(3)}`,
  ]) {
    expect(matching(all, filters), filters).not.toEqual([]);
    await expectBothWays(`/iocs/?${filters}`, matching(all, filters));
    await expectBothWays(`/iocs/?${filters}&since=${EVER}`, matching(changes, filters));
  }
  const surest = `min_confidence=${Math.max(...all.map(({ confidence }) => Number(confidence)))}`;
  await expectBothWays(`/iocs/?${surest}`, matching(all, surest));
  expect(pluck(await exported('/iocs/export/?search=bad&kind=domain'), 'id')).toEqual(matching(all, 'kind=domain'));
});

test("an entry's IOCs come in the order of the list, however old they are and however many reports name them", async () => {
  const values = range(0, 60).map((at) => valueAt(900 + at * 30));
  for (const at of range(0, 30)) {
    const text = listing(...values.slice(2 * at, 2 * at + 3)).text.replaceAll('.com', '[.]com');
    await account.ingest({ text, threat_actors: [{ name: 'Glass Heron' }] });
  }
  const [{ id }] = await account.all('/threat-library/threat-actors/?name=Glass Heron');
  const named = (await exported('/iocs/export/?tlp=TLP:RED')).filter(({ value = '' }) => values.includes(value));
  expect(named).toHaveLength(values.length);
  await expectBothWays(`/threat-library/threat-actors/${id}/iocs/`, pluck(named, 'id'));
});

test("an entry's export is newest first, to the millisecond, although it is read in batches", async () => {
  const hashes = range(0, 510).map((at) => hash('sha256', String(at)));
  await account.ingest({ ...listing(...hashes), threat_actors: [{ name: 'Tin Egret' }] });
  const [{ id }] = await account.all('/threat-library/threat-actors/?name=Tin Egret');
  const rows = await exported(`/threat-library/threat-actors/${id}/iocs/export/`);
  const times = rows.map(({ created_at = '' }) => created_at.slice(0, 23));
  expect(times).toHaveLength(hashes.length);
  expect(times).toEqual(times.toSorted().reverse());
});
