import './report.css';
import { Anchor, Group, Stack, Text } from '@mantine/core';
import { useNavigate, useParams } from 'react-router';
import { call, useList } from '../../kit/api.ts';
import { FormDialog } from '../../kit/dialogs.tsx';
import { Indicator } from '../../kit/indicator.tsx';
import { kindName } from '../../kit/iocs.tsx';
import { Page, Section } from '../../kit/page.tsx';
import { hasFailed, Listed, Loaded } from '../../kit/states.tsx';
import { Analysis, Entities, Indicators, OccurrenceButton, type Outline, Progress, useOutline } from './findings.tsx';
import { ReportFacts, ReportMarks } from './list.tsx';
import { ReportText } from './text.tsx';

function Original({ report: { id, event } }: { report: Outline }) {
  // A report with no address of its own is given that of the API.
  if (event.url.endsWith(`/events/${id}/`)) return null;
  const isSafe =
    /^https?:\/\//i.test(event.url) &&
    !/\.onion\b/i.test(event.url) &&
    !['leak_site_post', 'forum_post'].includes(event.report_type) &&
    !['ransomware.leaks', 'darkweb'].includes(event.module);
  return isSafe ? (
    <Anchor href={event.url} target="_blank" rel="noreferrer">
      Read the original
    </Anchor>
  ) : (
    <Indicator value={event.url} />
  );
}

function IgnoredValues({ id }: { id: string }) {
  const list = useList<{ kind: string; value: string; reason: string }>(`events/${id}/ignored-values/`);
  return (
    <Listed list={list} empty={<Text c="dimmed">No value was ignored.</Text>}>
      {(rows) => (
        <ul className="rows">
          {rows.map(({ kind, value, reason }) => (
            <li key={`${kind} ${value}`}>
              <Indicator value={value} />
              <Text size="xs" c="dimmed">
                {kindName(kind)} · {reason}
              </Text>
            </li>
          ))}
        </ul>
      )}
    </Listed>
  );
}

function Delete({ id }: { id: string }) {
  const navigate = useNavigate();
  return (
    <FormDialog
      label="Delete"
      title="Delete this report?"
      submit="Delete the report"
      danger
      act={() => call('DELETE', `events/${id}/`)}
      done="The report is deleted."
      onDone={() => navigate('/reports', { replace: true })}
    >
      <Text>Its text is erased, and whatever only this report supports is retracted. This cannot be undone.</Text>
    </FormDialog>
  );
}

function Report({ report }: { report: Outline }) {
  const isComplete = report.enrichment_status === 'complete';
  return (
    <Page
      title={report.title}
      actions={
        <>
          <OccurrenceButton report={report} />
          {report.own && <Delete id={report.id} />}
        </>
      }
      lead={
        <Group gap="xs">
          <ReportMarks report={report} />
          <Text c="dimmed" miw={0}>
            <ReportFacts report={report} />
          </Text>
          <Original report={report} />
        </Group>
      }
    >
      {!isComplete && <Progress report={report} />}
      <div className="report">
        {isComplete && (
          <>
            <Section title="Analysis">
              <Analysis html={report.analysis} />
            </Section>
            <Stack gap="lg" className="report-findings">
              <Section title="Entities">
                <Entities report={report} />
              </Section>
              <Indicators report={report} />
              <Section title="Ignored values">
                <IgnoredValues id={report.id} />
              </Section>
            </Stack>
          </>
        )}
        <Section title="Text">
          <ReportText id={report.id} status={report.enrichment_status} />
        </Section>
      </div>
    </Page>
  );
}

export default function ReportPage() {
  const read = useOutline(useParams().id ?? '');
  if (read.data && !hasFailed(read)) return <Report key={read.data.id} report={read.data} />;
  return (
    <Page title="Report">
      <Loaded read={read}>{() => null}</Loaded>
    </Page>
  );
}
