import { readSite } from '../../../analysis/indicators/read-site.ts';
import data from './data/leak-titles.json' with { type: 'json' };

const BEFORE = new RegExp(`^(?:${data.before.join('|')}) `, 'i');
const STATUS = new RegExp(`(?<=[ ,])(?:${data.status.join('|')})(?![\\p{L}\\d])`, 'iu');
const STATUS_ASIDE = new RegExp(data.aside, 'i');
const ANNOUNCEMENT = new RegExp(data.announcements.join('|'), 'i');
const ASIDE = /\([^()]*\)|\[[^[\]]*\]|<[^<>]*>|(?<= )\*[a-z][^*]{2,}\*$/gi;
const MASK = /\*|\?\?|\?\p{L}|#{3}/u;
const LONGEST_NAME = 120;

/** The host of a domain or an address, without `www.`. An onion site is the gang's, never the victim's. */
export function domainOf(written: string): string | undefined {
  if (!/^\S+\.\S+$/.test(written)) return undefined;
  const domain = readSite(written);
  return domain?.endsWith('.onion') ? undefined : domain;
}

/** The company in a post's title, without what gangs write around it. A masked title or an announcement has none. */
export function companyOf(title: string): { name: string; domain: string | undefined } | undefined {
  const plain = title
    .replace(/\\.*/, '')
    .replace(/^\*\.(?=\w)/, '')
    .replace(ASIDE, (aside) => (STATUS_ASIDE.test(aside) ? ' ' : aside))
    .replace(/ +/g, ' ')
    .trim()
    .replace(BEFORE, '');
  const [opening = ''] = plain.split(STATUS, 1);
  const parts = opening.replace(/[ ,:;!|/<–—-]+$/, '').split(/ \| | - (?=\S+\.\S+$)|, (?=https?:)/);
  const name = parts[0]?.trim() ?? '';
  const isName = name.length <= LONGEST_NAME && /\p{L}/u.test(name) && !/^(?:[a-zA-Z]|[a-z]{2})$/.test(name);
  if (!isName || MASK.test(name) || ANNOUNCEMENT.test(name.replace(/^\W+/, ''))) return undefined;
  const own = domainOf(name);
  if (own) return { name: own, domain: own };
  return {
    name,
    domain: plain
      .split(/[ ()[\]<>,]+/)
      .slice(1)
      .map(domainOf)
      .find(Boolean),
  };
}
