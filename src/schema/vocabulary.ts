/** The two `enriched_for` states are part of the API's vocabulary, but no report is ever in them. */
export const STATUSES = [
  'new',
  'in_progress',
  'enriched_for_user',
  'enriched_for_billing_account',
  'complete',
  'failed',
] as const;
export type Status = (typeof STATUSES)[number];

/** Admiralty grades, best first. */
export const RELIABILITIES = ['A', 'B', 'C', 'D', 'E', 'F'] as const;
export type Reliability = (typeof RELIABILITIES)[number];

export const RELIABILITY_LABELS: Record<Reliability, string> = {
  A: 'Completely reliable',
  B: 'Usually reliable',
  C: 'Fairly reliable',
  D: 'Not usually reliable',
  E: 'Unreliable',
  F: 'Cannot be judged',
};

export const CREDIBILITY_LABELS = {
  1: 'Confirmed',
  2: 'Probably True',
  3: 'Possibly True',
  4: 'Doubtful',
  5: 'Improbable',
  6: 'Cannot be judged',
} as const;
export type Credibility = keyof typeof CREDIBILITY_LABELS;

export const VERIFICATIONS = ['auto', 'corroborated', 'verified', 'disputed', 'rejected', 'merged'] as const;
export type Verification = (typeof VERIFICATIONS)[number];

/** The states that a person gives. */
export const JUDGEMENTS = ['verified', 'disputed', 'rejected'] as const;
export type Judgement = (typeof JUDGEMENTS)[number];

export const STANCES = ['claims', 'corroborates', 'updates', 'mentions', 'disputes'] as const;
export type Stance = (typeof STANCES)[number];

export const MODULE_NAMES = [
  'upload',
  'rss',
  'ransomware.leaks',
  'darkweb',
  'csaf',
  'kev',
  'stix',
  'misp',
  'ioc-list',
] as const;
export type ModuleName = (typeof MODULE_NAMES)[number];
