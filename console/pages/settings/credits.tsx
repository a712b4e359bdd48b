import { Box, NativeSelect, Progress, SimpleGrid, Stack, Text } from '@mantine/core';
import { lazy, Suspense } from 'react';
import { useSearchParams } from 'react-router';
import type { Static } from 'typebox';
import { total } from '../../../src/features/accounts/use.ts';
import type { Credits as CreditsShape } from '../../../src/features/settings/shapes.ts';
import { groupBy } from '../../../src/platform/collections.ts';
import { counted } from '../../../src/platform/text.ts';
import { useRead, withQuery } from '../../kit/api.ts';
import { type Column, figure, Grid, Noted } from '../../kit/grid.tsx';
import { Time } from '../../kit/marks.tsx';
import { Page, Section } from '../../kit/page.tsx';
import { Empty, Loaded } from '../../kit/states.tsx';

const Chart = lazy(() => import('./credits-chart.tsx'));

type Credits = Static<typeof CreditsShape>;

const FIGURES: Column<{ id: string; calls: number; credits: number }>[] = [
  { heading: 'Calls', end: true, cell: ({ calls }) => figure(calls) },
  { heading: 'Credits', end: true, cell: ({ credits }) => figure(credits) },
];

function recentMonths(): string[] {
  const now = new Date();
  return Array.from({ length: 12 }, (_, back) =>
    new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back)).toISOString().slice(0, 7),
  );
}

/** Only the present size of the pool is kept, so an earlier month is not measured against it. */
function Pool({ used, limit, resets_at }: Credits) {
  if (Date.parse(resets_at) <= Date.now()) return <Text fw={600}>{counted(used, 'credit')} used</Text>;
  return (
    <Stack gap={6}>
      <Text fw={600}>
        {figure(used)} of {counted(limit, 'credit')} used
      </Text>
      <Progress aria-label="Share of the pool used" value={used >= limit ? 100 : (100 * used) / limit} />
      <Text size="xs" c="dimmed">
        {figure(Math.max(0, limit - used))} left until <Time value={resets_at} />. The operator sets the size of the
        pool.
      </Text>
    </Stack>
  );
}

function Use(credits: Credits) {
  const { keys, use } = credits;
  if (keys.length === 0) return <Empty>No key spent a credit in this month. Calls to the API will show here.</Empty>;
  const names = new Map(keys.map(({ id, name }) => [id, name]));
  const days = [...groupBy(use, ({ day }) => day)].reverse().map(([id, rows]) => ({
    id,
    ...total(rows),
    byKey: rows
      .toSorted((a, b) => b.credits - a.credits)
      .map(({ key_id, credits }) => `${names.get(key_id)}: ${figure(credits)}`),
  }));
  return (
    <>
      <Suspense fallback={<Box h={260} />}>
        <Chart {...credits} />
      </Suspense>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
        <Section title="By key">
          <Grid<Credits['keys'][number]>
            label="Use by key"
            rows={keys}
            columns={[{ heading: 'Key', cell: ({ name }) => name }, ...FIGURES]}
          />
        </Section>
        <Section title="By day">
          <Grid<(typeof days)[number]>
            label="Use by day"
            rows={days}
            columns={[
              {
                heading: 'Day',
                cell: ({ id, byKey }) => (
                  <Noted note={byKey.join(' · ')}>
                    <Time value={id} />
                  </Noted>
                ),
              },
              ...FIGURES,
            ]}
          />
        </Section>
      </SimpleGrid>
    </>
  );
}

export default function CreditsPage() {
  const [search, setSearch] = useSearchParams();
  const month = search.get('month');
  const credits = useRead<Credits>(withQuery('console/credits/', { month }));
  const months = [...new Set([...recentMonths(), ...(month ? [month] : [])])];
  return (
    <Page
      title="Credits"
      lead="The account's keys share one pool each month. The console spends none of it."
      actions={
        <NativeSelect
          aria-label="Month"
          size="xs"
          data={months}
          value={month ?? months[0]}
          onChange={({ target }) => setSearch({ month: target.value })}
        />
      }
    >
      <Loaded read={credits}>
        {(data) => (
          <>
            <Pool {...data} />
            <Use {...data} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
