import { Badge, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Static } from 'typebox';
import type { ThreatEventRow } from '../../src/features/threat-events/shapes.ts';
import { counted } from '../../src/platform/text.ts';
import type { List } from './api.ts';
import { Level, sentenceCase, Time, Tlp, To } from './marks.tsx';
import { Listed } from './states.tsx';

export type Occurrence = Static<typeof ThreatEventRow>;

const NAMES_SHOWN = 4;

export const OccurrenceMarks = ({ occurrence }: { occurrence: Occurrence }) => (
  <>
    <Level value={occurrence.criticality} />
    {occurrence.relevant && <Badge variant="filled">Touches us</Badge>}
    {!['auto', 'corroborated'].includes(occurrence.verification) && (
      <Badge>{sentenceCase(occurrence.verification)}</Badge>
    )}
    <Tlp value={occurrence.tlp} />
  </>
);

function OccurrenceLine({ occurrence }: { occurrence: Occurrence }) {
  const { id, title, summary, event_type, source_count, credibility_label, actors, malware, vulnerabilities } =
    occurrence;
  const names = [...new Set([...actors, ...malware, ...vulnerabilities].map(({ name }) => name))].slice(0, NAMES_SHOWN);
  const facts = [sentenceCase(event_type), counted(source_count, 'source'), credibility_label, names.join(', ')];
  return (
    <Stack gap={2}>
      <Group justify="space-between" gap={6} align="flex-start">
        <To to={`/threat-events/${id}`} fw={600} flex="1 1 20rem" miw={0}>
          {title}
        </To>
        <Group gap={6}>
          <OccurrenceMarks occurrence={occurrence} />
        </Group>
      </Group>
      {summary && <Text lineClamp={1}>{summary}</Text>}
      <Text size="xs" c="dimmed">
        <Time value={occurrence.first_reported_at} /> · {facts.filter(Boolean).join(' · ')}
      </Text>
    </Stack>
  );
}

export const Occurrences = ({ list, empty }: { list: List<Occurrence>; empty: ReactNode }) => (
  <Listed list={list} empty={empty}>
    {(rows) => (
      <ul className="rows">
        {rows.map((occurrence) => (
          <li key={occurrence.id}>
            <OccurrenceLine occurrence={occurrence} />
          </li>
        ))}
      </ul>
    )}
  </Listed>
);
