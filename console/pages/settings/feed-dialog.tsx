import { Alert, Checkbox, Group, MultiSelect, NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { Static } from 'typebox';
import { VERDICTS } from '../../../src/analysis/indicators/types.ts';
import type { FeedWithToken } from '../../../src/features/feeds/shapes.ts';
import { TLPS } from '../../../src/formats/tlp.ts';
import { counted } from '../../../src/platform/text.ts';
import { call } from '../../kit/api.ts';
import { useChoices } from '../../kit/choices.ts';
import { FormDialog, textOf } from '../../kit/dialogs.tsx';
import { sentenceCase } from '../../kit/marks.tsx';
import { useVocabulary } from '../../kit/vocabulary.ts';

export type Feed = Omit<Static<typeof FeedWithToken>, 'token'> & { token?: string };

function AudienceFields({ feed }: { feed?: Feed }) {
  const organizations = useChoices('organizations/');
  const [tlp, setTlp] = useState<string>(feed?.max_tlp ?? 'TLP:AMBER');
  const [organization, setOrganization] = useState(feed?.organization_id ?? '');
  // Its organization may have been deleted, and the feed must not widen to the account for that.
  const unlisted =
    feed?.organization_id && !organizations.some(({ value }) => value === feed.organization_id)
      ? [{ value: feed.organization_id, label: 'Its present organization' }]
      : [];
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <NativeSelect
          name="max_tlp"
          label="Strictest marking that goes out"
          data={TLPS}
          value={tlp}
          onChange={({ target }) => setTlp(target.value)}
        />
        <NativeSelect
          name="organization_id"
          label="For"
          data={[{ value: '', label: 'The whole account' }, ...unlisted, ...organizations]}
          value={organization}
          onChange={({ target }) => setOrganization(target.value)}
        />
      </SimpleGrid>
      {tlp === 'TLP:RED' && (
        <Alert color="red" variant="outline" role="alert">
          <Text>
            <b>TLP:RED lets private values out.</b> Whoever holds the token gets the indicators of{' '}
            {organization
              ? 'the reports ingested for this organization'
              : 'all your own reports and lists, for every customer'}
            . What has been fetched cannot be taken back.
          </Text>
        </Alert>
      )}
      {feed && feed.include_report_ids.length > 0 && (
        <Text>
          The values of {counted(feed.include_report_ids.length, 'private report')}, named through the API, go out
          whatever the marking.
        </Text>
      )}
    </>
  );
}

export function FeedDialog({ feed, onDone }: { feed?: Feed; onDone?(feed: Feed): void }) {
  const { ioc_kinds } = useVocabulary();
  function save(fields: FormData) {
    const organization_id = textOf(fields, 'organization_id');
    return call<Feed>(feed ? 'PATCH' : 'POST', feed ? `feeds/${feed.id}/` : 'feeds/', {
      name: textOf(fields, 'name'),
      kinds: textOf(fields, 'kinds')?.split(',') ?? [],
      verdicts: fields.getAll('verdicts'),
      min_confidence: Number(fields.get('min_confidence')),
      max_entries: Number(fields.get('max_entries')) || null,
      max_tlp: fields.get('max_tlp'),
      ...(organization_id !== feed?.organization_id && { organization_id }),
    });
  }
  return (
    <FormDialog
      label={feed ? 'Edit' : 'New feed'}
      title={feed?.name}
      submit={feed ? 'Save' : 'Create feed'}
      button={feed ? { size: 'compact-xs', 'aria-label': `Edit ${feed.name}` } : { variant: 'filled' }}
      act={save}
      onDone={onDone}
    >
      <Text c="dimmed">
        {feed
          ? 'A value that leaves a feed is announced by name. So give a new audience a new feed, not a narrowed one.'
          : 'The defaults are safe to block with: only malicious values, with a confidence of 50 or more, and nothing from your own reports.'}
      </Text>
      <TextInput name="name" label="Name" defaultValue={feed?.name} maxLength={200} required data-autofocus />
      <MultiSelect
        name="kinds"
        label="Kinds"
        description="All, if you choose none."
        data={ioc_kinds}
        defaultValue={feed?.kinds}
        searchable
      />
      <Checkbox.Group label="Verdicts" defaultValue={feed?.verdicts ?? ['MALICIOUS']}>
        <Group mt={4}>
          {VERDICTS.map((verdict) => (
            <Checkbox key={verdict} name="verdicts" value={verdict} label={sentenceCase(verdict.toLowerCase())} />
          ))}
        </Group>
      </Checkbox.Group>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput
          name="min_confidence"
          type="number"
          label="Least confidence"
          description="From 0 to 100."
          min={0}
          max={100}
          defaultValue={feed?.min_confidence ?? 50}
          required
        />
        <TextInput
          name="max_entries"
          type="number"
          label="Most entries"
          description="A cap keeps the highest confidence."
          min={1}
          placeholder="No cap"
          defaultValue={feed?.max_entries ?? ''}
        />
      </SimpleGrid>
      <AudienceFields feed={feed} />
    </FormDialog>
  );
}
