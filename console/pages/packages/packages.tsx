import { Badge, Button, Text } from '@mantine/core';
import type { Static } from 'typebox';
import type { PackageRow } from '../../../src/features/packages/shapes.ts';
import { counted } from '../../../src/platform/text.ts';
import { download, useAction, useList } from '../../kit/api.ts';
import { Time, Tlp } from '../../kit/marks.tsx';
import { Page } from '../../kit/page.tsx';
import { DeleteDialog, Row } from '../../kit/row.tsx';
import { Empty, Listed } from '../../kit/states.tsx';
import { OrderDialog } from './order.tsx';

type Package = Static<typeof PackageRow>;

const STATES = {
  GENERATING: { label: 'Generating', color: 'yellow.5' },
  DRAFT: { label: 'Ready', color: 'green.7' },
  FAILED: { label: 'Failed', color: 'red.8' },
};

const FORMS = [
  { type: 'pdf', label: 'PDF', extension: 'pdf' },
  { type: 'md', label: 'Markdown', extension: 'md' },
  { type: 'csv', label: 'CSV', extension: 'csv' },
  { type: 'stix', label: 'STIX', extension: 'json' },
  { type: 'sigma', label: 'Sigma', extension: 'yml' },
];

function Download({ row, form }: { row: Package; form: (typeof FORMS)[number] }) {
  const save = useAction(() =>
    download(`reports/${row.id}/download/?type=${form.type}`, `${row.title}.${form.extension}`),
  );
  return (
    <Button
      size="compact-xs"
      variant="default"
      aria-label={`Download ${form.label} of ${row.title}`}
      loading={save.isPending}
      onClick={() => save.mutate()}
    >
      {form.label}
    </Button>
  );
}

function PackageLine({ row }: { row: Package }) {
  const isReady = row.status === 'DRAFT';
  const { label, color } = STATES[row.status];
  return (
    <Row
      head={
        <>
          <Text fw={600}>{row.title}</Text>
          <Badge variant="dot" color={color} role="status">
            {label}
          </Badge>
          {isReady && <Tlp value={row.tlp} />}
        </>
      }
      actions={
        <>
          {isReady && FORMS.map((form) => <Download key={form.type} row={row} form={form} />)}
          <DeleteDialog name={row.title} path={`reports/${row.id}/`}>
            A package is a snapshot, so a new one for the same period may differ.
          </DeleteDialog>
        </>
      }
    >
      <Text size="xs" c="dimmed">
        <Time value={row.created_at} clock />
        {isReady && ` · ${counted(row.occurrence_count, 'occurrence')} · ${counted(row.indicator_count, 'indicator')}`}
        {row.failure_reason && ` · ${row.failure_reason}`}
      </Text>
    </Row>
  );
}

export default function PackagesPage() {
  const list = useList<Package>('reports/', {
    pollWhile: (rows) => rows.some(({ status }) => status === 'GENERATING'),
  });
  return (
    <Page
      title="Packages"
      lead="A brief for a manager, with the same evidence in forms for machines."
      actions={<OrderDialog />}
    >
      <Listed
        list={list}
        empty={<Empty>There are none yet. A new package covers the last 7 days unless you choose a period.</Empty>}
      >
        {(rows) => (
          <ul className="rows">
            {rows.map((row) => (
              <PackageLine key={row.id} row={row} />
            ))}
          </ul>
        )}
      </Listed>
    </Page>
  );
}
