import { MAX_LENGTHS, MAX_TEXT_BYTES } from '../../formats/documents/limits.ts';
import type { Document } from '../../formats/documents/types.ts';
import { invalid } from '../../platform/errors.ts';
import { MEGABYTE, tooLarge } from '../../platform/sizes.ts';
import { cleanText, oneLine, readHttpUrl } from '../../platform/text.ts';
import { DAY, type Micros } from '../../platform/time.ts';

/** JSON may spend six bytes on one character, so what carries a text may be this much larger than it. */
export const MAX_ENCODED_BYTES = 6 * MAX_TEXT_BYTES + 2 * MEGABYTE;

const VISIBLE = /[^\s\p{Cf}]/u;
const YEAR_2200 = 84_006 * DAY;

/** A report as someone sent it, through the API or in a file. */
export interface Submitted {
  title?: string | null | undefined;
  text?: string | null | undefined;
  description?: string | null | undefined;
  source?: string | null | undefined;
  url?: string | null | undefined;
}

export interface Submission {
  title: string;
  text: string;
  source: string | null;
  url: string | null;
  publishedAt: Micros | null;
}

function line(field: keyof typeof MAX_LENGTHS, typed: string | null | undefined): string | null {
  const value = oneLine(typed ?? '');
  const limit = MAX_LENGTHS[field];
  if (value.length > limit && (value.length > 2 * limit || [...value].length > limit)) {
    throw invalid(`${field} is longer than the limit of ${limit.toLocaleString('en-US')} characters.`);
  }
  return VISIBLE.test(value) ? value : null;
}

function body(field: 'text' | 'description', typed: string | null | undefined): string | null {
  if (!typed) return null;
  if (Buffer.byteLength(typed) > MAX_TEXT_BYTES) throw tooLarge(field, MAX_TEXT_BYTES);
  const text = cleanText(typed);
  return VISIBLE.test(text) ? text : null;
}

function link(typed: string | null | undefined): string | null {
  const written = line('url', typed);
  if (!written) return null;
  const url = readHttpUrl(written);
  if (!url) throw invalid('url must be an http:// or https:// address.');
  if (url.username || url.password)
    throw invalid('url must not hold a user name or password, since it is shown to readers.');
  // A link is shown as it was given, unless it holds something that no address may.
  return /^https?:\/\/[\w.~:/?#[\]@!$&'()*+,;=%-]+$/i.test(written) ? written : url.href;
}

export const isPlausible = (time: Micros) => time >= 0 && time < YEAR_2200;

/** All that is said about a report beside its text. */
export function readParticulars(submitted: Submitted, publishedAt: Micros | null) {
  if (publishedAt !== null && !isPlausible(publishedAt)) {
    throw invalid('published_at must lie between the years 1970 and 2199.');
  }
  const { title, source, url } = submitted;
  return { title: line('title', title), source: line('source', source), url: link(url), publishedAt };
}

export function readSubmission(submitted: Submitted, publishedAt: Micros | null): Submission {
  const { title, ...particulars } = readParticulars(submitted, publishedAt);
  if (!title) throw invalid('title is required and must not be blank.');
  const text = body('text', submitted.text) ?? body('description', submitted.description);
  if (!text) throw invalid('text (or its alias, description) is required and must not be blank.');
  return { title, text, ...particulars };
}

/** What the sender says wins over what the file says of itself. */
export function submissionOfFile(document: Document, given: ReturnType<typeof readParticulars>): Submission {
  const { publishedAt = -1 } = document;
  return {
    title: given.title ?? document.title,
    text: document.text,
    source: given.source ?? document.source ?? null,
    url: given.url ?? document.url ?? null,
    publishedAt: given.publishedAt ?? (isPlausible(publishedAt) ? publishedAt : null),
  };
}
