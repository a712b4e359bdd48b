import { setTimeout } from 'node:timers/promises';
import type { Route } from './document.ts';
import { ApiError, ConnectionError, CreditsExhaustedError, refusalOf, retryAfterOf } from './errors.ts';

export interface ClientOptions {
  /** Where the service is, without `/api/v1`: `WATCHFLOOR_URL`, or else `http://127.0.0.1:8080`. */
  url?: string | undefined;
  /** `WATCHFLOOR_KEY` by default. */
  key?: string | undefined;
  /** How often a call is repeated after a rate limit, an outage or a lost connection: 4 by default. */
  retries?: number;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** A random one by default. Give your own to make a POST safe to repeat after your program restarts. */
  idempotencyKey?: string;
}

export type Input = Record<string, unknown>;

export type Send = (route: Route, input: Input, options?: CallOptions) => Promise<{ value: unknown; headers: Headers }>;

const PASSING = [408, 429, 502, 503, 504];
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;

function baseOf(url: string): URL {
  const base = URL.parse(url.replace(/(\/api\/v1)?\/*$/, '/'));
  if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password)
    throw new TypeError('The url, or WATCHFLOOR_URL, must be an http:// or https:// address with no password.');
  return base;
}

function formOf(fields: Input): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields))
    form.set(name, value instanceof Blob || typeof value === 'string' ? value : JSON.stringify(value));
  return form;
}

function requestOf(base: URL, { path, query, hasBody }: Route, input: Input) {
  const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const filled = path.slice(1).replace(/\{(\w+)\}/g, (_, name) => {
    const id = fields.get(name);
    // Anything else, such as two dots, could lead to another path.
    if (typeof id !== 'string' || !/^[\w-]+$/.test(id)) throw new TypeError(`${name} must be an id.`);
    fields.delete(name);
    return id;
  });
  const url = new URL(filled, base);
  // A name that the operation lacks is sent all the same, so that the server's refusal names it.
  for (const [name, value] of fields) {
    if (hasBody && !query.includes(name)) continue;
    url.searchParams.set(name, value instanceof Date ? value.toISOString() : String(value));
    fields.delete(name);
  }
  if (!hasBody) return { url };
  if (!(fields.get('file') instanceof Blob)) return { url, body: JSON.stringify(Object.fromEntries(fields)) };
  return { url, body: formOf(Object.fromEntries(fields.entries().filter(([, value]) => value !== null))) };
}

export function createTransport(options: ClientOptions): Send {
  const { WATCHFLOOR_URL, WATCHFLOOR_KEY } = process.env;
  const base = baseOf(options.url ?? (WATCHFLOOR_URL || 'http://127.0.0.1:8080'));
  const key = (options.key ?? WATCHFLOOR_KEY)?.trim() ?? '';
  if (!/^[!-~]+$/.test(key)) throw new TypeError('An API key is needed: set WATCHFLOOR_KEY, or give the key option.');
  const { retries = 4 } = options;

  return async function send(route, input, { signal, idempotencyKey } = {}) {
    const { method, answer } = route;
    const { url, body } = requestOf(base, route, input);
    const once = method === 'POST' ? (idempotencyKey ?? crypto.randomUUID()) : undefined;
    const headers = {
      'x-api-key': key,
      ...(once && { 'idempotency-key': once }),
      ...(typeof body === 'string' && { 'content-type': 'application/json' }),
    };
    let mayHaveArrived = false;

    for (let tries = 0; ; tries++) {
      let response: Response | undefined;
      let failure: Error;
      try {
        // A redirect would take the key along, wherever it leads.
        response = await fetch(url, { method, headers, body, signal, redirect: 'manual' });
        if (response.ok) {
          const value = answer === 'stream' ? response : answer === 'none' ? undefined : await response.json();
          return { value, headers: response.headers };
        }
        failure = Object.assign(await refusalOf(response), { idempotencyKey: once });
      } catch (cause) {
        signal?.throwIfAborted();
        failure = new ConnectionError(url, cause, once);
      }

      const status = failure instanceof ApiError ? failure.status : undefined;
      if (method === 'DELETE' && status === 404 && mayHaveArrived) return { value: undefined, headers: new Headers() };
      mayHaveArrived ||= status !== 429;
      const wait =
        (response && retryAfterOf(response)) ?? FIRST_WAIT_MS * 2 ** Math.min(tries, 6) * (0.5 + Math.random());
      const isFinal = failure instanceof CreditsExhaustedError || (status !== undefined && !PASSING.includes(status));
      if (isFinal || tries >= retries || wait > LONGEST_WAIT_MS) throw failure;
      await setTimeout(wait, undefined, { signal });
    }
  };
}
