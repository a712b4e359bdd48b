import { payloadText } from './payload-text.ts';
import type { Module } from './types.ts';

export const rss: Module = {
  name: 'rss',
  route: 'rss',
  title: 'News and research feeds',
  async *read(payload) {
    const { feedItems } = await import('./feed-items.ts');
    yield* feedItems(await payloadText(payload), payload.name, 'article');
  },
};
