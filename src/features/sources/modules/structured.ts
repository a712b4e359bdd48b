import { readNetwork } from '../../../analysis/indicators/addresses.ts';
import { fitsIndex, KINDS } from '../../../analysis/indicators/kinds.ts';
import { refang } from '../../../analysis/indicators/refang.ts';
import type { IocKind, Observable } from '../../../analysis/indicators/types.ts';
import { decodeText } from '../../../formats/documents/text.ts';
import { readTlp, TLPS, type Tlp } from '../../../formats/tlp.ts';
import { timeIfReadable } from '../../../formats/written-time.ts';
import { higher } from '../../../platform/collections.ts';
import { parseJsonText, payloadText } from './payload-text.ts';
import type { Payload } from './types.ts';

export const parseJson = (body: Buffer) => parseJsonText(decodeText(body));
export const readJson = async (payload: Payload) => parseJsonText(await payloadText(payload));

export const timeOf = (written: unknown) => timeIfReadable(written ? String(written) : undefined);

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
