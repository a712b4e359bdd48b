import { notifications } from '@mantine/notifications';
import { keepPreviousData, QueryClient, useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Asking again would get the same answer. */
export const isRefusal = (error: Error) => error instanceof ApiError && error.status < 500;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 5000,
      retry: (count, error) => count < 2 && !isRefusal(error),
    },
  },
});

export const SESSION = 'console/session/';

type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

/** A path is under the API root, with no first slash. The header is the proof that the call comes from this page. */
async function send(method: Method, path: string, body?: unknown): Promise<Response> {
  const isJson = body !== undefined && !(body instanceof FormData);
  const response = await fetch(`api/v1/${path}`, {
    method,
    headers: { 'x-watchfloor-console': '1', ...(isJson && { 'content-type': 'application/json' }) },
    body: isJson ? JSON.stringify(body) : (body as FormData | undefined),
  }).catch(() => {
    throw new ApiError(503, 'The server cannot be reached.');
  });
  if (response.ok) return response;
  // Asking again for the session leads to the sign-in page.
  if (response.status === 401 && path !== SESSION) void queryClient.invalidateQueries({ queryKey: [SESSION] });
  const { detail } = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  throw new ApiError(response.status, detail);
}

export async function call<T = void>(method: Method, path: string, body?: unknown): Promise<T> {
  const text = await (await send(method, path, body)).text();
  return text ? JSON.parse(text) : (undefined as T);
}

export const readText = async (path: string) => (await send('GET', path)).text();

export async function download(path: string, filename: string): Promise<void> {
  const href = URL.createObjectURL(await (await send('GET', path)).blob());
  Object.assign(document.createElement('a'), { href, download: filename }).click();
  URL.revokeObjectURL(href);
}

/** Leaves out what is empty. */
export function withQuery(path: string, query: Record<string, string | number | boolean | null | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  return given.length > 0
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`
    : path;
}

interface Reading<T> {
  /** Makes the call a POST. */
  body?: unknown;
  enabled?: boolean;
  /** Asks again every second for as long as this holds. */
  pollWhile?(data: T): boolean;
}

const polling =
  <T>(pollWhile?: (data: T) => boolean) =>
  (data: T | undefined) =>
    data !== undefined && pollWhile?.(data) ? 1000 : false;

export function useRead<T>(path: string, { body, enabled, pollWhile }: Reading<T> = {}) {
  return useQuery({
    queryKey: [path, body],
    queryFn: () => call<T>(body === undefined ? 'GET' : 'POST', path, body),
    enabled: enabled ?? true,
    refetchInterval: ({ state }) => polling(pollWhile)(state.data),
  });
}

/** A list that grows a page at a time. Its `data` is all the rows so far. */
export function useList<Row>(path: string, { body, enabled, pollWhile }: Reading<Row[]> = {}) {
  type Page = { next: string | null; results: Row[] };
  const rowsOf = ({ pages }: { pages: Page[] }) => pages.flatMap(({ results }) => results);
  return useInfiniteQuery({
    queryKey: ['list', path, body],
    queryFn: ({ pageParam }) => call<Page>(body === undefined ? 'GET' : 'POST', pageParam, body),
    initialPageParam: path,
    getNextPageParam: ({ next }) => next && path.replace(/\?.*|$/, new URL(next).search),
    select: rowsOf,
    placeholderData: keepPreviousData,
    enabled: enabled ?? true,
    refetchInterval: ({ state }) => polling(pollWhile)(state.data && rowsOf(state.data)),
  });
}

export type List<Row> = ReturnType<typeof useList<Row>>;

interface Acting<Result> {
  /** Said once it has worked. */
  done?: string;
  onDone?(result: Result): void;
  /** The caller shows the error, as a form does. */
  quiet?: boolean;
}

/** A change, after which all that is shown is read again. */
export function useAction<Input = void, Result = unknown>(
  act: (input: Input) => Promise<Result>,
  { done, onDone, quiet }: Acting<Result> = {},
) {
  return useMutation({
    mutationFn: act,
    onSuccess(result) {
      if (done) notifications.show({ message: done });
      onDone?.(result);
      return queryClient.invalidateQueries();
    },
    onError: ({ message }) => void (quiet || notifications.show({ color: 'red', title: 'That did not work', message })),
  });
}
