/** Stored indexes depend on these places, so a new kind goes last. */
export const IOC_KINDS = [
  'ip',
  'cidr',
  'domain',
  'url',
  'url-path',
  'email',
  'md5',
  'sha1',
  'sha256',
  'filename',
  'other',
] as const;
export type IocKind = (typeof IOC_KINDS)[number];

/** Most alarming first. */
export const VERDICTS = ['MALICIOUS', 'SUSPICIOUS', 'BENIGN', 'UNKNOWN'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A refanged value in its normal form. */
export interface Observable {
  kind: IocKind;
  value: string;
}

export const identityOf = ({ kind, value }: Observable) => `${kind} ${value}`;

export interface Indicator extends Observable {
  verdict: Verdict;
  /** 0 to 100, from this report alone. */
  confidence: number;
  /** The passage it came from, as the report wrote it. */
  evidence: string;
}

export interface IgnoredValue extends Observable {
  reason: string;
}
