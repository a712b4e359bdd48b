import { ActionIcon, Anchor, type AnchorProps, Badge, CopyButton, Tooltip } from '@mantine/core';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { type Tlp as Marking, TLP_COLOURS } from '../../src/formats/tlp.ts';

/** FIRST's colours, which it sets on black in every theme. */
export const Tlp = ({ value }: { value: string }) => (
  <Badge bg="#000" c={TLP_COLOURS[value as Marking]} fw={700}>
    {value}
  </Badge>
);

const LEVEL_COLOURS: Record<string, string> = {
  critical: 'red.8',
  high: 'orange.6',
  medium: 'yellow.5',
  low: 'gray.5',
};

export const Level = ({ value }: { value: string }) => (
  <Badge variant="dot" color={LEVEL_COLOURS[value]}>
    {sentenceCase(value)}
  </Badge>
);

/** "data-breach" as "Data breach". */
export const sentenceCase = (value: string) =>
  value.replace(/[-_]/g, ' ').replace(/^./, (first) => first.toUpperCase());

/** Analysts share times across zones, so all are UTC. */
export const Time = ({ value, clock }: { value: string; clock?: boolean }) => (
  <time dateTime={value} title={`${value.slice(0, 16).replace('T', ' ')} UTC`} style={{ whiteSpace: 'nowrap' }}>
    {clock ? `${value.slice(0, 16).replace('T', ' ')} UTC` : value.slice(0, 10)}
  </time>
);

/** A link to a page of the console. */
export const To = ({ to, ...rest }: AnchorProps & { to: string; children: ReactNode }) => (
  <Anchor component={Link} to={to} inherit {...rest} />
);

/** Browsers allow copying only over HTTPS or on localhost. */
export const Copy = ({ value, label }: { value: string; label: string }) =>
  navigator.clipboard && (
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <Tooltip label={copied ? 'Copied' : label}>
          <ActionIcon variant="subtle" color="gray" size="sm" aria-label={label} onClick={copy}>
            {copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
          </ActionIcon>
        </Tooltip>
      )}
    </CopyButton>
  );
