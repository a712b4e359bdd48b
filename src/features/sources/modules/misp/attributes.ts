import type { IocKind } from '../../../../analysis/indicators/types.ts';
import type { StatedIndicator } from '../../../../analysis/stated.ts';
import { type Fields, lineOf } from '../../../../formats/catalogues/fields.ts';
import { observableOf, timeOf } from '../structured.ts';

const KINDS_BY_TYPE: [RegExp, IocKind[]][] = [
  [/^(md5|sha1|sha256)$/, ['md5', 'sha1', 'sha256']],
  [/^(ip|ip-src|ip-dst|domain|hostname)$/, ['ip', 'cidr', 'domain', 'url']],
  [/^(url|uri)$/, ['url', 'url-path', 'ip', 'domain']],
  [/^(email|email-src|email-dst|email-reply-to|whois-registrant-email)$/, ['email']],
  [/^(filename|email-attachment)$/, ['filename']],
];
const NO_OBSERVABLE =
  /^(link|comment|text|other|vulnerability|threat-actor|port|datetime|size-in-bytes|counter|boolean|float|attachment|target-.*)$/;

/** MISP writes a flag as a boolean, a number or a string. */
export const isSet = (flag: unknown) => flag === true || flag === 1 || flag === '1' || flag === 'true';

function partsOf(type: string, value: string): [type: string, value: string][] {
  const [first = '', second] = (type === 'malware-sample' ? 'filename|md5' : type).split('|');
  const bar = value.lastIndexOf('|');
  if (!second || bar < 0 || first === 'regkey') return [[first, value]];
  const left: [string, string] = [first, value.slice(0, bar)];
  return second === 'port' ? [left] : [left, [second, value.slice(bar + 1)]];
}

export function indicatorsOf(attribute: Fields): StatedIndicator[] {
  const type = lineOf(attribute.type);
  const detects = isSet(attribute.to_ids);
  if (NO_OBSERVABLE.test(type) && !(detects && /^(text|other)$/.test(type))) return [];
  const parts = partsOf(type, lineOf(attribute.value));
  return parts.flatMap(([part, written]) => {
    const observable = observableOf(written, KINDS_BY_TYPE.find(([types]) => types.test(part))?.[1] ?? []);
    if (!observable) return [];
    // Beside a hash, a name is only what the file was called: often that of a system file.
    const isContext = !detects || (part === 'filename' && parts.length > 1);
    return {
      ...observable,
      verdict: isContext ? 'UNKNOWN' : 'MALICIOUS',
      seenAt: timeOf(attribute.last_seen) ?? timeOf(attribute.first_seen),
      comment: lineOf(attribute.comment),
      ...(isSet(attribute.deleted) && { retracted: true }),
    };
  });
}
