import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { useState } from 'react';
import type { Static } from 'typebox';
import { MAX_LOG_MEGABYTES, MAX_LOG_VALUES } from '../../../src/features/desk/log-limits.ts';
import type { LogFindings } from '../../../src/features/desk/reading-shapes.ts';
import { counted } from '../../../src/platform/text.ts';
import { useRead } from '../../kit/api.ts';
import { Indicator } from '../../kit/indicator.tsx';
import { CopyValues, IocLine } from '../../kit/iocs.tsx';
import { Page, Section } from '../../kit/page.tsx';
import { Empty, Loaded } from '../../kit/states.tsx';

type Findings = Static<typeof LogFindings>;

const HITS_AT_A_TIME = 100;
const VALUES_SHOWN = 5;

const Hit = ({ ioc, values, times }: Findings['hits'][number]) => (
  <IocLine ioc={ioc}>
    <Text size="xs">
      In your text {times === 1 ? 'once' : counted(times, 'time')}
      {values.some((value) => value !== ioc.value) && (
        <>
          , as <Indicator value={values.slice(0, VALUES_SHOWN).join(', ')} />
          {values.length > VALUES_SHOWN && ` and ${values.length - VALUES_SHOWN} more`}
        </>
      )}
    </Text>
  </IocLine>
);

function Hits({ checked, unknown, hits }: Findings) {
  const [shown, setShown] = useState(HITS_AT_A_TIME);
  // A hit that is allowed turns benign. It keeps its place, so that the next click does not land on another.
  const [places] = useState(() => new Map(hits.map(({ ioc }, place) => [ioc.id, place])));
  const inPlace = hits.toSorted((a, b) => (places.get(a.ioc.id) ?? -1) - (places.get(b.ioc.id) ?? -1));
  if (checked === 0)
    return <Empty>Nothing in this text is an address, domain, URL, email address, hash or file name.</Empty>;
  const toCopy = () => [...new Set(hits.flatMap(({ ioc, values }) => (ioc.whitelisted ? [] : values)))];
  return (
    <Section
      title={hits.length > 0 ? counted(hits.length, 'hit') : 'No hits'}
      actions={hits.length > 0 && <CopyValues values={toCopy}>Copy the hits</CopyValues>}
    >
      <Text c="dimmed" role="status">
        {counted(checked, 'value')} looked up, {unknown.toLocaleString('en-US')} of them in no report or list.
        {unknown > 0 && ' That does not make a value safe.'}
      </Text>
      <ul className="rows">
        {inPlace.slice(0, shown).map((hit) => (
          <li key={hit.ioc.id}>
            <Hit {...hit} />
          </li>
        ))}
      </ul>
      {hits.length > shown && (
        <Group>
          <Button size="xs" variant="default" onClick={() => setShown(shown + HITS_AT_A_TIME)}>
            Show more
          </Button>
        </Group>
      )}
    </Section>
  );
}

const Results = ({ text }: { text: string }) => (
  <Loaded read={useRead<Findings>('console/lookup/', { body: { text } })}>{(found) => <Hits {...found} />}</Loaded>
);

export default function LookupPage() {
  const [asked, setAsked] = useState<{ text: string; at: number }>();
  return (
    <Page title="Look up" lead="Paste a log or a single value. Every indicator in it is looked up, and none is stored.">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          setAsked({ text: String(new FormData(event.currentTarget).get('text')), at: event.timeStamp });
        }}
      >
        <Stack gap="xs">
          <Textarea
            name="text"
            label="Text"
            description={`Up to ${MAX_LOG_MEGABYTES} MB and ${counted(MAX_LOG_VALUES, 'different value')}, defanged or not. An address also finds its ranges, and a URL its host. A subdomain does not find its parent.`}
            rows={8}
            resize="vertical"
            spellCheck={false}
            classNames={{ input: 'indicator' }}
            required
            withAsterisk={false}
          />
          <Group>
            <Button type="submit">Look up</Button>
          </Group>
        </Stack>
      </form>
      {asked && <Results key={asked.at} text={asked.text} />}
    </Page>
  );
}
