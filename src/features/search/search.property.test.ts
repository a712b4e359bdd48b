import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pluck } from '../../../test/support/reports.ts';
import { freshService } from '../../../test/support/service.ts';

/** From nearly every report to a few, so that each way of finding them is taken. */
const WORDS = Object.entries({ alder: 90, birch: 50, cedar: 20, elm: 3, fir: 1 });
const TECHNIQUES = ['T1566', 'T1190', 'T1486'];
const DAYS = ['2026-03-01', '2026-03-02', '2026-03-03'];

const chance = (percent: number) => fc.noBias(fc.nat(99)).map((roll) => roll < percent);
const story = fc.record({
  words: fc
    .tuple(...WORDS.map(([word, percent]) => chance(percent).map((has) => (has ? [word] : []))))
    .chain((words) => fc.shuffledSubarray(words.flat(), { minLength: words.flat().length })),
  techniques: fc.subarray(TECHNIQUES),
  // Most share one second, in which the word index has no order.
  time: fc.constantFrom(...DAYS.map((day) => `${day}T00:00:00Z`), `${DAYS[1]}T00:00:00.5Z`, `${DAYS[1]}T00:00:00Z`),
});
type Story = typeof story extends fc.Arbitrary<infer T> ? T : never;

/** Criteria as they are sent, with a plain account of what they mean for the reports of an occurrence. */
type Asked = { sent: object; holds(reports: Story[]): boolean };

const word = fc.constantFrom(...WORDS.map(([name]) => name), 'gum');
const text = fc
  .array(fc.record({ words: fc.array(word, { minLength: 1, maxLength: 2 }), excluded: chance(25) }), {
    minLength: 1,
    maxLength: 2,
  })
  .map((parts) => {
    const says = (report: Story, words: string[]) => ` ${report.words.join(' ')} `.includes(` ${words.join(' ')} `);
    return {
      typed: parts.map(({ words, excluded }) => `${excluded ? '-' : ''}"${words.join(' ')}"`).join(' '),
      holds: (reports: Story[]) =>
        reports.some((report) => parts.every(({ words, excluded }) => excluded || says(report, words))) &&
        !reports.some((report) => parts.some(({ words, excluded }) => excluded && says(report, words))),
    };
  });
const techniques = fc.subarray(TECHNIQUES, { minLength: 1 }).map((values) => ({
  values,
  holds: (reports: Story[]) => reports.some((report) => report.techniques.some((id) => values.includes(id))),
}));

function tree(depth: number): fc.Arbitrary<Asked> {
  const leaf = fc.oneof(
    text.map(({ typed, holds }) => ({ sent: { field: 'free_text', values: [typed] }, holds })),
    techniques.map(({ values, holds }) => ({ sent: { field: 'techniques', values }, holds })),
  );
  if (depth === 0) return leaf;
  const parts = fc.array(tree(depth - 1), { minLength: 1, maxLength: 3 });
  return fc.oneof(
    leaf,
    tree(depth - 1).map((part): Asked => ({ sent: { not: part.sent }, holds: (reports) => !part.holds(reports) })),
    parts.map(
      (all): Asked => ({
        sent: { all: pluck(all, 'sent') },
        holds: (reports) => all.every((part) => part.holds(reports)),
      }),
    ),
    parts.map(
      (any): Asked => ({
        sent: { any: pluck(any, 'sent') },
        holds: (reports) => any.some((part) => part.holds(reports)),
      }),
    ),
  );
}

const criteria = fc
  .tuple(
    fc.option(text, { freq: 4 }),
    fc.option(techniques, { freq: 2 }),
    fc.option(tree(2), { freq: 2 }),
    fc.boolean(),
    fc.option(fc.constantFrom(...DAYS), { freq: 2 }),
  )
  .map(([words, ids, node, any, day]): Asked => {
    const parts = [words, ids, node].filter((part) => part !== null);
    const firstDay = (reports: Story[]) => pluck(reports, 'time').sort()[0]?.slice(0, 10) ?? '';
    return {
      sent: {
        free_text: words?.typed,
        techniques: ids?.values,
        query_tree: node?.sent,
        match_logic: any ? 'ANY' : 'ALL',
        date_to: day,
      },
      holds: (reports) =>
        (!day || firstDay(reports) <= day) &&
        (parts.length === 0 || parts[any ? 'some' : 'every']((part) => part.holds(reports))),
    };
  });

test('random criteria find, in the order of the list and both ways, what a plain reading of them says', async () => {
  const service = await freshService();
  const [account, other] = [await service.account(), await service.account()];
  const stories = await fc.sample(story, { seed: 6, numRuns: 260 });
  const items = stories.map(({ words, techniques, time }, n) => ({
    place: String(n),
    report: {
      identity: `story ${n}`,
      title: String(n),
      text: `${words.join(' ')} n${n} ${techniques.join(' ')}`,
      publishedAt: Date.parse(time) * 1000,
      stated: { standsAlone: true },
    },
  }));
  await service.collect(items.slice(0, 200));
  await service.collect(items.slice(200, 250), { owner: account.row.owner });
  await service.collect(items.slice(250), { owner: other.row.owner });
  const byTitle = new Map(
    (await account.all('/events/')).map((row) => [row.title ?? row.event.title, row.threat_event_id]),
  );
  for (let n = 200; n < 210; n++) {
    const into = byTitle.get(String(n - 200));
    expect((await account.post(`/threat-events/${byTitle.get(String(n))}/merge/`, { into })).status).toBe(200);
  }
  const reports = await account.all('/events/');
  const listed = pluck(await account.all('/threat-events/'), 'id');
  expect(listed).toHaveLength(240);
  const storiesOf = (id: string) =>
    reports.filter((row) => row.threat_event_id === id).map((row) => stories[row.title ?? row.event.title]);

  const sizes = new Set<number>();
  for (const { sent, holds } of await fc.sample(criteria, { seed: 6, numRuns: 70 })) {
    const expected = listed.filter((id) => holds(storiesOf(id)));
    sizes.add(expected.length);
    let page = (await account.post('/search/', sent)).body;
    const found = [...page.results];
    while (page.next) {
      page = await account.read(page.next);
      found.push(...page.results);
    }
    expect(pluck(found, 'id'), JSON.stringify(sent)).toEqual(expected);
    const back = [...page.results];
    while (page.previous) {
      page = await account.read(page.previous);
      back.unshift(...page.results);
    }
    expect(pluck(back, 'id'), JSON.stringify(sent)).toEqual(expected);
  }
  expect(sizes.size).toBeGreaterThan(20);
});
