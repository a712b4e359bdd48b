import { withoutWww } from '../../../analysis/indicators/hosts.ts';
import { cutAtWord } from '../../../analysis/text/sentences.ts';
import { htmlToText } from '../../../formats/documents/html-text.ts';
import { type FeedEntry, readFeed, type Written } from '../../../formats/feeds.ts';
import { timeIfReadable } from '../../../formats/written-time.ts';
import { groupBy } from '../../../platform/collections.ts';
import { Refusal } from '../../../platform/errors.ts';
import { oneLine, readHttpUrl } from '../../../platform/text.ts';
import type { CollectedReport, Item } from './types.ts';

const TRACKING = /^(?:utm_|mc_|mtm_|pk_|_hs|hsa_)|^(?:(?:fb|g|d|ms|y)clid|mkt_tok|igshid|cmpid|ncid|_ga|_gl)$/i;
/** A lone `<svg>` in a headline is its subject, not its markup. */
const MARKUP = /<\/[a-z]|<[a-z][^<>=]{0,200}=|<(?:p|br|li) ?\/?>/i;
/** Such a title would make one publisher of many, so the host stands in for it. */
const NAMES_NOBODY = /^(?:blog|news|research|posts|articles|advisories|rss|feed|rss feed)$/i;
const TITLE_FROM_TEXT = 120;

function plainText({ value = '', type }: Written = {}): string {
  if (type === 'text' || type === 'text/plain') return value;
  if (type?.includes('html') || MARKUP.test(value)) return htmlToText(value);
  return htmlToText(`<pre>${value.replaceAll('<', '&lt;')}</pre>`);
}

const titleOr = (title: string, text: string) => oneLine(title) || cutAtWord(oneLine(text), TITLE_FROM_TEXT);

const resolved = (link: string | undefined, base: string | undefined) =>
  link ? readHttpUrl(URL.parse(link, base)?.href ?? '')?.href : undefined;

/** What stays the same however an article is linked. */
function addressOf(url: string): string {
  const { host, pathname, searchParams } = new URL(url);
  const kept = new URLSearchParams([...searchParams].filter(([name]) => !TRACKING.test(name)));
  kept.sort();
  return `${withoutWww(host)}${pathname.replace(/\/$/, '')}?${kept}`;
}

function reportOf(entry: FeedEntry, base: string | undefined): Omit<CollectedReport, 'identity'> {
  const url = resolved(entry.link, resolved(entry.base, base) ?? base);
  const text = entry.bodies.map(plainText).reduce((a, b) => (b.length > a.length ? b : a));
  return {
    title: titleOr(plainText(entry.title), text || ((url && entry.link) ?? '')),
    text,
    url,
    publishedAt: entry.published.map(timeIfReadable).find((time) => time !== undefined),
    modifiedAt: timeIfReadable(entry.updated),
  };
}

/** `name` is where the feed came from. `kind` opens each identity. */
export function* feedItems(text: string, name: string, kind: string): Generator<Item> {
  const feed = readFeed(text);
  const fetchedFrom = readHttpUrl(name)?.href;
  const home = resolved(feed.home, fetchedFrom);
  const base = resolved(feed.base, fetchedFrom ?? home) ?? home ?? fetchedFrom;
  const publisher = { source: plainText(feed.title).replace(NAMES_NOBODY, ''), iconUrl: resolved(feed.image, base) };
  const site = home ? addressOf(home) : fetchedFrom ? addressOf(fetchedFrom) : publisher.source;

  const read = [];
  for (const [index, entry] of feed.entries.entries()) {
    const place = `item ${index + 1}`;
    try {
      const report = reportOf(entry, base);
      const own = entry.guid ?? JSON.stringify([report.title, report.text, report.publishedAt]);
      read.push({ place, report, own, guid: entry.guid, address: report.url ? addressOf(report.url) : site });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      yield { place, skipped: error.message };
    }
  }

  for (const [address, sharers] of groupBy(read, (item) => item.address)) {
    const namesOneArticle = address !== site && new Set(sharers.map(({ own }) => own)).size === 1;
    for (const { place, report, own, guid } of sharers) {
      const link = `${kind} ${address}`;
      const identity = namesOneArticle ? link : `${link} ${own}`;
      const entry = guid ? { feed: site, id: guid, link } : undefined;
      yield report.title
        ? { place, report: { ...report, ...publisher, identity, entry } }
        : { place, skipped: 'it has no title, text or link.' };
    }
  }
}
