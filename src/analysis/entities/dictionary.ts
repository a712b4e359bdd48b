import type { KnownThreat } from './types.ts';

export type Dictionary = readonly KnownThreat[];

export const buildDictionary = (threats: readonly KnownThreat[]): Dictionary => threats;
