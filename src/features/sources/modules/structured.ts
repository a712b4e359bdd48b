import { buffer } from 'node:stream/consumers';
import { fitsIndex, KINDS } from '../../../analysis/indicators/kinds.ts';
import { refang } from '../../../analysis/indicators/refang.ts';
import type { IocKind, Observable } from '../../../analysis/indicators/types.ts';
import { decodeText } from '../../../formats/documents/text.ts';
import { readTlp, TLPS, type Tlp } from '../../../formats/tlp.ts';
import { readWrittenTime } from '../../../formats/written-time.ts';
import { higher } from '../../../platform/collections.ts';
import { invalid, messageOf, Refusal } from '../../../platform/errors.ts';
import { MEGABYTE } from '../../../platform/sizes.ts';
import type { Micros } from '../../../platform/time.ts';
import type { Payload } from './types.ts';

const MAX_MEGABYTES = 200;

export function parseJson(body: Buffer): unknown {
  const text = decodeText(body);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(`It is not valid JSON (${messageOf(error)}).`);
  }
}

async function* limited(bytes: Payload['bytes']) {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * MEGABYTE) throw invalid(`It is larger than the limit of ${MAX_MEGABYTES} MB.`);
    yield chunk;
  }
}

export const readJson = async ({ bytes }: Payload) => parseJson(await buffer(limited(bytes)));

/** A date that cannot be read is no reason to lose what it dates. */
export function timeOf(written: unknown): Micros | undefined {
  try {
    return written ? readWrittenTime(String(written), 'date') : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export const strictest = (tlps: Tlp[]) => tlps.reduce((a, b) => higher(TLPS, a, b), 'TLP:CLEAR');

/** A label that speaks of TLP in a way that we cannot read may mean anything, so it counts as the strictest. */
export function tlpOfLabel(label: string): Tlp {
  const [, level] = /(?:^|[^a-z])(?:tlp|traffic.light.protocol)(?![a-z])(.*)/i.exec(label) ?? [];
  return level === undefined ? 'TLP:CLEAR' : (readTlp(level.replace(/^[\s:_="-]+|"$/g, '')) ?? 'TLP:RED');
}

/** The value as the first of these kinds that it fits, or else as `other`. */
export function observableOf(written: string, kinds: readonly IocKind[]): Observable | undefined {
  if (!fitsIndex(written)) return undefined;
  for (const kind of [...kinds, 'other'] as const) {
    const value = KINDS[kind].normalise(kind === 'other' || kind === 'filename' ? written : refang(written).trim());
    if (value && fitsIndex(value)) return { kind, value };
  }
  return undefined;
}
