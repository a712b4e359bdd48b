import { expect, test } from 'vitest';
import { sharedService } from '../../../test/support/service.ts';
import type { ModuleName } from '../../schema/vocabulary.ts';
import { MODULES, moduleNamed } from './modules/modules.ts';

const service = sharedService();

const post = JSON.stringify({
  title: 'A post',
  text: 'Some text.',
  url: 'https://forum.example/1',
  published_at: '2026-03-01',
});
const leak = JSON.stringify([{ group_name: 'Glass Heron', post_title: 'Wexcombe Foundry', discovered: '2026-03-01' }]);
const feed = (link: string) =>
  `<rss version="2.0"><channel><title>A Daily</title><item><title>A story</title><guid isPermaLink="false">1</guid><link>${link}</link></item></channel></rss>`;
const OWN = 'https://icons.example/own.png';

test.each<[string, ModuleName, string, string | null, string?]>([
  ["the source's own icon comes before the dark-web icon", 'darkweb', post, OWN, OWN],
  ["the source's own icon comes before a logo", 'ransomware.leaks', leak, OWN, OWN],
  ['a forum post has the dark-web icon', 'darkweb', post, '/icons/darkweb.svg'],
  ["a leak post has its module's logo", 'ransomware.leaks', leak, '/icons/ransomware.leaks.svg'],
  ['a logo comes before a favicon', 'upload', post, '/icons/upload.svg'],
  ["an article has its site's favicon", 'rss', feed('https://news.example/a/1'), 'https://news.example/favicon.ico'],
  ['an article on an onion site has no icon', 'rss', feed('http://example.onion/1'), null],
  ['an article with no link has no icon', 'rss', feed(''), null],
])('%s', async (_, module, content, icon, iconUrl) => {
  const account = await service.account();
  await service.importAs(moduleNamed(module), content, { owner: account.row.owner, iconUrl });
  const [{ event }] = await account.all('/events/');
  expect(event.source_icon_url).toBe(icon && new URL(icon, service.url).href);
});

test('every module but rss has a logo, which is served without a key', async () => {
  for (const { name } of MODULES) {
    const answer = await fetch(`${service.url}/icons/${name}.svg`);
    expect((await answer.text()).startsWith('<svg'), name).toBe(name !== 'rss');
  }
});
