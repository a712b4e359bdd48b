export interface Schema {
  properties?: Record<string, Schema>;
  required?: string[];
  description?: string | undefined;
  [keyword: string]: unknown;
}

type Content = Record<string, { schema?: Schema }>;

interface Described {
  operationId: string;
  summary: string;
  description: string;
  security: [{ ApiKey: string[] }];
  parameters: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export interface OpenApiDocument {
  paths: Record<string, Record<string, Described>>;
}

/** What the client needs in order to make a call. */
export interface Route {
  method: string;
  path: string;
  /** These inputs go in the address, and all that the path does not name go in the body. */
  query: readonly string[];
  hasBody: boolean;
  answer: 'json' | 'page' | 'stream' | 'none';
}

const JSON_TYPE = 'application/json';

function inputOf({ operationId, parameters }: Described, body: Schema = {}): Schema {
  const inAddress = parameters.filter((parameter) => parameter.in !== 'header');
  const clash = inAddress.find(({ name }) => body.properties?.[name]);
  if (clash) throw new Error(`${operationId} has both a parameter and a field named ${clash.name}.`);
  return {
    type: 'object',
    additionalProperties: false,
    properties: {
      ...Object.fromEntries(inAddress.map(({ name, schema, description }) => [name, { ...schema, description }])),
      ...body.properties,
    },
    required: [...inAddress.flatMap(({ name, required }) => (required ? name : [])), ...(body.required ?? [])],
  };
}

/** Each operation with its parameters and its body as one flat input, or two where it takes either JSON or a file. */
export function operationsOf({ paths }: OpenApiDocument) {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, described]) => {
      const { operationId: name, summary, description, security, parameters, requestBody, responses } = described;
      const content = Object.entries(responses).find(([status]) => status.startsWith('2'))?.[1].content;
      const output = content?.[JSON_TYPE]?.schema;
      const answer = output ? (output.properties?.next ? 'page' : 'json') : content ? 'stream' : 'none';
      const query = parameters.flatMap((parameter) => (parameter.in === 'query' ? parameter.name : []));
      const route: Route = { method: method.toUpperCase(), path, query, hasBody: Boolean(requestBody), answer };
      const inputs = Object.values(requestBody?.content ?? [{ schema: {} }]).map(({ schema }) =>
        inputOf(described, schema),
      );
      return { name, summary, description, scopes: security[0].ApiKey, route, inputs, output };
    }),
  );
}
