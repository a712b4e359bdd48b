import { expect, test } from 'vitest';
import { send } from '../../../test/support/client.ts';
import { sharedService } from '../../../test/support/service.ts';
import { ENDPOINTS } from '../../server/endpoints.ts';

const service = sharedService();

test('/openapi.json is OpenAPI 3.1 and describes every endpoint under a name of its own', async () => {
  const { body, text } = await send('GET', `${service.url}/openapi.json`);
  expect(body.openapi).toMatch(/^3\.1\./);
  for (const { method, path, name, scopes, cost, query = {}, status = 200 } of ENDPOINTS) {
    const operation = body.paths[`/api/v1${path.replace(/:(\w+)/g, '{$1}')}`][method.toLowerCase()];
    expect(operation).toMatchObject({
      operationId: name,
      'x-credits': cost,
      security: [{ ApiKey: scopes }, { Bearer: scopes }],
    });
    expect(operation.parameters.map((one) => one.name)).toEqual(expect.arrayContaining(Object.keys(query)));
    expect(Object.keys(operation.responses)).toEqual(expect.arrayContaining([String(status), '401', '429']));
  }
  expect(new Set(ENDPOINTS.map(({ name }) => name)).size).toBe(ENDPOINTS.length);
  for (const [, pointer] of text.matchAll(/"\$ref":"#\/(.*?)"/g)) expect(body).toHaveProperty(pointer.split('/'));
});

test.each(['/docs', '/docs/'])('%s needs no key and loads only what the service itself serves', async (path) => {
  const page = await send('GET', service.url + path);
  expect(page.status).toBe(200);
  expect(page.headers['content-security-policy']).toContain("default-src 'self'");
  const assets = [...page.text.matchAll(/(?:src|href)="(.*?)"/g)].map(([, link]) => new URL(link, service.url + path));
  expect(new Set(assets.map(({ origin }) => origin))).toEqual(new Set([service.url]));
  for (const { href } of assets) expect((await send('GET', href)).status, href).toBe(200);
});
