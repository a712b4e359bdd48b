import Type, { type Static } from 'typebox';
import { TLPS } from '../../formats/tlp.ts';
import type { Caller } from '../../platform/http/endpoint.ts';
import { Id, Nullable, OneOf, Time } from '../../platform/http/shapes.ts';
import { formatTime, formatTimeOrNull } from '../../platform/time.ts';
import { type AlertRule, WEBHOOK_FORMATS } from '../../schema/alerts.ts';
import { DELIVERY_STATUSES, type Delivery } from '../../schema/deliveries.ts';
import { idsOf } from './messages.ts';

const ShownWebhook = Type.Object({
  url: Type.String({ description: 'An address can be a secret, so a key without `alerts.write` sees only its host.' }),
  format: OneOf(WEBHOOK_FORMATS),
  secret: Type.Optional(Type.String({ description: 'Signs the deliveries. Only in the answer that made it.' })),
});

export const RuleRow = Type.Object({
  id: Id(),
  name: Type.String(),
  criteria: Nullable(Type.Unsafe<object>({ type: 'object', additionalProperties: true })),
  saved_search_id: Nullable(Id()),
  on_ingest: Type.Boolean(),
  enabled: Type.Boolean(),
  disabled_reason: Nullable(Type.String({ description: 'Why the service disabled it.' })),
  webhook: Nullable(ShownWebhook),
  created_at: Time(),
  updated_at: Time(),
});

export const ChangedRule = Type.Object(
  {
    ...Type.Partial(RuleRow).properties,
    id: Id(),
    webhook: Type.Optional(Nullable(Type.Partial(ShownWebhook))),
  },
  { description: 'The whole rule for a key that also has `alerts.read`; otherwise its id and any new secret.' },
);

/** `secret` is one that the call has just made. */
export function presentRule({ scopes }: Caller, rule: AlertRule, secret?: string): Static<typeof RuleRow> {
  const { webhook } = rule;
  return {
    id: rule.id,
    name: rule.name,
    criteria: rule.criteria,
    saved_search_id: rule.saved_search_id,
    on_ingest: rule.on_ingest,
    enabled: rule.enabled,
    disabled_reason: rule.disabled_reason,
    webhook: webhook && {
      url: scopes.has('alerts.write') ? webhook.url : `${new URL(webhook.url).origin}/…`,
      format: webhook.format,
      ...(secret && { secret }),
    },
    created_at: formatTime(rule.created_at),
    updated_at: formatTime(rule.updated_at),
  };
}

export const presentChanged = (caller: Caller, rule: AlertRule, secret?: string): Static<typeof ChangedRule> =>
  caller.scopes.has('alerts.read')
    ? presentRule(caller, rule, secret)
    : { id: rule.id, ...(secret && { webhook: { secret } }) };

export const DeliveryRow = Type.Object({
  id: Id('The `webhook-id` of each of its attempts.'),
  type: OneOf(['alert.matched', 'ingest.finished', 'alert.test']),
  alert_id: Id(),
  threat_event_id: Nullable(Id()),
  report_id: Nullable(Id("This account's id for the report.")),
  organization_id: Nullable(Id()),
  tlp: OneOf(TLPS),
  title: Nullable(Type.String({ description: 'Null for TLP:RED, and for a key that may not read what it names.' })),
  status: OneOf(DELIVERY_STATUSES),
  attempts: Type.Integer(),
  last_status_code: Nullable(Type.Integer()),
  last_error: Nullable(Type.String()),
  created_at: Time(),
  last_attempt_at: Nullable(Time()),
  next_attempt_at: Nullable(Time('While an attempt is under way, when it would be given up as lost.')),
});

const TITLE_SCOPES = {
  'alert.matched': 'threat-events.read',
  'ingest.finished': 'events.read',
  'alert.test': 'alerts.read',
} as const;

export function presentDelivery(caller: Caller, delivery: Delivery): Static<typeof DeliveryRow> {
  const { notice, due_at, last_attempt_at, created_at } = delivery;
  return {
    id: delivery.id,
    type: notice.type,
    ...idsOf(caller, delivery),
    tlp: notice.tlp,
    title: caller.scopes.has(TITLE_SCOPES[notice.type]) ? notice.title : null,
    status: delivery.status,
    attempts: delivery.attempts,
    last_status_code: delivery.last_status_code,
    last_error: delivery.last_error,
    created_at: formatTime(created_at),
    last_attempt_at: formatTimeOrNull(last_attempt_at),
    next_attempt_at: due_at === null ? null : formatTime(Math.max(due_at, created_at)),
  };
}
