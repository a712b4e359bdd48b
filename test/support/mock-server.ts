import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** The settings that let the outbound client reach a mock, whatever proxy the machine has. */
export const REACH_MOCKS = { WATCHFLOOR_OUTBOUND_ALLOW: '127.0.0.1', no_proxy: '*' };

/** A server on loopback for one test, which remembers what it was asked. */
export async function mockServer(answer: RequestListener) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return { server, port, url: `http://127.0.0.1:${port}`, requests };
}
