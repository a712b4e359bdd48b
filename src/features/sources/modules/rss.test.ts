import { expect, test } from 'vitest';
import { mockServer, REACH_MOCKS } from '../../../../test/support/mock-server.ts';
import { freshService } from '../../../../test/support/service.ts';
import { darkweb } from './darkweb.ts';
import { rss } from './rss.ts';

const feed = (...items: string[]) =>
  `<rss version="2.0"><channel><title>Harbour Labs</title><link>https://labs.example/</link>
  <image><url>/logo.png</url></image>${items.map((item) => `<item>${item}</item>`).join('')}</channel></rss>`;
const post = (title: string, more = '') => `<title>${title}</title>${more}`;

async function scene() {
  const service = await freshService({ settings: REACH_MOCKS });
  const reader = await service.account();
  const reports = async () => (await reader.all('/events/')).map(({ event }) => event);
  return { service, reader, reports, titles: async () => (await reports()).map(({ title }) => title).sort() };
}

test('an item gives its fullest text, its publisher, its icon and a whole link', async () => {
  const { service, reader, reports } = await scene();
  const body = `<link>/posts/1</link><description>In short.</description><content:encoded><![CDATA[
    <h2>Indicators of compromise</h2><table><tr><td>192.0.2[.]7</td><td>C2 server</td></tr></table>]]></content:encoded>`;
  await service.importAs(rss, feed(post('A new loader', body)));
  expect(await reports()).toMatchObject([
    { source: 'Harbour Labs', source_icon_url: 'https://labs.example/logo.png', url: 'https://labs.example/posts/1' },
  ]);
  expect(await reader.all('/iocs/')).toMatchObject([{ value: '192.0.2.7' }]);
});

test('one article through RSS, Atom and JSON Feed is one report', async () => {
  const { service, titles } = await scene();
  await service.importAs(rss, feed(post('One', '<link>https://www.labs.example/a/?utm_source=x&amp;p=1#top</link>')));
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="http://labs.example/"><title>B</title>
    <entry><id>1</id><title>One</title><link href="a?p=1"/></entry><entry><title>Two</title><link href="a?p=2"/></entry></feed>`;
  expect(await service.importAs(rss, atom)).toMatchObject({ imported: 1, duplicates: 1 });
  const items = [{ id: 'x', title: 'Two', url: 'https://labs.example/a?fbclid=7&p=2' }];
  const json = JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', title: 'C', items });
  expect(await service.importAs(rss, json)).toMatchObject({ imported: 0, duplicates: 1 });
  expect(await titles()).toEqual(['One', 'Two']);
});

test('items that share a link or have none are all kept, once', async () => {
  const { service } = await scene();
  const link = '<link>https://labs.example/status</link>';
  const items = feed(post('A', `${link}<guid>1</guid>`), post('B', link), post('C', link), post('D'), post('E'));
  expect(await service.importAs(rss, items)).toMatchObject({ imported: 5 });
  expect(await service.importAs(rss, items)).toMatchObject({ imported: 0, updated: 0, duplicates: 5 });
});

test('a feed that uses one link for item after item loses none and repeats none', async () => {
  const { service, titles } = await scene();
  const status = (title: string, guid: number) =>
    post(title, `<link>https://labs.example/status</link><guid>n${guid}</guid>`);
  await service.importAs(rss, feed(status('Monday', 1)));
  expect(await service.importAs(rss, feed(status('Tuesday', 2)))).toMatchObject({ imported: 1, updated: 0 });
  expect(await service.importAs(rss, feed(status('Monday', 1), status('Tuesday', 2)))).toMatchObject({ duplicates: 2 });
  expect(await service.importAs(rss, feed(status('Tuesday, corrected', 2)))).toMatchObject({ updated: 1 });
  expect(await titles()).toEqual(['Monday', 'Tuesday, corrected']);
});

test('of the items under one link, a restriction takes back only the one that bears it', async () => {
  const { service, titles } = await scene();
  const status = (title: string, text = 'All is well.') =>
    post(title, `<link>https://labs.example/status</link><guid>${title}</guid><description>${text}</description>`);
  for (const title of ['Monday', 'Tuesday']) await service.importAs(rss, feed(status(title)));
  await service.importAs(rss, feed(status('Wednesday', 'TLP:RED')));
  expect(await titles()).toEqual(['Monday', 'Tuesday']);
  await service.importAs(rss, feed(status('Monday', 'TLP:RED'), status('Tuesday')));
  expect(await titles()).toEqual(['Tuesday']);
  await service.importAs(rss, feed(status('Tuesday', 'TLP:RED')));
  expect(await titles()).toEqual([]);
});

test('dates are read as feeds spell them, and a bad one loses no item', async () => {
  const { service, reports } = await scene();
  const good = [
    'Mon, 21 Jul 2025 08:00:00 EDT',
    'Mon, 21 Jul 25 12:00:00 +0000',
    'Jul 21, 2025 07:00:00-0500',
    '21 Jul 2025 12:00:00',
  ];
  const dates = [...good, 'soon', '', '03/04/2025', 'Mon, 01 Jan 0001 00:00:00 +0000', '1969-12-31'];
  await service.importAs(rss, feed(...dates.map((date, n) => post(`Post ${n}`, `<pubDate>${date}</pubDate>`))));
  const all = await reports();
  expect(all).toHaveLength(dates.length);
  expect(all.filter((report) => JSON.stringify(report).includes('2025-07-21T12:00:00'))).toHaveLength(good.length);
});

test('a feed is read in the encoding that its declaration or its content type names', async () => {
  const { service, titles } = await scene();
  const declared = `<?xml version='1.0' encoding='ISO-8859-1'?>${feed(post('Sécurité'))}`;
  await service.importAs(rss, Buffer.from(declared, 'latin1'));
  const { url } = await mockServer((_, response) => {
    response.setHeader('content-type', 'application/rss+xml; charset=windows-1252');
    response.end(Buffer.from(feed(post('Lücke')), 'latin1'));
  });
  await service.command('sources', 'add', url, '--module', 'rss');
  await service.enrich();
  expect(await titles()).toEqual(['Lücke', 'Sécurité']);
});

test('script in a title, a text or a link reaches no response', async () => {
  const { service, reader, reports, titles } = await scene();
  const script = '<script>alert(1)</script><img src=x onerror=alert(1)>';
  const items = feed(
    post(
      `<![CDATA[One${script}]]>`,
      `<link>javascript:alert(1)</link><description><![CDATA[Text${script}]]></description>`,
    ),
    post(`Two${script.replaceAll('<', '&lt;')}`, '<link><![CDATA[https://labs.example/"><script>]]></link>'),
  );
  await service.importAs(rss, items);
  expect(await titles()).toEqual(['One', 'Two']);
  const answers = [await reports(), await reader.all('/threat-events/')];
  for (const { id } of answers[0]) answers.push(await reader.read(`/events/${id}/`));
  expect(JSON.stringify(answers)).not.toMatch(/<script|<img|javascript:/);
});

test('a headline about a tag keeps its words', async () => {
  const { service, titles } = await scene();
  await service.importAs(rss, feed(post('Flaw in &lt;svg&gt; handling before &lt; 2.1')));
  expect(await titles()).toEqual(['Flaw in <svg> handling before < 2.1']);
});

test('a feed called only "Blog" is published by its host', async () => {
  const { service, reports } = await scene();
  await service.importAs(rss, feed(post('One', '<link>/one</link>')).replace('Harbour Labs', 'Blog'));
  expect(await reports()).toMatchObject([{ source: 'labs.example' }]);
});

test('a page that is no feed is refused', async () => {
  const { service } = await scene();
  await expect(service.importAs(rss, '<html><body>Sign in</body></html>')).rejects.toThrow('not a whole RSS');
});

test('forum posts, as lines or as a feed, show the one dark-web icon', async () => {
  const { service, reports } = await scene();
  await service.importAs(darkweb, JSON.stringify({ title: 'Selling access', text: 'VPN access.', source: 'A forum' }));
  await service.importAs(darkweb, feed(post('Buying logs')));
  const shown = { report_type: 'forum_post', source_icon_url: `${service.url}/icons/darkweb.svg` };
  expect(await reports()).toMatchObject([shown, shown]);
});
