import { Badge, Checkbox, Group, Stack, Tabs, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useEffect, useState } from 'react';
import { useNavigate, useNavigationType, useParams, useSearchParams } from 'react-router';
import { counted } from '../../../src/platform/text.ts';
import { useList, withQuery } from '../../kit/api.ts';
import { Time, To } from '../../kit/marks.tsx';
import { Page } from '../../kit/page.tsx';
import { Empty, Listed } from '../../kit/states.tsx';
import { ClusterDialog } from './cluster.tsx';
import { NoShelf, TrackButton } from './parts.tsx';
import { type Entry, SHELVES, type Shelf, shelfAt } from './shelves.ts';

function EntryLine({ shelf, entry }: { shelf: Shelf; entry: Entry }) {
  const { id, name, aliases, description, threat_event_count, last_reported_at } = entry;
  return (
    <Group justify="space-between" align="flex-start" wrap="nowrap">
      <Stack gap={2} miw={0} flex={1}>
        <Group gap={6}>
          <To to={`/library/${shelf.path}/${id}`} fw={600} miw={0}>
            {name}
          </To>
          {entry.known_exploited && <Badge>Exploited</Badge>}
          {entry.provisional && <Badge>Provisional</Badge>}
          {last_reported_at && (
            <Text size="xs" c="dimmed">
              {counted(threat_event_count, 'occurrence')}, last on <Time value={last_reported_at} />
            </Text>
          )}
        </Group>
        {description && <Text lineClamp={1}>{description}</Text>}
        {aliases.length > 0 && (
          <Text size="xs" c="dimmed" lineClamp={1}>
            Also {aliases.join(', ')}
          </Text>
        )}
      </Stack>
      <TrackButton shelf={shelf} entry={entry} compact />
    </Group>
  );
}

function Entries({ shelf, filters }: { shelf: Shelf; filters: URLSearchParams }) {
  const [q] = useDebouncedValue(filters.get('q')?.trim(), 200);
  const list = useList<Entry>(
    withQuery(`threat-library/${shelf.path}/`, {
      q,
      tracked: filters.has('tracked') || null,
      include_empty: filters.has('reported') ? false : null,
    }),
  );
  const whenNone =
    shelf.type === 'cluster'
      ? 'A cluster is your own group of actors, malware and vulnerabilities. Make one to follow them together.'
      : 'Entries come from reports, and from the catalogues once the operator has run "watchfloor library sync".';
  return (
    <Listed
      list={list}
      empty={<Empty>{filters.size > 0 ? 'Nothing matches. Try another name, or clear a filter.' : whenNone}</Empty>}
    >
      {(entries) => (
        <ul className="rows">
          {entries.map((entry) => (
            <li key={entry.id}>
              <EntryLine shelf={shelf} entry={entry} />
            </li>
          ))}
        </ul>
      )}
    </Listed>
  );
}

export default function EntriesPage() {
  const shelf = shelfAt(useParams().type ?? SHELVES[0].path);
  const [filters, setFilters] = useSearchParams();
  const navigate = useNavigate();
  const q = filters.get('q') ?? '';
  const [typed, setTyped] = useState(q);
  // The address lags behind the keys, so the box follows it only when a link or the history has changed it.
  const isTyping = useNavigationType() === 'REPLACE';
  useEffect(() => void (isTyping || setTyped(q)), [isTyping, q]);
  if (!shelf) return <NoShelf />;

  function set(name: string, value: string) {
    const next = new URLSearchParams(filters);
    if (value) next.set(name, value);
    else next.delete(name);
    setFilters(next, { replace: true });
  }
  const flag = (name: string, label: string) => (
    <Checkbox
      label={label}
      checked={filters.has(name)}
      onChange={({ target }) => set(name, target.checked ? 'true' : '')}
    />
  );
  return (
    <Page
      title="Library"
      lead="An occurrence that names something you track is marked as touching you."
      actions={<ClusterDialog />}
    >
      <Tabs value={shelf.path} onChange={(path) => navigate(`/library/${path}?${filters}`)} keepMounted={false}>
        <Tabs.List>
          {SHELVES.map(({ path, many }) => (
            <Tabs.Tab key={path} value={path} px="xs">
              {many}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={shelf.path}>
          <Group my="sm">
            <TextInput
              type="search"
              aria-label="Name or alias"
              placeholder="Name or alias"
              leftSection={<IconSearch size={14} />}
              maxLength={200}
              flex="0 1 22rem"
              value={typed}
              onChange={({ target }) => {
                setTyped(target.value);
                set('q', target.value);
              }}
            />
            {flag('tracked', 'Tracked')}
            {flag('reported', 'Reported')}
          </Group>
          <Entries key={shelf.path} shelf={shelf} filters={filters} />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
