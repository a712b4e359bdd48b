import { KINDS } from '../../analysis/indicators/kinds.ts';
import * as stix from '../../formats/stix/objects.ts';
import { derivedId } from '../../platform/ids.ts';
import type { ShownIoc } from './shapes.ts';

const INDICATOR_TYPES = {
  MALICIOUS: 'malicious-activity',
  SUSPICIOUS: 'anomalous-activity',
  BENIGN: 'benign',
  UNKNOWN: 'unknown',
} as const;

export function iocToStix(ioc: Omit<ShownIoc, 'whitelist_reason' | 'last_seen' | 'report_count'>): stix.StixObject[] {
  const path = KINDS[ioc.kind].stixPath(ioc.value);
  const uuid = ioc.generation === 0 ? ioc.id : derivedId(ioc.id, ioc.generation);
  return [
    stix.indicator(
      { uuid, created: ioc.created_at, modified: ioc.updated_at, tlp: ioc.tlp },
      {
        path,
        value: ioc.value,
        type: INDICATOR_TYPES[ioc.verdict],
        confidence: ioc.confidence,
        validFrom: ioc.first_seen,
        validUntil: ioc.valid_until,
        revoked: ioc.retracted,
      },
    ),
  ];
}
