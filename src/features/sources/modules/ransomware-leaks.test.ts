import { expect, test } from 'vitest';
import { mockServer, REACH_MOCKS } from '../../../../test/support/mock-server.ts';
import { freshService } from '../../../../test/support/service.ts';
import { DAY } from '../../../platform/time.ts';
import { companyOf } from './leak-titles.ts';
import { ransomwareLeaks } from './ransomware-leaks.ts';

const post = (post_title: string, more = {}) => ({
  post_title,
  group_name: 'nightjar',
  discovered: '2026-01-05 10:00:00.12345',
  ...more,
});

async function imported(content: unknown) {
  const service = await freshService();
  const reader = await service.account();
  const tally = await service.importAs(ransomwareLeaks, JSON.stringify(content));
  return { service, reader, tally, reports: await reader.all('/events/') };
}

test('a post is a grade B report titled after group and company, whose module is not spelled as its route', async () => {
  const posts = [post('Harrow &amp; Finch - HACKED AND 20 GB LEAKED', { website: 'https://www.harrowfinch.com/' })];
  const { service, reader, reports } = await imported(posts);
  expect(await reader.read(`/events/${reports[0].id}/`)).toMatchObject({
    title: 'nightjar: Harrow & Finch',
    event: { module: 'ransomware.leaks', reliability: 'B', report_type: 'leak_site_post' },
  });
  expect(ransomwareLeaks.route).toBe('ransomware-leaks');
  expect(await reader.read(`/threat-events/${reports[0].threat_event_id}/`)).toMatchObject({
    event_type: 'ransomware',
    victims: [{ name: 'Harrow & Finch' }],
    actors: [{ name: 'nightjar' }],
  });
  expect(await reader.all('/iocs/')).toEqual([]);
  expect(await service.importAs(ransomwareLeaks, JSON.stringify(posts))).toMatchObject({ imported: 0, duplicates: 1 });
});

test.each([
  ['https://www.contoso.com/', 'contoso.com'],
  ['contoso.com\\$4M\\Spain\\130GB\\<1%DISCLOSED', 'contoso.com'],
  ['Contoso Dental. Part 1.', 'Contoso Dental.'],
  ['Announcement: Contoso will be leaked soon', 'Contoso'],
  ['Contoso (You have 3 days)', 'Contoso'],
  ['Contoso Data Systems | contoso.com', 'Contoso Data Systems'],
  ['C****** D*****', undefined],
  ['[IMPORTANT ANNOUNCEMENT!]', undefined],
])('the company in %s is %s', (title, name) => expect(companyOf(title)?.name).toBe(name));

test('posts of one company share a Threat Event, and masked posts and namesakes do not', async () => {
  const later = { discovered: '2026-01-06 10:00:00' };
  const { reports } = await imported([
    ...[post('Contoso Dental'), post('Contoso Dental - Full Leak', later)],
    ...[post('C******'), post('C******', later)],
    ...[post('corp.fabrikam.de'), post('corp.fabrikam-two.de'), post('fabrikam.de'), post('fabrikam.com.br', later)],
  ]);
  const events = (part: string) =>
    new Set(reports.flatMap((one) => (one.title.includes(part) ? one.threat_event_id : [])));
  expect([events('Contoso').size, events('C***').size, events('fabrikam').size]).toEqual([1, 2, 4]);
});

test('links, magnets and passwords are not republished', async () => {
  const links = { link: 'http://secret.onion/1', magnet: 'magnet:?xt=secret' };
  const { reader, reports } = await imported([
    post('Contoso', { ...links, description: 'It makes pumps.\nPassword:\nsecret' }),
    post('Fabrikam', { description: 'It makes pumps. All is at files.example/secret' }),
  ]);
  expect(reports).toHaveLength(2);
  for (const { id } of reports) {
    const shown = JSON.stringify(await reader.read(`/events/${id}/`));
    expect(shown).toContain('It makes pumps.');
    expect(shown).not.toContain('secret');
  }
});

test.each([
  ['a page of a group', [{ name: 'nightjar', locations: [] }, [post('Contoso', { group_name: undefined })]], 1, 0],
  ['ransomware.live v2', [{ victim: 'Contoso', group: 'nightjar', discovered: '2026-01-05T10:00:00Z' }], 1, 0],
  ['a list with a bad post', { posts: [post('Contoso'), post('Fabrikam', { discovered: 'soon' })] }, 1, 1],
  ['a list of groups', [{ name: 'nightjar', locations: [] }], 0, 0],
])('%s is read', async (_, content, count, skipped) => {
  expect((await imported(content)).tally).toMatchObject({ imported: count, skipped });
});

test('a poll after a long outage fetches every period since the last one', async () => {
  const posts: ReturnType<typeof post>[] = [];
  const mock = await mockServer((request, response) => {
    const [from = '', to = ''] = (request.url ?? '').split('/').slice(-2);
    response.end(JSON.stringify(posts.filter(({ discovered }) => discovered >= from && discovered < to)));
  });
  const service = await freshService({ settings: REACH_MOCKS });
  const reader = await service.account();
  await service.command('sources', 'add', `${mock.url}/api`, '--module', 'ransomware.leaks');
  service.advance(DAY);
  await service.enrich();
  for (const days of [1, 8, 59]) {
    posts.push(post(`Company ${days}`, { discovered: new Date((service.clock() + days * DAY) / 1000).toISOString() }));
  }
  service.advance(60 * DAY);
  await service.enrich();
  expect(await reader.all('/events/')).toHaveLength(3);
});
