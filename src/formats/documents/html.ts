import { Parser } from 'htmlparser2';
import { groupBy } from '../../platform/collections.ts';
import { readHttpUrl } from '../../platform/text.ts';
import { parseTime } from '../../platform/time.ts';
import { type Element, htmlLines, joinLines, type Line } from './html-text.ts';
import { decodeText } from './text.ts';
import type { Document } from './types.ts';

const CONTENT = /^(?:main|article)$/;
const FURNITURE = /^(?:nav|aside|footer|navigation|banner|complementary|contentinfo|search|dialog)$/;
const NAMED_AS_MENU = /menu|\bnav|sidebar|breadcrumb|share|social|related|footer|header/i;
const DATA = /^(?:table|pre|code|textarea)$/;
/** Defanging, an address or a hash. */
const INDICATOR_SIGN = /\[(?:\.|dot|:|@)\]|hxxp|\d\.\d{1,3}\.\d{1,3}\.\d|[\da-f]{32}/i;
const DOTTED_NAME = /\w\.[a-z]{2}/i;

interface Place {
  tag: string;
  inContent: boolean;
  inData: boolean;
  /** Class names are only a hint: a wrapper of the whole article may be called `has-sidebar`. */
  maybeMenu: boolean;
  /** The outermost element that declares itself no part of the article. */
  furniture: Element | null;
}

const PAGE: Place = { tag: '', inContent: false, inData: false, maybeMenu: false, furniture: null };

function enter(parent: Place, element: Element): Place {
  const { tag, attributes } = element;
  const role = attributes.role ?? tag;
  // An article in a sidebar is a teaser for another page.
  if (role === 'main' || (CONTENT.test(role) && !parent.furniture)) return { ...PAGE, inContent: true };
  const isFurniture = FURNITURE.test(role) && (!parent.inContent || role.startsWith('nav'));
  return {
    tag: /^(?:h\d|li)$/.test(tag) ? tag : parent.tag,
    inContent: parent.inContent,
    inData: parent.inData || DATA.test(tag),
    maybeMenu: parent.maybeMenu || NAMED_AS_MENU.test(`${tag} ${attributes.class} ${attributes.id}`),
    furniture: parent.furniture ?? (isFurniture ? element : null),
  };
}

const holdsData = ({ text, unlinked, place }: Line<Place>) =>
  place.inData || INDICATOR_SIGN.test(text) || (place.tag === 'li' && DOTTED_NAME.test(unlinked));

/** A stray menu line costs little and a lost indicator much, so whatever may hold one stays, with its headings. */
function withoutMenus(lines: Line<Place>[]): Line<Place>[] {
  const hasContent = lines.some(({ place }) => place.inContent);
  const withData = groupBy(lines.filter(holdsData), ({ place }) => place.furniture);
  return lines.filter((line) => {
    const { tag, furniture, maybeMenu, inContent } = line.place;
    if (holdsData(line) || tag === 'h1') return true;
    const isOnlyLinks = !/[\p{L}\d]/u.test(line.unlinked);
    if (furniture) return withData.has(furniture) && !isOnlyLinks;
    return !(isOnlyLinks && (maybeMenu || (hasContent && !inContent)) && !DOTTED_NAME.test(line.text));
  });
}

/** The page's `title`, its `meta` values by name, and its `link` targets by relation. */
function readHead(html: string): Map<string, string> {
  const head = new Map<string, string>();
  let inTitle = false;
  const parser = new Parser({
    onopentag(tag, { property, name, rel, content, href }) {
      if (tag === 'body') parser.pause();
      inTitle = tag === 'title' && !head.has('title');
      const [key, value] = [property ?? name ?? rel, content ?? href];
      if ((tag === 'meta' || tag === 'link') && key && value) head.set(key.toLowerCase(), value.trim());
    },
    ontext: (text) => inTitle && head.set('title', (head.get('title') ?? '') + text),
    onclosetag() {
      inTitle = false;
    },
  });
  parser.end(html);
  return head;
}

export function readHtml(bytes: Buffer): Document {
  const html = decodeText(bytes);
  const lines = htmlLines(html, PAGE, enter);
  const head = readHead(html);
  const heading = lines.find(({ place }) => place.tag === 'h1')?.text;
  const address = readHttpUrl(head.get('canonical') ?? head.get('og:url') ?? '');
  return {
    title: head.get('og:title') || head.get('title')?.trim() || heading || '',
    text: joinLines(withoutMenus(lines)),
    publishedAt: parseTime(head.get('article:published_time') ?? '') ?? undefined,
    source: head.get('og:site_name'),
    // The address is shown to readers, so it keeps no user name or password.
    url: address ? address.origin + address.pathname + address.search : undefined,
  };
}
