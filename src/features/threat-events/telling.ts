import { keysOfReport } from '../../analysis/relevance/relevance.ts';
import { isNonEmpty, once, unique } from '../../platform/collections.ts';
import type { ThreatEvent } from '../../schema/intelligence.ts';
import type { Judgement } from '../../schema/vocabulary.ts';
import { entityIdsOf } from '../library/entries.ts';
import { type Description, describeThreatEvent } from './describe.ts';
import { allLinked, type Source } from './subjects.ts';
import { termsOfReports } from './terms.ts';

/**
 * The reports of an occurrence that an owner can see, and what follows from them alone. Most accounts add no report
 * of their own, and so take over the shared telling with all that has been worked out.
 */
export interface Telling {
  reports: Source[];
  entityIds(): string[];
  terms(): string[];
  /** By these, something that an account begins to watch finds the occurrences of the past. */
  keys(): string[];
  /** Undefined where no report is left. */
  describe(judgement: Judgement | null): Description | undefined;
}

export function tellingOf(reports: Source[]): Telling {
  const linked = once(() => allLinked(reports));
  const descriptions = new Map<Judgement | null, Description>();
  return {
    reports,
    entityIds: once(() => entityIdsOf(linked())),
    terms: once(() => termsOfReports(reports, linked())),
    keys: once(() => unique(reports.flatMap(keysOfReport))),
    describe: (judgement) =>
      isNonEmpty(reports)
        ? descriptions.getOrInsertComputed(judgement, () => describeThreatEvent(reports, judgement))
        : undefined,
  };
}

/** An occurrence's row, with the telling that it was derived from. */
export interface Derived {
  event: ThreatEvent;
  telling: Telling;
}
