import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { type Client, createClient, type InputOf, type Page, type Report, WaitEndedError } from '../client/client.ts';
import { type OpenApiDocument, operationsOf, type Route } from '../client/document.ts';
import { cursorOf } from '../client/pages.ts';
import { type CallOptions, createTransport, type Input } from '../client/transport.ts';
import { VERSION } from '../platform/version.ts';
import { INSTRUCTIONS, TOOLS } from './tools.ts';

type Operation = ReturnType<typeof operationsOf>[number];

const DOCUMENT: Route = { method: 'GET', path: '/openapi.json', query: [], hasBody: false, answer: 'json' };

/** A report can be 5 MB, which no model's context holds. */
const LONGEST_CONTENT = 40_000;

/** Few, as a person is waiting. */
const RETRIES = 2;

/** Assistants commonly give up on a call after a minute, and would then send the report again. */
const LONGEST_INGEST_MS = 45_000;

function shortened(report: Report) {
  const omitted = report.content.length - LONGEST_CONTENT;
  if (omitted <= 0) return report;
  return { ...report, content: report.content.slice(0, LONGEST_CONTENT).toWellFormed(), omitted_characters: omitted };
}

async function ingest(client: Client, input: InputOf<'ingestReport'>, cancelled: AbortSignal) {
  const signal = AbortSignal.any([cancelled, AbortSignal.timeout(LONGEST_INGEST_MS)]);
  try {
    // The caller has just sent the text.
    const { content: _, ...findings } = await client.ingestAndWait(input, { signal });
    return findings;
  } catch (error) {
    if (!(error instanceof WaitEndedError)) throw error;
    return { id: error.reportId, note: `${error.message} Do not send it again: read it later with get_report.` };
  }
}

async function answer(client: Client, { name, route }: Operation, input: Input, signal: AbortSignal) {
  if (name === 'ingestReport') return ingest(client, input as InputOf<typeof name>, signal);
  const call = client[name as keyof Client] as (input: Input, options: CallOptions) => Promise<object>;
  const value = await call(input, { signal });
  if (route.answer !== 'page') return name === 'getReport' ? shortened(value as Report) : value;
  const { results, next } = value as Page<object>;
  return { results, next_cursor: cursorOf(next) };
}

/** Asks the service what the key may do, and gives a maker of servers that offer just that. */
export async function connectMcp(): Promise<() => McpServer> {
  const client = createClient({ retries: RETRIES });
  const granted: string[] = (await client.getUsage()).scopes;
  const { value } = await createTransport({ retries: RETRIES })(DOCUMENT, {});
  const operations = operationsOf(value as OpenApiDocument);

  return () => {
    const server = new McpServer({ name: 'watchfloor', version: VERSION }, { instructions: INSTRUCTIONS });
    for (const [tool, [name, purpose]] of Object.entries(TOOLS)) {
      const operation = operations.find((one) => one.name === name);
      if (!operation) continue;
      const writes = name === 'ingestReport';
      // It waits by reading the report.
      const needed = writes ? [...operation.scopes, 'events.read'] : operation.scopes;
      if (!needed.every((scope) => granted.includes(scope))) continue;
      const paging =
        operation.route.answer === 'page' ? ' For more, repeat the call with `next_cursor` as `cursor`.' : '';
      server.registerTool(
        tool,
        {
          description: `${purpose}${paging} ${operation.description.split('\n').at(-1)}`,
          inputSchema: fromJsonSchema<Input>(operation.inputs[0] as object),
          annotations: { readOnlyHint: !writes, destructiveHint: false, openWorldHint: false },
        },
        async (input, { mcpReq: { signal } }) => ({
          content: [{ type: 'text', text: JSON.stringify(await answer(client, operation, input, signal)) }],
        }),
      );
    }
    return server;
  };
}
