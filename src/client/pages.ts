import type { Route } from './document.ts';
import type { CallOptions, Input, Send } from './transport.ts';

export interface Page<Row> {
  next: string | null;
  previous: string | null;
  results: Row[];
}

/** Await it for one page, or go through it with `for await` for every row. */
export type Paged<Row> = Promise<Page<Row>> & AsyncIterable<Row>;

/** Only the cursor of a link is used, so the key goes to no address but the client's own. */
export const cursorOf = (link: string | null) => (link && new URL(link).searchParams.get('cursor')) ?? null;

export async function* pagesOf<Row>(
  send: Send,
  route: Route,
  input: Input,
  options: CallOptions | undefined,
  first: ReturnType<Send> = send(route, input, options),
): AsyncGenerator<{ page: Page<Row>; headers: Headers }> {
  for (let answer = await first; ;) {
    const page = answer.value as Page<Row>;
    yield { page, headers: answer.headers };
    if (!page.next) return;
    answer = await send(route, { ...input, cursor: cursorOf(page.next) }, options);
  }
}

export function paged<Row>(send: Send, route: Route, input: Input, options?: CallOptions): Paged<Row> {
  const first = send(route, input, options);
  const page = first.then(({ value }) => value as Page<Row>);
  return Object.assign(page, {
    async *[Symbol.asyncIterator]() {
      await page;
      for await (const { page } of pagesOf<Row>(send, route, input, options, first)) yield* page.results;
    },
  });
}
