import { readNetwork } from '../../../analysis/indicators/addresses.ts';
import { fitsIndex, KINDS } from '../../../analysis/indicators/kinds.ts';
import { refang } from '../../../analysis/indicators/refang.ts';
import type { IocKind, Observable } from '../../../analysis/indicators/types.ts';
import { decodeText } from '../../../formats/documents/text.ts';
import { readTlp, TLPS, type Tlp } from '../../../formats/tlp.ts';
import { readWrittenTime } from '../../../formats/written-time.ts';
import { higher } from '../../../platform/collections.ts';
import { invalid, messageOf, Refusal } from '../../../platform/errors.ts';
import type { Micros } from '../../../platform/time.ts';
import { payloadText } from './payload-text.ts';
import type { Payload } from './types.ts';

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(`It is not valid JSON (${messageOf(error)}).`);
  }
}

export const parseJson = (body: Buffer) => parse(decodeText(body));
export const readJson = async (payload: Payload) => parse(await payloadText(payload));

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
  const network = kinds.includes('cidr') && readNetwork(refang(written).trim());
  if (network) return network;
  for (const kind of [...kinds, 'other'] as const) {
    const value = KINDS[kind].normalise(kind === 'other' || kind === 'filename' ? written : refang(written).trim());
    if (value && fitsIndex(value)) return { kind, value };
  }
  return undefined;
}
