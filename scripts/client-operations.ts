// Writes the client's routes and types from the OpenAPI document. The build runs it, and git ignores its output.
import { writeFileSync } from 'node:fs';
import { compile } from 'json-schema-to-typescript';
import { operationsOf, type Schema } from '../src/client/document.ts';
import { openApiDocument } from '../src/platform/http/openapi.ts';
import { ENDPOINTS } from '../src/server/endpoints.ts';

const described = JSON.stringify(openApiDocument(ENDPOINTS), (_, value) =>
  value?.format === 'binary' ? { tsType: 'Blob', description: value.description } : value,
);
const operations = operationsOf(JSON.parse(described));

const objectOf = (properties: Record<string, Schema>): Schema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
});

const schemas = operations.map(({ name, summary, description, route, inputs, output }) => [
  name,
  {
    description: `${summary}.\n\n${description}`,
    ...objectOf({
      input: { anyOf: inputs },
      output: output ?? { tsType: route.answer === 'stream' ? 'Response' : 'undefined' },
    }),
  },
]);
const types = await compile(objectOf(Object.fromEntries(schemas)), 'Operations', {
  additionalProperties: false,
  bannerComment: '',
  ignoreMinAndMaxItems: true,
});
const routes = Object.fromEntries(operations.map(({ name, route }) => [name, route]));

writeFileSync(
  new URL('../src/client/operations.ts', import.meta.url),
  `// Written by scripts/client-operations.ts.
import type { Route } from './document.ts';

${types}
export const ROUTES: Record<keyof Operations, Route> = ${JSON.stringify(routes, null, 2)};
`,
);
