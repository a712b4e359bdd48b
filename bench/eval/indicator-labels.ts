import type { Observable } from '../../src/analysis/indicators/types.ts';
import type { ReportText } from '../../src/analysis/report-text.ts';
import type { Comparison } from './measure.ts';

export interface Label {
  type: string;
  value: string;
}

export interface LabelledReport extends ReportText {
  iocs: Label[];
  /** Values that count neither for nor against. */
  neutral: Label[];
}

const SCORED_TYPES = new Set(['ipv4', 'domain', 'url', 'md5', 'sha1', 'sha256']);

export function asLabel({ kind, value }: Observable): Label {
  const ipType = value.includes(':') ? 'ipv6' : 'ipv4';
  return { type: kind === 'ip' ? ipType : kind, value };
}

export function compare(found: readonly Observable[], report: LabelledReport): Comparison {
  const neutral = new Set(keysOf(report.neutral));
  return {
    found: new Set(keysOf(found.map(asLabel)).filter((key) => !neutral.has(key))),
    expected: new Set(keysOf(report.iocs)),
  };
}

function keysOf(labels: readonly Label[]): string[] {
  return labels
    .filter(({ type }) => SCORED_TYPES.has(type))
    .map(({ type, value }) => `${type} ${keyOf(type, value.toLowerCase())}`);
}

function keyOf(type: string, value: string): string {
  if (type === 'domain') return value.replace(/\.+$/, '');
  if (type !== 'url') return value;
  return value.replace(/^[a-z][a-z\d+.-]*:\/\/|[?#].*$/g, '').replace(/\/+$/, '');
}
