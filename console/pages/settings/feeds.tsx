import { Group, Text } from '@mantine/core';
import { useState } from 'react';
import { counted } from '../../../src/platform/text.ts';
import { ShownOnce } from '../../kit/access.tsx';
import { call, useList } from '../../kit/api.ts';
import { useChoices } from '../../kit/choices.ts';
import { FormDialog } from '../../kit/dialogs.tsx';
import { Copy, sentenceCase, Tlp } from '../../kit/marks.tsx';
import { Page } from '../../kit/page.tsx';
import { DeleteDialog, Row } from '../../kit/row.tsx';
import { Empty, Listed } from '../../kit/states.tsx';
import { type Feed, FeedDialog } from './feed-dialog.tsx';

const FORMS = [
  ['txt', 'Plain list'],
  ['csv', 'CSV'],
  ['taxii', 'TAXII 2.1'],
  ['misp', 'MISP'],
] as const;

function FeedLine({ feed, onToken }: { feed: Feed; onToken(feed: Feed): void }) {
  const organization = useChoices('organizations/').find(({ value }) => value === feed.organization_id);
  const facts = [
    sentenceCase(feed.verdicts.join(', ').toLowerCase()),
    feed.kinds.join(', ') || 'all kinds',
    `confidence ${feed.min_confidence} or more`,
    feed.max_entries && `at most ${feed.max_entries.toLocaleString('en-US')}`,
    organization && `for ${organization.label}`,
    feed.include_report_ids.length > 0 && `with ${counted(feed.include_report_ids.length, 'private report')}`,
  ];
  return (
    <Row
      head={
        <>
          <Text fw={600}>{feed.name}</Text>
          <Tlp value={feed.max_tlp} />
        </>
      }
      actions={
        <>
          <FeedDialog feed={feed} />
          <FormDialog
            label="Rotate token"
            submit="Rotate"
            danger
            button={{ size: 'compact-xs', 'aria-label': `Rotate token of ${feed.name}` }}
            act={() => call<Feed>('POST', `feeds/${feed.id}/rotate-token/`)}
            onDone={onToken}
          >
            <Text>The present token of {feed.name} stops at once. Whatever polls it needs the new one.</Text>
          </FormDialog>
          <DeleteDialog name={feed.name} path={`feeds/${feed.id}/`}>
            Its addresses stop answering at once.
          </DeleteDialog>
        </>
      }
    >
      <Text c="dimmed">{facts.filter(Boolean).join(' · ')}</Text>
      {FORMS.map(([form, label]) => (
        <Group key={form} gap={6} wrap="nowrap">
          <Text size="xs" w={60} flex="none">
            {label}
          </Text>
          <Text size="xs" ff="monospace">
            {feed.urls[form]}
          </Text>
          <Copy value={feed.urls[form]} label={`Copy the ${label} address`} />
        </Group>
      ))}
    </Row>
  );
}

export default function FeedsPage() {
  const list = useList<Feed>('feeds/');
  const [issued, setIssued] = useState<Feed>();
  return (
    <Page
      title="Feeds"
      lead="Standing selections of indicators, for a firewall, a SIEM or another platform to poll."
      actions={<FeedDialog onDone={setIssued} />}
    >
      <Listed list={list} empty={<Empty>There are none yet. A new feed gives you a token and four addresses.</Empty>}>
        {(rows) => (
          <ul className="rows">
            {rows.map((feed) => (
              <FeedLine key={feed.id} feed={feed} onToken={setIssued} />
            ))}
          </ul>
        )}
      </Listed>
      {issued?.token && (
        <ShownOnce title="Feed token" value={issued.token} onClose={() => setIssued(undefined)}>
          Copy it now: it is not shown again. Send it to the addresses of {issued.name} as a Basic password with any
          user name, or as a Bearer token.
        </ShownOnce>
      )}
    </Page>
  );
}
