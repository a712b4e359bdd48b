import { invalid } from '../platform/errors.ts';
import { quoted } from '../platform/text.ts';
import { MILLISECOND, type Micros, parseTime, SECOND } from '../platform/time.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const ZONES: Record<string, string> = {
  z: 'Z',
  ut: 'Z',
  utc: 'Z',
  gmt: 'Z',
  est: '-05',
  edt: '-04',
  cst: '-06',
  cdt: '-05',
  mst: '-07',
  mdt: '-06',
  pst: '-08',
  pdt: '-07',
  cet: '+01',
  cest: '+02',
};

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const DATE_AND_CLOCK =
  /^(.+?)(?:(?:,? |t| at )(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(am|pm)? ?([a-z]{1,4}|[+-]\d\d:?\d\d)?)?$/;

const monthNamed = (word: string) => MONTHS.indexOf(word.slice(0, 3)) + 1;

/** Year, month and day, or nothing if the text is no date. */
function readDate(text: string, field: string): number[] | undefined {
  const parts = text.replace(/(?<=\d)(?:st|nd|rd|th)\b/, '').split(/[ ,./-]+/);
  const [a = '', b = '', c = ''] = parts;
  if (parts.length === 1 && /^\d{8}$/.test(a)) return [a.slice(0, 4), a.slice(4, 6), a.slice(6)].map(Number);
  if (parts.length !== 3) return undefined;
  if (/^\d{4}$/.test(a)) return [Number(a), monthNamed(b) || Number(b), Number(c)];
  if (!/^(\d\d){1,2}$/.test(c)) return undefined;
  const year = c.length === 4 ? Number(c) : Number(c) + (Number(c) < 70 ? 2000 : 1900);
  if (monthNamed(a)) return [year, monthNamed(a), Number(b)];
  if (monthNamed(b)) return [year, monthNamed(b), Number(a)];
  const [first, second] = [Number(a), Number(b)];
  const dayIsFirst = first > 12 || first === second || /^\d+\.\d+\./.test(text);
  if (c.length === 2 || !(dayIsFirst || second > 12)) {
    throw invalid(`${field} ${quoted(text)} can be read in more than one way; write it as YYYY-MM-DD.`);
  }
  return dayIsFirst ? [year, second, first] : [year, first, second];
}

function asIso(written: string, field: string): string {
  const text = written.toLowerCase().replace(/\s+/g, ' ').trim().replace(WEEKDAY, '');
  const [, day = '', hour = '0', rest = ':00', half, zone = 'z'] = DATE_AND_CLOCK.exec(text) ?? [];
  const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  const pad = (value: number) => String(value).padStart(2, '0');
  return `${readDate(day, field)?.map(pad).join('-')}T${pad(hours)}${rest}${ZONES[zone] ?? zone}`;
}

/** A time as files have it: ISO 8601, a mail or feed date, a date in words or figures, or Unix time. UTC by default. */
export function readWrittenTime(written: string, field: string): Micros {
  if (/^\d{9,10}(\.\d+)?$/.test(written)) return Math.round(Number(written) * SECOND);
  if (/^\d{12,13}$/.test(written)) return Number(written) * MILLISECOND;
  const time = written.length > 100 ? null : (parseTime(written) ?? parseTime(asIso(written, field)));
  if (time === null) throw invalid(`${field} ${quoted(written)} is not a date; write it as YYYY-MM-DD.`);
  return time;
}

/** For a publisher's date, which is no reason to lose what it dates. */
export function timeIfReadable(written: string | undefined): Micros | undefined {
  try {
    return written ? readWrittenTime(written.trim(), 'date') : undefined;
  } catch {
    return undefined;
  }
}
