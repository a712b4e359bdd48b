import { IOC_KINDS, type IocKind, VERDICTS, type Verdict } from '../../analysis/indicators/types.ts';
import { TLPS, type Tlp } from '../../formats/tlp.ts';
import { unique } from '../../platform/collections.ts';
import type { Change } from '../../platform/store/handles.ts';
import type { Ioc } from '../../schema/iocs.ts';

/** A kind, a verdict, a marking, or whether it is whitelisted. */
type State = IocKind | Verdict | Tlp | boolean;

/** Stored numbers depend on these places, so a new state goes last. */
const STATES: State[] = [true, false, ...VERDICTS, ...TLPS, ...IOC_KINDS];
const STATE_BITS = 24;
const ALL_STATES = 2 ** STATE_BITS - 1;
if (STATES.length > STATE_BITS) throw new Error('The states of an IOC no longer fit below its confidence.');

/** A bit for each state, and the confidence above them, so that a least confidence is a range of an index. */
export const traitsOf = (states: (State | undefined)[], confidence?: number | null) =>
  states.reduce(
    (bits, state) => (state === undefined ? bits : bits | (1 << STATES.indexOf(state))),
    (confidence ?? 0) << STATE_BITS,
  );

/** The states of both, and the higher confidence. */
export const combined = (a: number, b: number) => Math.max(a, b) | ((a | b) & ALL_STATES);

/** A store has a few hundred of these numbers, and a filter is a choice among them. Retracted rows have none. */
export const noteTraits = (change: Change, iocs: Ioc[]) =>
  change.put(
    'ioc_traits',
    unique(iocs.flatMap(({ traits, past_traits }) => [traits || past_traits, past_traits])).map((traits) => ({
      traits,
    })),
  );
