import { analyse } from '../analysis/analyse.ts';
import { type Findings, findingsOf } from '../analysis/findings.ts';
import { learn } from '../analysis/knowledge.ts';
import type { ReportText } from '../analysis/report-text.ts';
import { starterLibrary } from '../analysis/starter.ts';
import { MAX_TEXT_BYTES } from '../formats/documents/limits.ts';
import { once } from '../platform/collections.ts';
import { tooLarge } from '../platform/sizes.ts';
import { cleanText, oneLine } from '../platform/text.ts';

export type { Findings };

const knowledge = once(() => learn(starterLibrary()));

/**
 * Finds the indicators, entities and profile of a plain text, with the starter catalogue. It reads no file and
 * contacts nothing. Give the `url` or `source` where known, so that the publisher's own addresses are ignored.
 */
export function extract(report: string | (Omit<ReportText, 'title'> & { title?: string })): Findings {
  const given = typeof report === 'string' ? { text: report } : report;
  if (typeof given?.text !== 'string') throw new TypeError('extract takes a string, or an object whose text is one.');
  const { title = '', text, source = null, url = null } = given;
  if (Buffer.byteLength(title + text) > MAX_TEXT_BYTES) throw tooLarge('The text', MAX_TEXT_BYTES);
  return findingsOf(analyse({ title: oneLine(title), text: cleanText(text), source, url, hints: [] }, knowledge()));
}
