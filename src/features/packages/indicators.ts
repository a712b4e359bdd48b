import { setImmediate } from 'node:timers/promises';
import { identityOf, type Observable, VERDICTS } from '../../analysis/indicators/types.ts';
import { TLPS } from '../../formats/tlp.ts';
import { higher } from '../../platform/collections.ts';
import { derivedId } from '../../platform/ids.ts';
import type { View } from '../../platform/store/handles.ts';
import { walk } from '../../platform/store/listing.ts';
import type { Micros } from '../../platform/time.ts';
import type { Ioc } from '../../schema/iocs.ts';
import type { Package } from '../../schema/packages.ts';
import { isActionable, seenBy } from '../iocs/audience.ts';
import { iocsOfReport } from '../iocs/queries.ts';
import { MOST_INDICATORS } from './limits.ts';
import { heaviestFirst, type Occurrence } from './occurrences.ts';

export type PackagedIndicator = Pick<
  Ioc,
  'kind' | 'value' | 'verdict' | 'confidence' | 'tlp' | 'first_seen' | 'last_seen' | 'valid_until'
> & {
  /** Malicious and still current: fit to block or to alert on. */
  actionable: boolean;
  occurrences: number[];
};

const weightsOf = ({ actionable, verdict, confidence }: PackagedIndicator) => [
  Number(actionable),
  -VERDICTS.indexOf(verdict),
  confidence ?? 0,
];

/** One row for a value, which shared and private reports may both give. The more alarming view of it stands. */
function joined(known: PackagedIndicator | undefined, ioc: Ioc, occurrence: number): PackagedIndicator {
  const { kind, value, verdict, confidence, tlp, first_seen, last_seen, valid_until } = ioc;
  const actionable = verdict === 'MALICIOUS' && isActionable(ioc);
  const fresh = {
    kind,
    value,
    verdict,
    confidence,
    tlp,
    first_seen,
    last_seen,
    valid_until,
    actionable,
    occurrences: [occurrence],
  };
  if (!known) return fresh;
  const [stronger = known] = heaviestFirst([known, fresh], weightsOf);
  const occurrences = known.occurrences.at(-1) === occurrence ? known.occurrences : [...known.occurrences, occurrence];
  return { ...stronger, tlp: higher(TLPS, known.tlp, tlp), occurrences };
}

/** The indicators of a package's reports, as its reader may know them. Each value is also shown to `meet`. */
export async function gatherIndicators(
  view: View,
  row: Package,
  occurrences: Occurrence[],
  now: Micros,
  meet: (value: Observable) => void,
) {
  const audience = { organizationId: row.organization_id, reportIds: row.ordered.report_ids };
  const byValue = new Map<string, PackagedIndicator>();
  const byReport = new Map<string, Ioc[][]>();
  const [whitelisted, surplus] = [new Set<string>(), new Set<string>()];
  // This view of a private IOC is the package's own, so in STIX it must not stand in for the account's.
  const packaged = (ioc: Ioc): Ioc => ({
    ...ioc,
    id: derivedId(row.id, ioc.id),
    generation: 0,
    created_at: now,
    updated_at: now,
  });

  for (const [place, { sources }] of occurrences.entries()) {
    for (const source of sources.filter(({ ioc_count }) => ioc_count > 0)) {
      for await (const stored of walk(view, iocsOfReport, { reportId: source.id })) {
        stored.forEach(meet);
        const seen = row.organization_id ? await seenBy(view, audience, stored, now) : stored;
        const kept: Ioc[] = [];
        for (const [at, ioc] of seen.entries()) {
          if (ioc.retracted) continue;
          const identity = identityOf(ioc);
          if (ioc.whitelist_reason !== null) whitelisted.add(identity);
          else if (byValue.size >= MOST_INDICATORS && !byValue.has(identity)) surplus.add(identity);
          else {
            byValue.set(identity, joined(byValue.get(identity), ioc, place + 1));
            kept.push(ioc === stored[at] ? ioc : packaged(ioc));
          }
        }
        byReport.getOrInsert(source.id, []).push(kept);
      }
      await setImmediate();
    }
  }
  const indicators = heaviestFirst([...byValue.values()], weightsOf);
  return { indicators, byReport, whitelisted: whitelisted.size, surplus: surplus.size };
}
