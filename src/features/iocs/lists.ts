import { IOC_KINDS, type IocKind } from '../../analysis/indicators/types.ts';
import { found } from '../../platform/errors.ts';
import type { View } from '../../platform/store/handles.ts';
import { type Listing, listing, type RowOf } from '../../platform/store/listing.ts';
import { type Builder, given, type Slots } from '../../platform/store/query.ts';
import {
  firstOf,
  isNarrowed,
  type Lead,
  led,
  type Narrowing,
  PASSED_OVER,
  type Window,
  walking,
} from '../../platform/store/stamped.ts';
import type { Micros } from '../../platform/time.ts';
import { byGrams, byReports, byTraits, type Order } from './leads.ts';
import { type IocSelection, ofKind, shownIocs } from './queries.ts';

/** Enough for a rare text or a rare state to be found alone. */
const STEPS_BEFORE_KINDS = 5;

/** Each lead for one step, and the last from then on. */
function inTurn(...leads: (Lead | undefined)[]): Lead {
  const waiting = given(leads);
  return (window, count) => found(waiting.length > 1 ? waiting.shift() : waiting[0])(window, count);
}

function iocsBy(order: Order, direction: 'asc' | 'desc') {
  const rows = listing(
    (db: Builder, $: Slots<IocSelection & Narrowing>) => shownIocs(db, $).where(isNarrowed(order, $)),
    { table: 'iocs', by: [order], direction, inStep: true },
  );
  const [walk, choose] = [walking(order, 'iocs'), byTraits(order)];

  /** A text and a state can each be common and hardly ever meet. Within one kind, one of the two is then rare. */
  function byKinds(view: View, selection: IocSelection, limit: number): Lead {
    let waiting: IocKind[] = [];
    let stamps: Micros[] = [];
    let near: Window;
    return async (window) => {
      if (waiting.length === 0) [waiting, stamps, near] = [[...IOC_KINDS], [], window];
      const { from, to, ascending } = near;
      const slice = { after: [ascending ? from - 1 : to + 1], backwards: ascending !== (direction === 'asc'), limit };
      for (const row of await iocs.read(view, ofKind(selection, waiting.pop()), slice)) stamps.push(row[order]);
      return waiting.length > 0 ? undefined : firstOf(stamps, near, limit);
    };
  }

  function leadsOf(view: View, selection: IocSelection, limit: number): Lead[] {
    const { threatEventId, entityIds, kind, search, pattern, traitBits, since } = selection;
    // An occurrence has few enough IOCs to sort.
    if (threatEventId || (!entityIds && !pattern && traitBits === undefined)) return [];
    const reports = entityIds && byReports(view, entityIds, selection, limit);
    // Whether a row belongs to an entry takes several look-ups.
    const ahead = walk(view, entityIds ? 2 : PASSED_OVER);
    const grams = search && pattern ? byGrams(view, selection, search, pattern) : undefined;
    // Traits, and grams outside a sync, never read more rows than a walk would, so that only has the first try.
    if (traitBits === undefined)
      return given(since === undefined ? [reports, inTurn(ahead, grams)] : [reports, ahead, grams]);
    const traits = choose(view, selection);
    if (!grams || kind || reports) return given([reports, inTurn(ahead, traits), grams]);
    const kinds = byKinds(view, selection, limit);
    const atFirst = (lead: Lead) => Array<Lead>(STEPS_BEFORE_KINDS).fill(lead);
    return [inTurn(ahead, ...atFirst(traits), kinds), inTurn(...atFirst(grams), kinds)];
  }

  const iocs: Listing<IocSelection, RowOf<typeof rows>> = led(rows, direction, leadsOf);
  return iocs;
}

export const newestIocs = iocsBy('created_at', 'desc');

export const changedIocs = iocsBy('updated_at', 'asc');
