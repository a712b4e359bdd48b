import type { Static, TSchema } from 'typebox';
import type { Change, View } from '../store/handles.ts';
import type { Micros } from '../time.ts';
import type { Pager } from './paging.ts';
import type { Parameters, Values } from './parameters.ts';
import type { Scope } from './scopes.ts';

export const API_ROOT = '/api/v1';

export interface Caller {
  account: { id: string; name: string; secret: string };
  keyId: string;
  scopes: ReadonlySet<Scope>;
}

/** A request that has passed authentication and validation. */
export interface Call<Query = unknown, Body = unknown, Path extends string = string> {
  caller: Caller;
  view: View;
  /** The address at which the caller reaches this service, with no last slash. */
  origin: string;
  now: Micros;
  /** Well-formed ids. Any other value has been answered with 404. */
  params: Record<ParamNames<Path>, string>;
  query: Query;
  body: Body;
  page: Pager;
}

type ParamNames<Path> = Path extends `${string}:${infer Name}/${infer Rest}` ? Name | ParamNames<Rest> : never;

/** An answer that is written as it is read from the store. */
export interface Download {
  contentType: string;
  filename?: string;
  chunks: AsyncIterable<string>;
}

interface Description<Path extends string, Q extends Parameters, B extends TSchema, Prepared> {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** Under the API root, with its last slash. */
  path: Path;
  /** The operation's name in the OpenAPI document and in usage figures. */
  name: string;
  tag: string;
  summary: string;
  description?: string;
  scopes: Scope[];
  /** Credits that a success costs: 1 unless stated. */
  cost?: number;
  status?: 201 | 202 | 204;
  query?: Q;
  body?: B;
  /** Bytes: 1 MB unless stated. */
  bodyLimit?: number;
  /** Checks that a schema cannot make. It runs before credits are looked at, and outside any transaction. */
  prepare?(call: Call<Values<Q>, Static<B>, Path>): Prepared | Promise<Prepared>;
}

type Work<C, R extends TSchema> =
  | { response: R; handle(call: C): Promise<Static<R>> }
  | { produces: string[]; download(call: C): Promise<Download> }
  | {
      response?: R;
      /** Runs in one transaction with the debit and the idempotency record. */
      write(call: C & { change: Change }): Promise<Static<R>>;
      location?(answer: Static<R>): string;
    };

export type Endpoint = Description<string, Parameters, TSchema, unknown> &
  Work<Call & { prepared: unknown }, TSchema> & { cost: number };

/** Routing, validation, scopes, credits, the OpenAPI document and the guard tests all follow from this one value. */
export function endpoint<
  Path extends string,
  Q extends Parameters = Record<never, never>,
  B extends TSchema = TSchema,
  R extends TSchema = TSchema,
  Prepared = undefined,
>(
  declared: Description<Path, Q, B, Prepared> & Work<Call<Values<Q>, Static<B>, Path> & { prepared: Prepared }, R>,
): Endpoint {
  return { cost: 1, ...declared } as unknown as Endpoint;
}
