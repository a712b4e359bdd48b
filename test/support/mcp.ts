import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BIN, environment } from './command.ts';

/** The SDK's own client, connected to the built command. */
export async function connectAssistant(url: string, key: string): Promise<Client> {
  const client = new Client({ name: 'test', version: '1' });
  const env = environment({ WATCHFLOOR_URL: url, WATCHFLOOR_KEY: key }) as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], env }));
  return client;
}
