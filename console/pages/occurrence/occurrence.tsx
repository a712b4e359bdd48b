import { Badge, Grid, Group, Stack, Text } from '@mantine/core';
import { lazy, Suspense } from 'react';
import { useParams } from 'react-router';
import type { Context } from '../../../src/features/desk/occurrences.ts';
import type { Relevance } from '../../../src/features/relevance/endpoints.ts';
import { inert } from '../../../src/formats/defang.ts';
import { counted } from '../../../src/platform/text.ts';
import { useList, useRead } from '../../kit/api.ts';
import { sentenceCase, Time, To } from '../../kit/marks.tsx';
import { type Occurrence, OccurrenceMarks } from '../../kit/occurrences.tsx';
import { Page, Section } from '../../kit/page.tsx';
import { Empty, Failure, hasFailed, Loaded, Loading } from '../../kit/states.tsx';
import { labelOf, useVocabulary } from '../../kit/vocabulary.ts';
import { Indicators } from '../library/indicators.tsx';
import { ByTactic, Facts, linksTo, StixButton } from '../library/parts.tsx';
import { Decisions, Judge } from './decisions.tsx';
import { obstacleOf, Regroup } from './regroup.tsx';
import { MakePackage, WhyItMatters } from './relevance.tsx';
import { Sources } from './sources.tsx';

const Graph = lazy(() => import('./graph.tsx'));

function OccurrenceFacts({ occurrence, context }: { occurrence: Occurrence; context?: Context }) {
  const { sectors, countries } = useVocabulary();
  const entities = [...occurrence.actors, ...occurrence.malware, ...occurrence.vulnerabilities];
  const nameOf = (id: string) => entities.find((entity) => entity.id === id)?.name;
  return (
    <Facts
      facts={{
        Victims: occurrence.victims
          .map(({ name, role }) => (role === 'victim' ? name : `${name} (${role})`))
          .join(', '),
        'Threat actors': linksTo('threat-actors', occurrence.actors),
        Malware: linksTo('malware', occurrence.malware),
        Vulnerabilities: linksTo('vulnerabilities', occurrence.vulnerabilities),
        'In the catalogues': context?.uses
          .map(({ from_id, to_id }) => `${nameOf(from_id)} uses ${nameOf(to_id)}`)
          .join('; '),
        'Targeted sectors': occurrence.sectors.map((code) => labelOf(sectors, code)).join(', '),
        'Targeted places': context?.places.join(', '),
        'Attacker said to be from': occurrence.source_countries.map((code) => labelOf(countries, code)).join(', '),
        'First reported': <Time value={occurrence.first_reported_at} clock />,
        'Last reported': <Time value={occurrence.last_reported_at} clock />,
      }}
    />
  );
}

const Merged = ({ occurrence: { id, title, merged_into } }: { occurrence: Occurrence }) => (
  <Page title={title || 'A merged occurrence'}>
    <Empty action={<To to={`/threat-events/${merged_into}`}>Go to the target</To>}>
      This occurrence has been merged into another, which now holds its reports.
    </Empty>
    <Decisions id={id} />
  </Page>
);

function Standing({ occurrence }: { occurrence: Occurrence }) {
  const { id, title, summary, actors, malware, vulnerabilities, victims } = occurrence;
  const path = `threat-events/${id}/`;
  const { data: context, error, refetch } = useRead<Context>(`console/${path}context/`);
  const relevance = useList<Relevance>(`${path}relevance/`, { enabled: occurrence.relevant });
  const regrouping = context && { occurrence, own: context.own_reports };
  return (
    <Page
      title={title}
      lead={
        <Group gap={6}>
          <OccurrenceMarks occurrence={occurrence} />
          <Badge>
            Credibility {occurrence.credibility}: {occurrence.credibility_label.toLowerCase()}
          </Badge>
          <Text c="dimmed">
            {sentenceCase(occurrence.event_type)} · {counted(occurrence.report_count, 'report')} from{' '}
            {counted(occurrence.source_count, 'source')}
          </Text>
        </Group>
      }
    >
      <Group justify="space-between" gap="xs">
        <Group gap="xs">
          <Judge occurrence={occurrence} />
          {regrouping && <Regroup {...regrouping} />}
        </Group>
        <Group gap="xs">
          <StixButton path={path} id={id} />
          <MakePackage id={id} touched={relevance.data ?? []} />
        </Group>
      </Group>
      {error && <Failure error={error} retry={refetch} />}
      {occurrence.relevant && <WhyItMatters list={relevance} />}
      <Grid gap="xl">
        <Grid.Col span={{ base: 12, md: 8 }} miw={0}>
          <Stack gap="lg">
            {summary && (
              <Section title="Summary">
                <Text>{inert(summary, 5000)}</Text>
              </Section>
            )}
            <Section title="Sources">
              <Sources path={path} />
            </Section>
            {context && [actors, malware, vulnerabilities, victims].flat().length > 1 && (
              <Section title="Entities">
                <Suspense fallback={<Loading />}>
                  <Graph occurrence={occurrence} uses={context.uses} />
                </Suspense>
              </Section>
            )}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }} miw={0}>
          <Stack gap="lg">
            <Section title="Facts">
              <OccurrenceFacts occurrence={occurrence} context={context} />
            </Section>
            <Decisions id={id}>{regrouping && obstacleOf(regrouping)}</Decisions>
          </Stack>
        </Grid.Col>
      </Grid>
      {context && context.tactics.length > 0 && (
        <Section title="Techniques">
          <ByTactic tactics={context.tactics} />
        </Section>
      )}
      <Indicators of={path} />
    </Page>
  );
}

export default function OccurrencePage() {
  const read = useRead<Occurrence>(`threat-events/${encodeURIComponent(useParams().id ?? '')}/`);
  const shown = (
    <Loaded read={read}>
      {(occurrence) => {
        const View = occurrence.merged_into ? Merged : Standing;
        return <View key={occurrence.id} occurrence={occurrence} />;
      }}
    </Loaded>
  );
  return hasFailed(read) ? <Page title="Threat Event">{shown}</Page> : shown;
}
