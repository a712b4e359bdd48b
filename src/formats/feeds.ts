import { parseFeed } from 'feedsmith';
import { invalid, messageOf } from '../platform/errors.ts';

/** Text as a feed gives it. RSS does not say which of its fields hold HTML. */
export interface Written {
  value?: string | undefined;
  /** An Atom text type or a media type. */
  type?: string | undefined;
}

export interface FeedEntry {
  guid: string | undefined;
  link: string | undefined;
  base?: string | undefined;
  title: Written | undefined;
  bodies: (Written | undefined)[];
  /** As written, the best first. */
  published: (string | undefined)[];
  updated: string | undefined;
}

export interface Feed {
  title: Written | undefined;
  home: string | undefined;
  base?: string | undefined;
  image: string | undefined;
  entries: FeedEntry[];
}

const pageOf = (links: { href?: string; rel?: string }[] = []) =>
  links.find(({ rel = 'alternate' }) => rel === 'alternate')?.href;

const plain = (value: string | undefined) => ({ value, type: 'text' });

function parse(text: string) {
  try {
    return parseFeed(text);
  } catch (error) {
    throw invalid(`it is not a whole RSS, Atom or JSON feed (${messageOf(error)}).`);
  }
}

/** RSS of any version, Atom and JSON Feed, in one shape. */
export function readFeed(text: string): Feed {
  const { format, feed } = parse(text);
  if (format === 'atom') {
    return {
      title: feed.title,
      home: pageOf(feed.links),
      base: feed.xml?.base,
      image: feed.icon ?? feed.logo,
      entries: (feed.entries ?? []).map((entry) => ({
        guid: entry.id,
        link: pageOf(entry.links),
        base: entry.xml?.base,
        title: entry.title,
        bodies: [entry.content, entry.summary],
        published: [entry.published, entry.updated],
        updated: entry.updated,
      })),
    };
  }
  if (format === 'json') {
    return {
      title: plain(feed.title),
      home: feed.home_page_url,
      image: feed.favicon ?? feed.icon,
      entries: (feed.items ?? []).map((item) => ({
        guid: item.id,
        link: item.url ?? item.external_url,
        title: plain(item.title),
        bodies: [{ value: item.content_html, type: 'html' }, plain(item.content_text), plain(item.summary)],
        published: [item.date_published, item.date_modified],
        updated: item.date_modified,
      })),
    };
  }
  return {
    title: { value: feed.title },
    home: feed.link,
    base: feed.xml?.base,
    image: feed.image?.url,
    entries: (feed.items ?? []).map((item) => {
      const guid = 'guid' in item ? item.guid : undefined;
      const permalink = guid?.isPermaLink !== false && /^https?:/i.test(guid?.value ?? '') ? guid?.value : undefined;
      return {
        guid: guid?.value,
        link: item.link ?? permalink,
        base: item.xml?.base,
        title: { value: item.title },
        bodies: [{ value: item.content?.encoded }, { value: item.description }],
        published: ['pubDate' in item ? item.pubDate : undefined, item.dc?.dates?.[0], item.atom?.updated],
        updated: item.atom?.updated,
      };
    }),
  };
}
