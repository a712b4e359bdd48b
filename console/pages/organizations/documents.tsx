import '@mantine/dropzone/styles.css';
import { Button, Input, Stack, Text, TextInput } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { useRef, useState } from 'react';
import { useSearchParams } from 'react-router';
import { counted } from '../../../src/platform/text.ts';
import { call, useAction, useList } from '../../kit/api.ts';
import { Time, To } from '../../kit/marks.tsx';
import { Section } from '../../kit/page.tsx';
import { DeleteDialog, Row } from '../../kit/row.tsx';
import { Empty, Failure, Listed } from '../../kit/states.tsx';
import type { Upload } from './rows.ts';

function Uploader({ path }: { path: string }) {
  const [, setParams] = useSearchParams();
  const [description, setDescription] = useState('');
  const [tooMany, setTooMany] = useState(false);
  const choose = useRef<() => void>(null);
  const upload = useAction(
    (file: File) => {
      const fields = new FormData();
      fields.set('description', description);
      fields.set('file', file);
      return call<Upload>('POST', path, fields);
    },
    { quiet: true, onDone: ({ id }) => setParams({ tab: 'documents', document: id }) },
  );
  return (
    <Stack gap="xs">
      <TextInput
        label="What the file holds"
        description="Optional. “Suppliers” or “assets” settles a list whose headings do not say."
        maw={480}
        value={description}
        onChange={({ target }) => setDescription(target.value)}
      />
      <Dropzone
        openRef={choose}
        multiple={false}
        activateOnClick={false}
        activateOnKeyboard={false}
        enablePointerEvents
        loading={upload.isPending}
        inputProps={{ 'aria-label': 'File to upload' }}
        onDrop={([file]) => file && upload.mutate(file)}
        onDropAny={(_, refused) => setTooMany(refused.length > 0)}
      >
        <Stack gap="xs" align="center" ta="center">
          <Text>Drop a spreadsheet, an SBOM or a document here.</Text>
          <Button size="xs" onClick={() => choose.current?.()}>
            Choose a file
          </Button>
          <Text size="xs" c="dimmed">
            CSV, XLSX, CycloneDX, SPDX, DOCX, PDF or text, up to 25 MB. Nothing is watched until you confirm it.
          </Text>
        </Stack>
      </Dropzone>
      {tooMany && <Input.Error role="alert">Drop one file at a time.</Input.Error>}
      {upload.error && <Failure error={upload.error} />}
    </Stack>
  );
}

export function Documents({ path }: { path: string }) {
  const list = useList<Upload>(path);
  return (
    <Stack gap="lg">
      <Uploader path={path} />
      <Section title="Earlier documents">
        <Listed list={list} empty={<Empty>What you upload is listed here, to review at any time.</Empty>}>
          {(rows) => (
            <ul className="rows">
              {rows.map((row) => (
                <Row
                  key={row.id}
                  head={
                    <To to={`?tab=documents&document=${row.id}`} fw={600}>
                      {row.filename}
                    </To>
                  }
                  actions={
                    <DeleteDialog name={row.filename} path={`${path}${row.id}/`}>
                      The suppliers and assets that were confirmed from it stay.
                    </DeleteDialog>
                  }
                >
                  <Text size="xs" c="dimmed">
                    <Time value={row.created_at} /> · {row.confirmed_count.toLocaleString('en-US')} of{' '}
                    {counted(row.entity_count, 'proposal')} confirmed · {counted(row.warning_count, 'warning')}
                    {row.description && ` · ${row.description}`}
                  </Text>
                </Row>
              ))}
            </ul>
          )}
        </Listed>
      </Section>
    </Stack>
  );
}
