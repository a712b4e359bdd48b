import { Button, Group, Text } from '@mantine/core';
import { useInterval } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import type { Static } from 'typebox';
import type { SourceRow } from '../../../src/features/operator/shapes.ts';
import { counted } from '../../../src/platform/text.ts';
import { Restricted, State } from '../../kit/access.tsx';
import { call, useAction, useRead } from '../../kit/api.ts';
import { FormDialog } from '../../kit/dialogs.tsx';
import { type Column, figure, Grid, Noted } from '../../kit/grid.tsx';
import { Indicator } from '../../kit/indicator.tsx';
import { Time } from '../../kit/marks.tsx';
import { Page } from '../../kit/page.tsx';
import { Empty, Loaded } from '../../kit/states.tsx';
import { NewSource } from './new-source.tsx';

type Source = Static<typeof SourceRow>;

const SOURCES = 'console/sources/';
const REFRESH_MS = 3000;

function Actions({ id, health, publisher, host }: Source) {
  const enabled = health !== 'disabled';
  const toggle = useAction(() => call('PATCH', `${SOURCES}${id}/`, { enabled: !enabled }));
  const run = useAction(() => call('POST', `${SOURCES}${id}/run/`), { done: 'The poll is queued.' });
  const button = (label: string, { mutate, isPending }: typeof run) => (
    <Button
      size="xs"
      variant="default"
      aria-label={`${label}: ${publisher ?? host}`}
      loading={isPending}
      onClick={() => mutate()}
    >
      {label}
    </Button>
  );
  return (
    <Group gap="xs" justify="flex-end" wrap="nowrap">
      {enabled && button('Run now', run)}
      {button(enabled ? 'Disable' : 'Enable', toggle)}
    </Group>
  );
}

const LastError = ({ last_error, last_error_at, failures }: Source) =>
  last_error_at && (
    <Noted note={last_error}>
      <Time value={last_error_at} clock />
      {failures > 1 && `, ${failures} in a row`}
    </Noted>
  );

const COLUMNS: Column<Source>[] = [
  {
    heading: 'Source',
    cell: ({ publisher, host }) => <Noted note={<Indicator value={host} />}>{publisher}</Noted>,
  },
  { heading: 'Health', cell: ({ health }) => <State value={health} /> },
  { heading: 'Module', cell: (source) => <Noted note={`Every ${source.interval_minutes} min`}>{source.module}</Noted> },
  { heading: 'Owner', cell: ({ account }) => account ?? 'Shared' },
  { heading: 'Items', end: true, cell: ({ items }) => figure(items) },
  { heading: 'Last success', cell: ({ last_success_at: at }) => (at ? <Time value={at} clock /> : 'Not yet') },
  { heading: 'Last error', cell: (source) => <LastError {...source} /> },
  { heading: 'Actions', end: true, cell: (source) => <Actions {...source} /> },
];

const Starter = () => (
  <FormDialog
    label="Enable the starter set"
    submit="Enable"
    act={() => call<{ added: number }>('POST', 'console/starter-sources/')}
    onDone={({ added }) => notifications.show({ message: `Added ${counted(added, 'source')}.` })}
  >
    <Text>
      The server starts to poll a set of public sources over the internet, and shares what they bring with every
      account. Those that you have changed or disabled stay as they are.
    </Text>
    <Text>
      To download the threat library's catalogues too, run <code>watchfloor library sync</code>.
    </Text>
  </FormDialog>
);

function Sources() {
  const sources = useRead<Source[]>(SOURCES);
  useInterval(() => sources.refetch(), REFRESH_MS, { autoInvoke: true });
  return (
    <Page
      title="Sources"
      lead="What the server polls. Only the host of each is shown, since the rest of an address can hold a key."
      actions={
        <>
          <Starter />
          <NewSource />
        </>
      }
    >
      <Loaded read={sources}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty>Nothing is polled yet. Enable the starter set, or add a source of your own.</Empty>
          ) : (
            <Grid label="Sources" rows={rows} columns={COLUMNS} minWidth={1040} />
          )
        }
      </Loaded>
    </Page>
  );
}

export default function SourcesPage() {
  return (
    <Restricted to="operator" title="Sources">
      <Sources />
    </Restricted>
  );
}
