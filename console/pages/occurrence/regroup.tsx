import { Checkbox, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedState } from '@mantine/hooks';
import { useNavigate } from 'react-router';
import type { Context } from '../../../src/features/desk/occurrences.ts';
import { counted } from '../../../src/platform/text.ts';
import { call, useList, withQuery } from '../../kit/api.ts';
import { FormDialog } from '../../kit/dialogs.tsx';
import type { Occurrence } from '../../kit/occurrences.tsx';
import { Loaded } from '../../kit/states.tsx';

interface Regrouping {
  occurrence: Occurrence;
  own: Context['own_reports'];
}

/** Why the account may not merge it away, or split it. */
export function obstacleOf({ occurrence: { report_count }, own }: Regrouping) {
  if (own.length === 0) return 'Its reports are all shared, so only the operator can merge or split it.';
  if (own.length < report_count) return 'It has shared reports, so only the operator can merge it into another.';
  return report_count === 1 && 'With one report, there is nothing to split.';
}

function Targets({ besides }: { besides: string }) {
  const [q, setQ] = useDebouncedState('', 250);
  const list = useList<Occurrence>(withQuery('threat-events/', { q, page_size: 8 }));
  return (
    <>
      <TextInput
        type="search"
        label="Find the target"
        placeholder="A victim, an actor or any words"
        data-autofocus
        onChange={({ target }) => setQ(target.value.trim())}
      />
      <Loaded read={list}>
        {(found) => {
          const others = found.filter(({ id }) => id !== besides);
          return others.length === 0 ? (
            <Text c="dimmed">No other occurrence matches. Try fewer words.</Text>
          ) : (
            <Stack gap="xs" role="radiogroup" aria-label="Target">
              {others.map(({ id, title, last_reported_at, report_count, tlp }) => (
                <Radio
                  key={id}
                  name="into"
                  value={id}
                  label={title}
                  description={[last_reported_at.slice(0, 10), counted(report_count, 'report'), tlp].join(' · ')}
                  required
                />
              ))}
            </Stack>
          );
        }}
      </Loaded>
    </>
  );
}

export function Regroup({ occurrence: { id, report_count }, own }: Regrouping) {
  const navigate = useNavigate();
  const open = (outcome: Occurrence) => navigate(`/threat-events/${outcome.id}`);
  return (
    <>
      {own.length === report_count && (
        <FormDialog
          label="Merge"
          title="Merge into another occurrence"
          submit="Merge"
          act={async (fields) => {
            if (!fields.has('into')) throw new Error('Choose the target.');
            return call<Occurrence>('POST', `threat-events/${id}/merge/`, { into: fields.get('into') });
          }}
          done="Merged. This is the target."
          onDone={open}
        >
          <Text>Its reports move to the target, and stay private to your account. You can undo this.</Text>
          <Targets besides={id} />
        </FormDialog>
      )}
      {own.length > 0 && report_count > 1 && (
        <FormDialog
          label="Split"
          title="Split reports off"
          submit="Split"
          act={async (fields) => {
            const report_ids = fields.getAll('report');
            if (report_ids.length === 0) throw new Error('Choose the reports to move.');
            if (report_ids.length === report_count) throw new Error('At least one report must stay.');
            return call<Occurrence>('POST', `threat-events/${id}/split/`, { report_ids });
          }}
          done="Split. This is the new occurrence."
          onDone={open}
        >
          <Text>Choose which of your account's own reports move to a new occurrence. You can undo this.</Text>
          {own.map((report) => (
            <Checkbox key={report.id} name="report" value={report.id} label={report.title} />
          ))}
        </FormDialog>
      )}
    </>
  );
}
