import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Static } from 'typebox';
import type { IocRow } from '../../src/features/iocs/shapes.ts';
import { defanged } from '../../src/formats/defang.ts';
import { counted } from '../../src/platform/text.ts';
import { call, download, type List, readText, useAction } from './api.ts';
import { Indicator } from './indicator.tsx';
import { Copy, sentenceCase, Time, Tlp, To } from './marks.tsx';
import { Listed } from './states.tsx';

export type Ioc = Static<typeof IocRow> & { evidence?: string };

const VERDICT_COLOURS = { MALICIOUS: 'red.8', SUSPICIOUS: 'orange.6', BENIGN: 'green.7', UNKNOWN: 'gray.5' };

const KIND_NAMES: Record<string, string> = { 'url-path': 'URL path', filename: 'File name' };

export const kindName = (kind: string) =>
  KIND_NAMES[kind] ?? (/^(ip|cidr|url|md5|sha\d+)$/.test(kind) ? kind.toUpperCase() : sentenceCase(kind));

const Verdict = ({ value }: { value: Ioc['verdict'] }) => (
  <Badge variant="dot" color={VERDICT_COLOURS[value]}>
    {sentenceCase(value.toLowerCase())}
  </Badge>
);

/** Allows the value at once, and then offers to take that back. */
function Allow({ ioc }: { ioc: Ioc }) {
  const [entry, setEntry] = useState<{ id: string }>();
  const toggle = useAction(
    () =>
      entry
        ? call<undefined>('DELETE', `iocs/allowlist/${entry.id}/`)
        : call<{ id: string }>('POST', 'iocs/allowlist/', { value: ioc.value }),
    { onDone: setEntry },
  );
  if (!entry && (ioc.whitelisted || ioc.kind === 'other')) return null;
  const label = entry ? 'Undo' : 'Allow';
  return (
    <Button
      size="compact-xs"
      variant="subtle"
      aria-label={`${label} ${defanged(ioc.value)}`}
      onClick={() => toggle.isPending || toggle.mutate()}
    >
      {label}
    </Button>
  );
}

/** One indicator. `children` is a further line about it. */
export function IocLine({ ioc, children }: { ioc: Ioc; children?: ReactNode }) {
  const expired = ioc.valid_until !== null && Date.parse(ioc.valid_until) <= Date.now();
  return (
    <Stack gap={2}>
      <Group justify="space-between" gap={6} align="flex-start">
        <Group gap={4} wrap="nowrap" flex="1 1 12rem" miw={0}>
          <Indicator value={ioc.value} />
          <Copy value={ioc.value} label="Copy the live value" />
        </Group>
        <Group gap={6}>
          <Allow ioc={ioc} />
          {ioc.whitelisted && <Badge>Whitelisted</Badge>}
          {expired && <Badge>Expired</Badge>}
          <Verdict value={ioc.verdict} />
          <Tlp value={ioc.tlp} />
        </Group>
      </Group>
      <Text size="xs" c="dimmed">
        {kindName(ioc.kind)} · {ioc.confidence !== null && `Confidence ${ioc.confidence} · `}
        {counted(ioc.report_count, 'report')} · Last seen <Time value={ioc.last_seen} />
      </Text>
      {ioc.whitelist_reason && (
        <Text size="xs">
          {defanged(ioc.whitelist_reason)}{' '}
          {ioc.whitelist_reason.startsWith('On your allow-list') && (
            <To to="/settings/allowlist" underline="always">
              Open the allow-list
            </To>
          )}
        </Text>
      )}
      {ioc.evidence && ioc.evidence !== ioc.value && (
        <Text size="xs" c="dimmed" lineClamp={2}>
          <q>{defanged(ioc.evidence)}</q>
        </Text>
      )}
      {children}
    </Stack>
  );
}

export const IocTable = ({ list, empty }: { list: List<Ioc>; empty: ReactNode }) => (
  <Listed list={list} empty={empty}>
    {(rows) => (
      <ul className="rows">
        {rows.map((ioc) => (
          <li key={ioc.id}>
            <IocLine ioc={ioc} />
          </li>
        ))}
      </ul>
    )}
  </Listed>
);

/** A button whose work changes nothing, so that nothing is read again. It says what `run` answers. */
export function Errand({ run, children }: { run(): Promise<unknown>; children: string }) {
  const errand = useMutation({
    mutationFn: run,
    onSuccess: (message) => typeof message === 'string' && notifications.show({ message }),
    onError: ({ message }) => notifications.show({ color: 'red', title: 'That did not work', message }),
  });
  return (
    <Button size="xs" variant="default" loading={errand.isPending} onClick={() => errand.mutate()}>
      {children}
    </Button>
  );
}

export function CopyValues({ values, children }: { values(): Promise<string[]> | string[]; children: string }) {
  async function copy() {
    if (!navigator.clipboard) throw new Error('Browsers allow copying only over HTTPS or on localhost.');
    const all = await values();
    await navigator.clipboard.writeText(all.join('\n'));
    return `Copied ${counted(all.length, 'live value')}, leaving out any that is whitelisted.`;
  }
  return <Errand run={copy}>{children}</Errand>;
}

async function exportedValues(path: string): Promise<string[]> {
  const [{ parse }, csv] = await Promise.all([
    import('csv-parse/browser/esm/sync'),
    readText(`${path}export/?whitelisted=false`),
  ]);
  // The export puts an apostrophe before what a spreadsheet would take for a formula.
  return parse<{ value: string }>(csv, { columns: true }).map(({ value }) => value.replace(/^'(?=[=+\-@])/, ''));
}

/** `path` is that of a list of indicators which has an export. */
export const IocExport = ({ path }: { path: string }) => (
  <Group gap="xs">
    <CopyValues values={() => exportedValues(path)}>Copy all</CopyValues>
    <Errand run={() => download(`${path}export/?format=csv`, 'iocs.csv')}>CSV</Errand>
    <Errand run={() => download(`${path}export/?format=stix`, 'iocs.json')}>STIX</Errand>
  </Group>
);
