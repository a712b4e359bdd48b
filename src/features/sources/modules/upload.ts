import { linesOf } from '../../../formats/json-lines.ts';
import { readWrittenTime } from '../../../formats/written-time.ts';
import { invalid, messageOf, Refusal } from '../../../platform/errors.ts';
import { MEGABYTE } from '../../../platform/sizes.ts';
import { MAX_ENCODED_BYTES, readSubmission, type Submission } from '../../reports/submission.ts';
import type { Item, Module, Payload } from './types.ts';

function parse(text: string): unknown {
  try {
    // A JSON array written one item to a line differs only by these commas.
    return JSON.parse(text.trim().replace(/,$/, ''));
  } catch (error) {
    throw invalid(`it is not valid JSON (${messageOf(error)}). JSON Lines has one object on each line.`);
  }
}

/** `Published At` and `publishedAt` are `published_at`, while `text2` and `_source` are other keys. */
const foldKey = (key: string) =>
  key
    .trim()
    .toLowerCase()
    .replace(/(?<=[a-z])[ _-](?=[a-z])/g, '');

function readLine(text: string | null): Submission {
  if (text === null) throw invalid(`it is longer than the limit of ${MAX_ENCODED_BYTES / MEGABYTE} MB.`);
  const record = parse(text);
  if (typeof record !== 'object' || record === null || Array.isArray(record)) {
    throw invalid('it is not a JSON object. JSON Lines has one object on each line.');
  }
  const values = new Map(Object.entries(record).map(([key, value]) => [foldKey(key), value]));
  function field(name: string): string | undefined {
    const value = values.get(foldKey(name)) ?? undefined;
    if (typeof value === 'object' || typeof value === 'boolean') throw invalid(`${name} must be a string.`);
    return value?.toString();
  }
  const published = field('published_at')?.trim();
  return readSubmission(
    { title: field('title'), text: field('text') || field('description'), source: field('source'), url: field('url') },
    published ? readWrittenTime(published, 'published_at') : null,
  );
}

/** Reads JSON Lines of `{title, text, source, url, published_at}`. Other keys are ignored. */
async function* read({ bytes }: Payload): AsyncGenerator<Item> {
  for await (const { number, text } of linesOf(bytes, MAX_ENCODED_BYTES)) {
    const place = `line ${number}`;
    if (text !== null && /^\s*[[\]]\s*$/.test(text)) continue;
    try {
      const submission = readLine(text);
      const { title, text: body, source, url, publishedAt } = submission;
      const particulars = { source: source ?? undefined, url: url ?? undefined, publishedAt: publishedAt ?? undefined };
      yield { place, report: { identity: `line ${JSON.stringify(submission)}`, title, text: body, ...particulars } };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      yield { place, skipped: error.message };
    }
  }
}

export const upload: Module = { name: 'upload', route: 'upload', title: 'Uploads', read };
