import weights from '../data/weights.json' with { type: 'json' };
import { fitsIndex, MAX_VALUE_BYTES } from '../kinds.ts';
import type { IocKind, Observable, Verdict } from '../types.ts';
import { findListing, neverBlockReason } from '../warning-lists.ts';
import type { Mention } from './mentions.ts';
import type { Setting } from './setting.ts';
import { type Signal, signalsOf } from './signals.ts';
import { isCalledCompromised, isCalledLegitimate, isOnCompromisedSite, needsVetting } from './statements.ts';

export interface Accepted {
  verdict: Verdict;
  confidence: number;
  /** The mention that speaks most strongly for it. */
  mention: Mention;
}
export type Judgement = Accepted | { reason: string };

const PRIOR: Partial<Record<IocKind, number>> = weights.prior;
const SUPPORTING: Partial<Record<Signal, number>> = weights.supporting;
const OPPOSING: Partial<Record<Signal, { weight: number; reason: string }>> = weights.opposing;
const NO_SUPPORT = 'Mentioned in passing, with nothing to mark it as malicious';
const MAX_SUSPICIOUS_CONFIDENCE = 50;

/** Judges a value by its own mentions, and by the accepted URLs that it is the host of. */
export function judge(
  value: Observable,
  own: readonly Mention[],
  hosted: readonly Accepted[],
  setting: Setting,
): Judgement {
  const reason = reasonToRuleOut(value, own, setting);
  if (reason) return { reason };
  const judgement = weigh(value, own, hosted.length > 0, setting);
  if ('reason' in judgement) return hosted.length > 0 ? judgeAsHost(hosted) : judgement;
  return hosted.some(({ mention }) => isCalledCompromised(mention)) ? suspected(judgement) : judgement;
}

function reasonToRuleOut(value: Observable, mentions: readonly Mention[], setting: Setting): string | null {
  if (!fitsIndex(value.value)) return `Longer than ${MAX_VALUE_BYTES} bytes; shortened here`;
  if (mentions.some(isCalledLegitimate)) return 'The report calls it legitimate';
  if (setting.toolHashes.has(value.value)) return 'The hash of a legitimate tool';
  return neverBlockReason(value, setting.lists);
}

function weigh(value: Observable, mentions: readonly Mention[], hostOfIndicator: boolean, setting: Setting): Judgement {
  const prior = (PRIOR[value.kind] ?? 0) + (hostOfIndicator ? weightOf('hostOfIndicator') : 0);
  let best = null;
  for (const mention of mentions) {
    const signals = signalsOf(mention, setting);
    const score = signals.reduce((sum, signal) => sum + weightOf(signal), prior);
    if (!best || score > best.score) best = { mention, signals, score };
  }
  if (!best) return { reason: NO_SUPPORT };
  const { mention, signals, score } = best;
  if (score < weights.suspiciousFrom) return { reason: strongestObjection(signals) };

  const isDoubtful =
    score < weights.maliciousFrom ||
    (value.kind !== 'domain' && findListing(value, setting.lists)?.role === 'shared') ||
    mentions.some((each) => needsVetting(each, setting) || (!each.url?.path && isCalledCompromised(each)));
  const accepted: Accepted = { verdict: 'MALICIOUS', confidence: confidenceOf(score), mention };
  return isDoubtful ? suspected(accepted) : accepted;
}

function judgeAsHost(hosted: readonly Accepted[]): Judgement {
  // A URL with no path names nothing but its host.
  const frontPage = hosted.find(({ mention }) => !mention.url?.path);
  if (frontPage) return frontPage;
  const url = hosted.find(({ mention }) => !isOnCompromisedSite(mention));
  return url ? suspected(url) : { reason: 'A site that was broken into: only the URL on it is malicious' };
}

function suspected({ confidence, mention }: Accepted): Accepted {
  return { verdict: 'SUSPICIOUS', confidence: Math.min(confidence, MAX_SUSPICIOUS_CONFIDENCE), mention };
}

function weightOf(signal: Signal): number {
  return SUPPORTING[signal] ?? OPPOSING[signal]?.weight ?? 0;
}

function strongestObjection(signals: readonly Signal[]): string {
  const [strongest] = signals.toSorted((a, b) => weightOf(a) - weightOf(b));
  return (strongest && OPPOSING[strongest]?.reason) ?? NO_SUPPORT;
}

/** 70 at the threshold for MALICIOUS, rising to 95: one report never makes a value certain. */
function confidenceOf(score: number): number {
  return Math.min(95, Math.round(70 + (score - weights.maliciousFrom) * 4));
}
