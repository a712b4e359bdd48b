import { LRUCache } from 'lru-cache';
import type { ModuleName } from '../../schema/vocabulary.ts';

const svg = (colour: string, drawing: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="${colour}"/>` +
  `<g fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round" stroke-linejoin="round">${drawing}</g></svg>`;

/**
 * Each module's icon, served at /icons/NAME.svg. Dark-web posts share one, since an onion site gives no favicon. Feeds
 * have none, as the site's favicon says more.
 */
export const ICONS: Record<Exclude<ModuleName, 'rss'>, string> = {
  upload: svg('#2563a8', '<path d="M16 20V8m-5 5 5-5 5 5M8 20v4h16v-4"/>'),
  darkweb: svg('#3b3355', '<circle cx="16" cy="16" r="9"/><path d="M16 7v18m0-13.5a4.5 4.5 0 0 1 0 9"/>'),
  'ransomware.leaks': svg('#a32b3a', '<path d="M9 15h14v10H9zm3 0v-4a4 4 0 0 1 8 0v4m-4 4v2"/>'),
  csaf: svg('#1f7068', '<path d="m16 6 8 3v7c0 5-4 8-8 10-4-2-8-5-8-10V9zm-3 10 2 2 4-5"/>'),
  kev: svg('#b3540f', '<path d="m16 7 10 17H6zm0 7v4m0 3v.1"/>'),
  stix: svg(
    '#5b45a8',
    '<circle cx="16" cy="9" r="3"/><circle cx="9" cy="22" r="3"/><circle cx="23" cy="22" r="3"/><path d="m14.5 12-4 7m7-7 4 7M12 22h8"/>',
  ),
  misp: svg('#24708f', '<path d="M8 12h16l-4-4m4 12H8l4 4"/>'),
  'ioc-list': svg('#4d5b68', '<path d="M13 10h11m-11 6h11m-11 6h11M8 10h1m-1 6h1m-1 6h1"/>'),
};

const SITE = /^https?:\/\/[\w.:-]+\//;

// Parsing an address costs as much as the rest of a report's row, and few sites publish most reports.
const favicons = new LRUCache<string, string>({ max: 2000, memoMethod: faviconOf });

function faviconOf(url: string): string {
  const site = URL.parse(url);
  return site && !site.hostname.endsWith('.onion') ? `${site.origin}/favicon.ico` : '';
}

/** The source's own icon, or else the dark-web icon or the module's logo, or else the favicon of the article's site. */
export function iconUrl(
  report: { icon_url: string | null; module: ModuleName; url: string | null },
  origin: string,
): string | null {
  if (report.icon_url) return report.icon_url;
  if (report.module in ICONS) return `${origin}/icons/${report.module}.svg`;
  const site = report.url && SITE.exec(report.url)?.[0];
  return (site ? favicons.memo(site) : faviconOf(report.url ?? '')) || null;
}
