import { unique } from '../../platform/collections.ts';
import { findTechniqueIds, type Technique, techniqueName } from '../identifiers/attack-ids.ts';
import { type Evidence, evidenceReader, firmCues, sigmoid } from './evidence.ts';
import type { SentenceWeights } from './sentence-model.ts';
import { SHORT_REPORT, signalsOf, weigh } from './signals.ts';

export interface TechniqueModel {
  /** By parent technique. */
  sentences: Record<string, SentenceWeights>;
  /** By signal. */
  report: Record<string, number>;
}

/** Below one half, since a missed technique costs F1 more than a wrong one. */
const THRESHOLD = 0.4;

export function techniqueFinder(model: TechniqueModel): (text: string) => Technique[] {
  const readEvidence = evidenceReader(model.sentences);
  return (text) => {
    const written = findTechniqueIds(text);
    const writtenParents = new Set(written.map(({ id }) => id.slice(0, 5)));
    const described = [...readEvidence(text)]
      // A writer who gave the id has already chosen among its sub-techniques.
      .filter(([id]) => !writtenParents.has(id))
      .filter(([id, evidence]) => isListed(id, evidence, text.length, model))
      .flatMap(([id, evidence]) => narrow(id, evidence))
      .sort();
    return [...written, ...described.map((id) => ({ id, name: techniqueName(id) }))];
  };
}

function isListed(id: string, evidence: Evidence, textLength: number, { report }: TechniqueModel): boolean {
  const firm = firmCues(evidence);
  if (firm.some(({ strength }) => strength === 'decisive')) return true;
  // One plain mention may be an aside in a long report, but it is the point of a short one.
  const threshold = firm.length > 0 ? THRESHOLD * Math.min(1, textLength / SHORT_REPORT) : THRESHOLD;
  return sigmoid(weigh(signalsOf(id, evidence, textLength), report)) >= threshold;
}

/** The sub-techniques that firm cues point to, or else the parent. */
function narrow(parent: string, evidence: Evidence): string[] {
  const subs = firmCues(evidence)
    .filter(({ id }) => id !== parent)
    .map(({ id }) => id);
  return subs.length > 0 ? unique(subs) : [parent];
}
