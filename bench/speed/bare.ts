// The yardstick, run as a child process: one Fastify route that does nothing but serialise ready answers.
import { once } from 'node:events';
import Fastify from 'fastify';

export interface BareRoute {
  path: string;
  schema: object;
  /** By the address that was called. */
  answers: Record<string, unknown>;
}

const [{ path, schema, answers }] = (await once(process, 'message')) as [BareRoute];
process.on('disconnect', () => process.exit());

const app = Fastify();
app.get(path, { schema: { response: { 200: schema } } }, async ({ url }) => answers[url]);
process.send?.(await app.listen({ host: '127.0.0.1', port: 0 }));
