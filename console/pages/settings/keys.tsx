import { Checkbox, Fieldset, NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { Static } from 'typebox';
import type { KeyRow } from '../../../src/features/settings/shapes.ts';
import { numberOf, Restricted, ShownOnce, State } from '../../kit/access.tsx';
import { call, useRead } from '../../kit/api.ts';
import { FormDialog, textOf } from '../../kit/dialogs.tsx';
import { type Column, figure, Grid, Noted } from '../../kit/grid.tsx';
import { Time } from '../../kit/marks.tsx';
import { Page } from '../../kit/page.tsx';
import { Empty, Loaded } from '../../kit/states.tsx';
import { useVocabulary } from '../../kit/vocabulary.ts';

type Key = Static<typeof KeyRow>;

const KEYS = 'console/keys/';
const isRead = (scope: string) => scope.endsWith('.read');

function NewKey() {
  const { scopes } = useVocabulary();
  const [secret, setSecret] = useState<string>();
  async function create(fields: FormData) {
    // The API takes no scopes to mean every read scope.
    if (!fields.has('scopes')) throw new Error('Choose at least one scope.');
    const key = await call<{ secret: string }>('POST', KEYS, {
      name: fields.get('name'),
      scopes: fields.getAll('scopes'),
      test: fields.get('kind') === 'Test',
      expires_at: textOf(fields, 'expires_at'),
      credit_cap: numberOf(fields, 'credit_cap'),
      rate_limit: numberOf(fields, 'rate_limit'),
    });
    setSecret(key.secret);
  }
  return (
    <>
      <FormDialog label="Create a key" submit="Create" button={{ variant: 'filled' }} act={create}>
        <TextInput name="name" label="Name" description="What it is for." maxLength={200} required data-autofocus />
        <Fieldset legend="Scopes, which cannot be changed later">
          <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
            {scopes.map((scope) => (
              <Checkbox key={scope} name="scopes" value={scope} label={scope} defaultChecked={isRead(scope)} />
            ))}
          </SimpleGrid>
        </Fieldset>
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <NativeSelect name="kind" label="Kind" description="Both work on the same data." data={['Live', 'Test']} />
          <TextInput name="expires_at" type="date" label="Expires" description="At 00:00 UTC. Blank for never." />
          <TextInput name="credit_cap" type="number" min={0} label="Credits a month" placeholder="No cap" />
          <TextInput name="rate_limit" type="number" min={1} max={1200} label="Requests a minute" placeholder="1200" />
        </SimpleGrid>
      </FormDialog>
      {secret && (
        <ShownOnce title="Copy the key now" value={secret} onClose={() => setSecret(undefined)}>
          It is not shown again. Send it in the X-API-Key header.
        </ShownOnce>
      )}
    </>
  );
}

function Scopes({ scopes }: Key) {
  const all = useVocabulary().scopes;
  const has = (scope: string) => scopes.includes(scope);
  if (scopes.length === all.length) return 'Every scope';
  const readsAll = scopes.length === 0 || (all.length > 0 && all.filter(isRead).every(has));
  return (readsAll ? ['Every read scope', ...scopes.filter((scope) => !isRead(scope))] : scopes).join(', ');
}

const limitsOf = ({ rate_limit, credit_cap }: Key) =>
  `${figure(rate_limit)} a minute${credit_cap === null ? '' : `, ${figure(credit_cap)} credits a month`}`;

const Revoke = ({ id, name }: Key) => (
  <FormDialog
    label="Revoke"
    title="Revoke this key?"
    submit="Revoke"
    danger
    button={{ 'aria-label': `Revoke ${name}` }}
    act={() => call('POST', `${KEYS}${id}/revoke/`)}
    done="The key is revoked."
  >
    <Text>Whatever uses “{name}” is refused within two seconds. This cannot be undone.</Text>
  </FormDialog>
);

const COLUMNS: Column<Key>[] = [
  {
    heading: 'Key',
    cell: (key) => (
      <Noted note={<span className="indicator">{`${key.prefix}…${key.last_four}`}</span>}>{key.name}</Noted>
    ),
  },
  { heading: 'State', cell: ({ state }) => <State value={state} /> },
  {
    heading: 'Scopes and limits',
    cell: (key) => (
      <Noted note={limitsOf(key)}>
        <Scopes {...key} />
      </Noted>
    ),
  },
  { heading: 'Creator', cell: ({ user }) => user },
  { heading: 'Expires', cell: ({ expires_at }) => (expires_at ? <Time value={expires_at} /> : 'Never') },
  { heading: 'Last used', cell: ({ last_used_on }) => (last_used_on ? <Time value={last_used_on} /> : 'Not yet') },
  { heading: 'Actions', end: true, cell: (key) => key.state !== 'revoked' && <Revoke {...key} /> },
];

function Keys() {
  const keys = useRead<Key[]>(KEYS);
  return (
    <Page
      title="Keys"
      lead="A key lets a program call the API. It is suspended while its creator is deactivated. Its last use is the last day on which it spent a credit."
      actions={<NewKey />}
    >
      <Loaded read={keys}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty>There are no keys yet. Create one for each program that calls the API.</Empty>
          ) : (
            <Grid label="Keys" rows={rows} columns={COLUMNS} minWidth={900} />
          )
        }
      </Loaded>
    </Page>
  );
}

export default function KeysPage() {
  return (
    <Restricted to="admin" title="Keys">
      <Keys />
    </Restricted>
  );
}
