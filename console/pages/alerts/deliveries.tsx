import { Badge, Text } from '@mantine/core';
import type { Static } from 'typebox';
import type { DeliveryRow } from '../../../src/features/alerts/shapes.ts';
import { counted } from '../../../src/platform/text.ts';
import { useList } from '../../kit/api.ts';
import { sentenceCase, Time, To } from '../../kit/marks.tsx';
import { Row } from '../../kit/row.tsx';
import { Empty, Listed } from '../../kit/states.tsx';

type Delivery = Static<typeof DeliveryRow>;

const COLOURS = { pending: 'yellow.5', delivered: 'green.7', failed: 'red.8' };
const SOON_MS = 60_000;

/** A retry may be hours away, which is not worth asking about every second. */
const isDueSoon = ({ status, next_attempt_at }: Delivery) =>
  status === 'pending' && Date.parse(next_attempt_at ?? '') - Date.now() < SOON_MS;

function Subject({ delivery: { type, title, threat_event_id, report_id } }: { delivery: Delivery }) {
  if (type === 'alert.test') return <Text>Test</Text>;
  return type === 'alert.matched' ? (
    <To to={`/threat-events/${threat_event_id}`}>{title ?? 'A private occurrence'}</To>
  ) : (
    <To to={`/reports/${report_id}`}>{title ?? 'An ingest has ended'}</To>
  );
}

function DeliveryLine({ delivery }: { delivery: Delivery }) {
  const { status, attempts, last_status_code, last_error, created_at, next_attempt_at } = delivery;
  const facts = [counted(attempts, 'attempt'), last_error ?? (last_status_code && `HTTP ${last_status_code}`)];
  return (
    <Row
      head={
        <>
          <Badge variant="dot" color={COLOURS[status]}>
            {sentenceCase(status)}
          </Badge>
          <Subject delivery={delivery} />
        </>
      }
    >
      <Text size="xs" c="dimmed">
        <Time value={created_at} clock /> · {facts.filter(Boolean).join(' · ')}
        {status === 'pending' && next_attempt_at && (
          <>
            {' · next at '}
            <Time value={next_attempt_at} clock />
          </>
        )}
      </Text>
    </Row>
  );
}

export const Deliveries = ({ path }: { path: string }) => (
  <Listed
    list={useList<Delivery>(path, { pollWhile: (rows) => rows.some(isDueSoon) })}
    empty={<Empty>Nothing has been sent. Once the alert has a webhook, you can send it a test.</Empty>}
  >
    {(rows) => (
      <ul className="rows">
        {rows.map((delivery) => (
          <DeliveryLine key={delivery.id} delivery={delivery} />
        ))}
      </ul>
    )}
  </Listed>
);
