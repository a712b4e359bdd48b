import { Readable } from 'node:stream';
import { payloadText } from './payload-text.ts';
import type { Item, Module, Payload } from './types.ts';
import { upload } from './upload.ts';

const FEED = /^\s*<|"version"\s*:\s*"https?:\\?\/\\?\/jsonfeed\.org/;

async function* read(payload: Payload): AsyncGenerator<Item> {
  const text = await payloadText(payload);
  const items = FEED.test(text)
    ? (await import('./feed-items.ts')).feedItems(text, payload.name, 'post')
    : upload.read({ name: payload.name, bytes: Readable.from([Buffer.from(text)]) });
  for await (const item of items) {
    // A forum's own image would be fetched from the forum by whoever views the report.
    yield 'report' in item ? { ...item, report: { ...item.report, iconUrl: undefined } } : item;
  }
}

export const darkweb: Module = {
  name: 'darkweb',
  route: 'darkweb',
  title: 'Dark web forums',
  reportType: 'forum_post',
  read,
};
