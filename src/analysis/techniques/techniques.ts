import { unique } from '../../platform/collections.ts';
import { findTechniqueIds, type Technique, techniqueName } from '../identifiers/attack-ids.ts';
import { probability, type Weights } from '../regression.ts';
import fitted from './data/weights.json' with { type: 'json' };
import { type Evidence, firmCues, readEvidence } from './evidence.ts';
import { SHORT_REPORT, signalsOf } from './signals.ts';

/** Below one half, since a missed technique costs F1 more than a wrong one. */
const THRESHOLD = 0.4;

/** The ATT&CK techniques whose ids a text writes out, then those that it names or describes. */
export function findTechniques(text: string, weights: Weights = fitted): Technique[] {
  const written = findTechniqueIds(text);
  // A writer who gave an id has already chosen among its sub-techniques.
  const writtenParents = new Set(written.map(({ id }) => id.slice(0, 5)));
  const described = [...readEvidence(text)]
    .filter(([id, evidence]) => !writtenParents.has(id) && isListed(id, evidence, text.length, weights))
    .flatMap(([id, evidence]) => narrow(id, evidence))
    .sort();
  return [...written, ...described.map((id) => ({ id, name: techniqueName(id) }))];
}

function isListed(id: string, evidence: Evidence, textLength: number, weights: Weights): boolean {
  if ([...evidence.keys()].some(({ strength }) => strength === 'decisive')) return true;
  // One plain mention may be an aside in a long report, but it is the point of a short one.
  const threshold = THRESHOLD * Math.min(1, textLength / SHORT_REPORT);
  return probability(signalsOf(id, evidence, textLength), weights) >= threshold;
}

/** The sub-techniques that firm cues point to, or else the parent. */
function narrow(parent: string, evidence: Evidence): string[] {
  const subs = firmCues(evidence).filter(({ id }) => id !== parent);
  return subs.length > 0 ? unique(subs.map(({ id }) => id)) : [parent];
}
