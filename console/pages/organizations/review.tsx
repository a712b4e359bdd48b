import { Badge, Button, Checkbox, Group, Pagination, Stack, Table, Text, TextInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { type ReactNode, useState } from 'react';
import { counted } from '../../../src/platform/text.ts';
import { call, useAction, useRead } from '../../kit/api.ts';
import { Level, sentenceCase, To } from '../../kit/marks.tsx';
import { Section } from '../../kit/page.tsx';
import { Empty, Loaded } from '../../kit/states.tsx';
import { type Entity, type Proposal, particularsOf } from './rows.ts';

function Paged<Row>({ rows, size, children }: { rows: Row[]; size: number; children(rows: Row[]): ReactNode }) {
  const [page, setPage] = useState(1);
  return (
    <>
      {children(rows.slice((page - 1) * size, page * size))}
      <Pagination
        size="sm"
        total={Math.ceil(rows.length / size)}
        value={page}
        onChange={setPage}
        hideWithOnePage
        getControlProps={(control) => ({ 'aria-label': `${sentenceCase(control)} page` })}
      />
    </>
  );
}

const EntityCells = ({ entity }: { entity: Entity }) => (
  <>
    <Table.Td style={{ overflowWrap: 'anywhere' }}>
      <Group gap={6}>
        {entity.name}
        {entity.confirmed && <Badge>Confirmed</Badge>}
      </Group>
      <Text size="xs" c="dimmed" lineClamp={2}>
        {[particularsOf(entity), entity.description].filter(Boolean).join(' · ')}
      </Text>
    </Table.Td>
    <Table.Td>{sentenceCase(entity.type)}</Table.Td>
    <Table.Td visibleFrom="sm">
      <Level value={entity.criticality} />
    </Table.Td>
    <Table.Td visibleFrom="sm">{sentenceCase(entity.location)}</Table.Td>
  </>
);

function Entities({ path, entities }: { path: string; entities: Entity[] }) {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const confirm = useAction(
    (confirmed_ids: string[]) => call<{ added_count: number }>('POST', `${path}entities/confirm/`, { confirmed_ids }),
    {
      onDone({ added_count }) {
        notifications.show({ message: `${added_count.toLocaleString('en-US')} added to what is watched.` });
        setChosen(new Set());
      },
    },
  );
  const openIn = (some: Entity[]) => some.filter(({ confirmed }) => !confirmed).map(({ id }) => id);
  function choose(ids: string[], isOn: boolean) {
    const next = new Set(chosen);
    for (const id of ids) next[isOn ? 'add' : 'delete'](id);
    setChosen(next);
  }
  const sought = typed.trim().toLowerCase();
  const found = sought
    ? entities.filter((one) => `${one.name} ${particularsOf(one)}`.toLowerCase().includes(sought))
    : entities;
  const open = openIn(found);
  const ticked = open.filter((id) => chosen.has(id)).length;

  return (
    <>
      <Group justify="space-between" gap="xs">
        <TextInput
          size="xs"
          aria-label="Find proposals"
          placeholder="Find"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Group gap="xs">
          <Button
            size="xs"
            variant="default"
            disabled={chosen.size === 0 || confirm.isPending}
            onClick={() => confirm.mutate([...chosen])}
          >
            Confirm {chosen.size.toLocaleString('en-US')} selected
          </Button>
          <Button
            size="xs"
            disabled={open.length === 0}
            loading={confirm.isPending}
            onClick={() => confirm.mutate(open)}
          >
            Confirm all {open.length.toLocaleString('en-US')} {sought && 'found'}
          </Button>
        </Group>
      </Group>
      <Paged key={sought} rows={found} size={25}>
        {(rows) => (
          <Table>
            <Table.Thead>
              <Table.Tr>
                <Table.Th w={36}>
                  <Checkbox
                    size="xs"
                    aria-label="Select all, on every page"
                    disabled={open.length === 0}
                    checked={ticked > 0 && ticked === open.length}
                    indeterminate={ticked > 0 && ticked < open.length}
                    onChange={({ target }) => choose(open, target.checked)}
                  />
                </Table.Th>
                <Table.Th>Name</Table.Th>
                <Table.Th w={90}>Type</Table.Th>
                <Table.Th w={120} visibleFrom="sm">
                  Criticality
                </Table.Th>
                <Table.Th w={180} visibleFrom="sm">
                  In the file
                </Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {rows.map((entity) => (
                <Table.Tr key={entity.id}>
                  <Table.Td>
                    <Checkbox
                      size="xs"
                      aria-label={`Select ${entity.name}`}
                      disabled={entity.confirmed}
                      checked={entity.confirmed || chosen.has(entity.id)}
                      onChange={({ target }) => choose([entity.id], target.checked)}
                    />
                  </Table.Td>
                  <EntityCells entity={entity} />
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Paged>
      {found.length === 0 && <Empty>No proposal contains that. Try a part of it.</Empty>}
    </>
  );
}

const Warnings = ({ proposal: { warnings, warning_count } }: { proposal: Proposal }) => (
  <Section title={counted(warning_count, 'warning')}>
    {warning_count > warnings.length && (
      <Text c="dimmed">The first {counted(warnings.length, 'warning')} are kept.</Text>
    )}
    <Paged rows={[...warnings.entries()]} size={5}>
      {(rows) => (
        <ul className="rows">
          {rows.map(([place, { location, message }]) => (
            <li key={place}>
              <b>{sentenceCase(location)}:</b> {message}
            </li>
          ))}
        </ul>
      )}
    </Paged>
  </Section>
);

export function Review({ path }: { path: string }) {
  return (
    <Stack gap="md">
      <To to="?tab=documents">All documents</To>
      <Loaded read={useRead<Proposal>(path)}>
        {(proposal) => (
          <>
            {proposal.warning_count > 0 && <Warnings proposal={proposal} />}
            <Section title={`${counted(proposal.entity_count, 'proposal')} from ${proposal.filename}`}>
              {proposal.entity_count > 0 ? (
                <Entities path={path} entities={proposal.entities} />
              ) : (
                <Empty>
                  No supplier or asset was found. Try a list with a heading such as “Supplier” or “Product”.
                </Empty>
              )}
            </Section>
          </>
        )}
      </Loaded>
    </Stack>
  );
}
