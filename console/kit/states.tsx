import { Alert, Button, Group, Loader, Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { ApiError, isRefusal, type List } from './api.ts';

export const Loading = () => (
  <Group gap="xs" py="md" role="status" data-loading>
    <Loader size="xs" />
    <Text c="dimmed">Loading</Text>
  </Group>
);

/** Says that there is nothing, and what to do about that. */
export const Empty = ({ children, action }: { children: ReactNode; action?: ReactNode }) => (
  <Paper withBorder p="md">
    <Stack gap="xs" align="flex-start">
      <Text c="dimmed">{children}</Text>
      {action}
    </Stack>
  </Paper>
);

const ADVICE: Record<number, string> = {
  403: 'Ask an owner of the account.',
  404: 'It may have been deleted, or the link may be for another account.',
};

export function Failure({ error, retry }: { error: Error; retry?: () => void }) {
  const status = error instanceof ApiError ? error.status : 500;
  return (
    <Alert color="red" variant="outline" role="alert">
      <Stack gap="xs" align="flex-start">
        <Text>
          {error.message} {ADVICE[status]}
        </Text>
        {retry && status >= 500 && (
          <Button size="xs" variant="default" onClick={retry}>
            Try again
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

interface Reading<T> {
  data: T | undefined;
  error: Error | null;
  refetch(): unknown;
}

/** What was read before an outage still stands. After a refusal it does not. */
export const hasFailed = ({ data, error }: Reading<unknown>) =>
  error !== null && (data === undefined || isRefusal(error));

/** An outage is told above what is shown, since taking that away would close its forms and lose a secret shown once. */
export function Loaded<T>({ read, children }: { read: Reading<T>; children(data: T): ReactNode }) {
  return (
    <>
      {read.error && <Failure error={read.error} retry={() => read.refetch()} />}
      {!hasFailed(read) && (read.data === undefined ? <Loading /> : children(read.data))}
    </>
  );
}

export function Listed<Row>({
  list,
  empty,
  children,
}: {
  list: List<Row>;
  empty: ReactNode;
  children(rows: Row[]): ReactNode;
}) {
  return (
    <Loaded read={list}>
      {(rows) =>
        rows.length === 0 ? (
          empty
        ) : (
          <Stack gap="xs" aria-busy={list.isPlaceholderData}>
            {children(rows)}
            {list.hasNextPage && (
              <Group>
                <Button
                  size="xs"
                  variant="default"
                  loading={list.isFetchingNextPage}
                  onClick={() => list.fetchNextPage()}
                >
                  Show more
                </Button>
              </Group>
            )}
          </Stack>
        )
      }
    </Loaded>
  );
}
