import type { SqlBool } from 'kysely';
import Type, { type Static } from 'typebox';
import { IOC_KINDS, VERDICTS } from '../../analysis/indicators/types.ts';
import { TLPS } from '../../formats/tlp.ts';
import { Id, Nullable, OneOf, Time } from '../../platform/http/shapes.ts';
import { formatTime, formatTimeOrNull } from '../../platform/time.ts';
import type { Ioc } from '../../schema/iocs.ts';

export const IocRow = Type.Object({
  id: Id(),
  kind: OneOf(IOC_KINDS),
  value: Type.String({ description: 'Refanged and normalised.' }),
  tlp: OneOf(TLPS),
  verdict: OneOf(VERDICTS),
  confidence: Nullable(
    Type.Integer({ description: '0 to 100. It falls with age, and is 0 once expired or whitelisted.' }),
  ),
  whitelisted: Type.Boolean(),
  whitelist_reason: Nullable(Type.String()),
  retracted: Type.Boolean({
    description: 'Only in a sync: no report supports it any more, or it has left the filters.',
  }),
  first_seen: Time('The timestamp of its earliest report.'),
  last_seen: Time('The timestamp of its latest report.'),
  valid_until: Nullable(Time('When it expires. Null once no report supports it.')),
  report_count: Type.Integer(),
  created_at: Time(),
  updated_at: Time(),
});

export const LookupResult = Type.Object({
  value: Type.String({ description: 'As it was asked.' }),
  found: Type.Boolean(),
  results: Type.Array(IocRow),
});

/** The columns that answers are made from, in every format. Each one more slows an export. */
export const SHOWN = [
  'id',
  'kind',
  'value',
  'tlp',
  'verdict',
  'confidence',
  'whitelist_reason',
  'retracted',
  'first_seen',
  'last_seen',
  'valid_until',
  'report_count',
  'created_at',
  'updated_at',
  'generation',
] as const;

export type ShownIoc = Pick<Ioc, (typeof SHOWN)[number]>;

export const presentIoc = (ioc: ShownIoc & { left_filters?: SqlBool }): Static<typeof IocRow> => ({
  id: ioc.id,
  kind: ioc.kind,
  value: ioc.value,
  tlp: ioc.tlp,
  verdict: ioc.verdict,
  confidence: ioc.confidence,
  whitelisted: ioc.whitelist_reason !== null,
  whitelist_reason: ioc.whitelist_reason,
  retracted: ioc.retracted || Boolean(ioc.left_filters),
  first_seen: formatTime(ioc.first_seen),
  last_seen: formatTime(ioc.last_seen),
  valid_until: formatTimeOrNull(ioc.valid_until),
  report_count: ioc.report_count,
  created_at: formatTime(ioc.created_at),
  updated_at: formatTime(ioc.updated_at),
});
