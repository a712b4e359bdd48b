import { DAY, formatDate } from '../../../platform/time.ts';
import { payloadText } from './payload-text.ts';
import type { Module, Upstream } from './types.ts';

const FIRST_POLL = 30 * DAY;
const PAGE = 7 * DAY;
/** The tracker's times have no zone, and a post may show up a while after the time that it bears. */
const OVERLAP = 2 * DAY;

/** RansomLook's `/recent` forgets what a long outage missed, so its API is read by period. */
async function walk({ url, cursor, now, fetch, take, advance }: Upstream): Promise<void> {
  const address = new URL(url);
  const base = address.pathname.replace(/\/$/, '');
  if (!base.endsWith('/api')) return take(url, await fetch(url));

  for (let from = typeof cursor === 'number' ? cursor - OVERLAP : now - FIRST_POLL; from <= now; from += PAGE) {
    const until = Math.min(from + PAGE, now);
    // A day more, so that it does not matter whether a period includes its last day.
    address.pathname = `${base}/posts/period/${formatDate(from)}/${formatDate(until + DAY)}`;
    await take(address.href, await fetch(address.href));
    await advance(until);
  }
}

export const ransomwareLeaks: Module = {
  name: 'ransomware.leaks',
  route: 'ransomware-leaks',
  title: 'Ransomware leak sites',
  reportType: 'leak_site_post',
  reliability: 'B',
  async *read(payload) {
    const { readPosts } = await import('./leak-posts.ts');
    yield* readPosts(await payloadText(payload));
  },
  walk,
};
