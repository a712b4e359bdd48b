import { isIP } from 'node:net';
import { unescape as percentDecoded } from 'node:querystring';
import { withParents } from '../../analysis/indicators/hosts.ts';
import { refang } from '../../analysis/indicators/refang.ts';
import type { Observable } from '../../analysis/indicators/types.ts';
import { addressesIn } from '../../analysis/search/words.ts';
import { unique } from '../../platform/collections.ts';

const WITHHELD = '(indicator withheld)';
const HASH = /[\da-f]{32}/i;
const SCHEME = /^\W*[a-z]+:\/\//i;

/** A link may hold a value with its dots escaped. */
const plainly = (text: string) => refang(percentDecoded(text));

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/**
 * Finds IOC values in a brief's prose, for a reader who may not see them. It is given the prose first and then each
 * value in turn, as there may be far more values than a package keeps.
 */
export function createWithholder(prose: unknown) {
  const plain = plainly(stringsIn(prose).join('\n')).toLowerCase();
  const written = new Set(
    addressesIn(plain).flatMap((address) => [address, ...withParents(address.replace(/.*@/, ''))]),
  );
  const addresses = new Set<string>();
  const literals = new Set<string>();

  function meet({ kind, value }: Observable): void {
    const lower = value.toLowerCase();
    if (kind === 'domain' || kind === 'email') {
      if (written.has(lower)) addresses.add(lower);
    } else if (kind === 'url') {
      const bare = lower.replace(SCHEME, '').replace(/\/$/, '');
      if (written.has(bare.replace(/[/:?#].*/, '')) && plain.includes(bare)) literals.add(bare);
    } else if ((kind === 'url-path' || kind === 'filename' || kind === 'other') && plain.includes(lower))
      literals.add(lower);
  }

  const isKnown = (address: string) =>
    isIP(address) > 0 || [address, ...withParents(address.replace(/.*@/, ''))].some((one) => addresses.has(one));

  /** An IP address or a hash goes whether or not it was extracted. */
  const isValue = (word: string) =>
    HASH.test(word) || addressesIn(word).some(isKnown) || [...literals].some((one) => word.toLowerCase().includes(one));

  function without(text: string): string | undefined {
    const spaced = [...literals].filter((one) => /\s/.test(one));
    const whole = plainly(text);
    const cut = spaced
      .reduce((rest, one) => rest.replace(new RegExp(RegExp.escape(one), 'gi'), WITHHELD), whole)
      .replace(/\S+/g, (word) => (isValue(word) ? WITHHELD + (word.match(/[.,;:”]{0,2}$/)?.[0] ?? '') : word));
    return cut === whole ? undefined : cut;
  }

  /** Each text of a finished brief that holds a value, and what stands for it. */
  function replacementsIn(brief: unknown): [string, string][] {
    return unique(stringsIn(brief)).flatMap((text): [string, string][] => {
      const safe = without(text);
      return safe === undefined ? [] : [[text, safe]];
    });
  }

  return { meet, replacementsIn };
}

/** A link that holds a value goes whole. */
export function withheld<T>(brief: T, replacements: [string, string][]): T {
  const safe = new Map(replacements);
  return JSON.parse(JSON.stringify(brief), (field, one) =>
    safe.has(one) && field === 'url' ? null : (safe.get(one) ?? one),
  );
}
