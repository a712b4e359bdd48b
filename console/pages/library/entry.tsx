import { Badge, Grid, Group, Spoiler, Stack, Text } from '@mantine/core';
import { useParams } from 'react-router';
import type { Static } from 'typebox';
import type { Tactics } from '../../../src/features/desk/occurrences.ts';
import type { RelatedRow } from '../../../src/features/library/rows.ts';
import { counted } from '../../../src/platform/text.ts';
import { useList, useRead } from '../../kit/api.ts';
import { sentenceCase, Time, To } from '../../kit/marks.tsx';
import { type Occurrence, Occurrences } from '../../kit/occurrences.tsx';
import { Page, Section } from '../../kit/page.tsx';
import { Empty, hasFailed, Listed, Loaded } from '../../kit/states.tsx';
import { labelOf, useVocabulary } from '../../kit/vocabulary.ts';
import { ClusterDialog, DeleteCluster } from './cluster.tsx';
import { Indicators } from './indicators.tsx';
import { ByTactic, Facts, linksTo, NoShelf, StixButton, TrackButton } from './parts.tsx';
import { type Entry, MEMBER_SHELVES, type Shelf, shelfAt } from './shelves.ts';

function EntryFacts({ entry }: { entry: Entry }) {
  const { countries } = useVocabulary();
  const { origin_country, cvss, epss, last_reported_at } = entry;
  return (
    <Facts
      facts={{
        ...Object.fromEntries(MEMBER_SHELVES.map(({ many, path, members }) => [many, linksTo(path, entry[members])])),
        Reported: last_reported_at ? (
          <>
            In {counted(entry.threat_event_count, 'occurrence')}, last on <Time value={last_reported_at} />
          </>
        ) : (
          'Not yet'
        ),
        Origin: origin_country && labelOf(countries, origin_country),
        Types: entry.malware_types?.map(sentenceCase).join(', '),
        CVSS: cvss?.toFixed(1),
        EPSS: typeof epss === 'number' && `${(epss * 100).toFixed(1)}% chance of exploitation within 30 days`,
        Exploited: entry.known_exploited && (entry.known_ransomware_use ? 'Yes, also by ransomware' : 'Yes'),
        Products: entry.affected_products?.map(({ vendor, product }) => `${vendor} ${product}`).join(', '),
        Aliases: entry.aliases.join(', '),
        'External ids': entry.external_ids
          .filter(({ source }) => source !== 'misp-galaxy')
          .map(({ source, id }) => `${id} (${source})`)
          .join(', '),
        Catalogues: entry.catalogues.join(', '),
      }}
    />
  );
}

function Related({ path }: { path: string }) {
  const list = useList<Static<typeof RelatedRow>>(`${path}related/`);
  return (
    <Listed list={list} empty={<Text c="dimmed">No catalogue or report links it with another entry.</Text>}>
      {(rows) => (
        <Facts
          facts={Object.fromEntries(
            (['uses', 'used-by', 'reported-with'] as const).flatMap((relationship) =>
              MEMBER_SHELVES.map((shelf) => [
                `${sentenceCase(relationship)}: ${shelf.many.toLowerCase()}`,
                linksTo(
                  shelf.path,
                  rows.filter(({ type, relationships }) => type === shelf.type && relationships.includes(relationship)),
                ),
              ]),
            ),
          )}
        />
      )}
    </Listed>
  );
}

function Known({ shelf, entry }: { shelf: Shelf; entry: Entry }) {
  const path = `threat-library/${shelf.path}/${entry.id}/`;
  const occurrences = useList<Occurrence>(`${path}threat-events/?page_size=10`);
  const techniques = useRead<{ tactics: Tactics }>(`console/library/${entry.id}/tactics/`);
  return (
    <Page
      title={entry.name}
      lead={
        <Group gap={6}>
          <To to={`/library/${shelf.path}`}>{shelf.many}</To>
          {entry.tracked && <Badge variant="filled">Tracked</Badge>}
          {entry.provisional && <Badge>Provisional: known only from reports</Badge>}
        </Group>
      }
      actions={
        <>
          <TrackButton shelf={shelf} entry={entry} />
          <StixButton path={path} id={entry.id} />
          {shelf.type === 'cluster' && (
            <>
              <ClusterDialog cluster={entry} />
              <DeleteCluster cluster={entry} />
            </>
          )}
        </>
      }
    >
      {entry.description && (
        <Spoiler maxHeight={130} showLabel="Show all" hideLabel="Show less">
          <Text style={{ whiteSpace: 'pre-line' }}>{entry.description}</Text>
        </Spoiler>
      )}
      <Grid gap="xl">
        <Grid.Col span={{ base: 12, md: 8 }} miw={0}>
          <Section title="Occurrences">
            <Occurrences
              list={occurrences}
              empty={<Empty>No occurrence names it yet. Track it, and those that do will come first on Today.</Empty>}
            />
          </Section>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }} miw={0}>
          <Stack gap="lg">
            <Section title="Facts">
              <EntryFacts entry={entry} />
            </Section>
            <Section title="Related entries">
              <Related path={path} />
            </Section>
          </Stack>
        </Grid.Col>
      </Grid>
      <Section title="Techniques">
        <Loaded read={techniques}>
          {({ tactics }) =>
            tactics.length > 0 ? (
              <>
                <Text size="xs" c="dimmed">
                  From the catalogues, and from the occurrences that name it.
                </Text>
                <ByTactic tactics={tactics} />
              </>
            ) : (
              <Text c="dimmed">No catalogue or report gives a technique for it.</Text>
            )
          }
        </Loaded>
      </Section>
      <Indicators of={path} />
    </Page>
  );
}

function Reading({ shelf, id }: { shelf: Shelf; id: string }) {
  const read = useRead<Entry>(`threat-library/${shelf.path}/${encodeURIComponent(id)}/`);
  const shown = <Loaded read={read}>{(entry) => <Known key={entry.id} shelf={shelf} entry={entry} />}</Loaded>;
  return hasFailed(read) ? <Page title={shelf.one}>{shown}</Page> : shown;
}

export default function EntryPage() {
  const { type, id = '' } = useParams();
  const shelf = shelfAt(type);
  return shelf ? <Reading shelf={shelf} id={id} /> : <NoShelf />;
}
