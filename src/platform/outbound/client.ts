import { lookup as systemLookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { unescape as percentDecoded } from 'node:querystring';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { parse as parseHost } from 'tldts';
import type { Dispatcher } from 'undici';
import { messageOf } from '../errors.ts';
import type { OutboundSettings } from '../settings.ts';
import { readHttpUrl } from '../text.ts';
import { MILLISECOND, type Micros, SECOND } from '../time.ts';
import { VERSION } from '../version.ts';
import { literalAddressOf, mayReach, outOfReach } from './addresses.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const DEFAULT_LIMITS = { megabytes: 25, seconds: 30 };
const STALL_SECONDS = 30;
// Any other header may be a credential, whatever its name.
const CROSSES_ORIGINS = ['accept', 'accept-encoding', 'user-agent', 'if-none-match', 'if-modified-since'];

/** Gives every address of a host name. */
export type Resolver = (host: string) => Promise<string[]>;

export interface Validators {
  etag?: string | undefined;
  lastModified?: string | undefined;
}

export interface OutboundRequest {
  /** A POST follows no redirect: the 3xx is its answer. */
  method?: 'GET' | 'POST';
  headers?: Record<string, string>;
  body?: string;
  /** From an earlier answer. The status is 304 if nothing has changed since. */
  validators?: Validators | undefined;
  /** The most that the body may hold, once unpacked. */
  megabytes?: number;
  /** The status and headers are all that is wanted, so a long or endless body is no failure. */
  skipBody?: true;
  /** For the whole exchange, redirects and body included. */
  seconds?: number;
  signal?: AbortSignal | undefined;
}

export interface OutboundResponse {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string | undefined>;
  body: Buffer;
  /** Where the redirects ended. */
  url: string;
  validators: Validators;
}

/** No answer was had. The message names at most the host, as the rest of an address may be secret. */
export class OutboundFailure extends Error {
  readonly reason: 'refused' | 'timeout' | 'too-large' | 'redirects' | 'network';

  constructor(reason: OutboundFailure['reason'], message: string) {
    super(message);
    this.reason = reason;
  }
}

export interface Outbound {
  /** Answers with any status. Throws `OutboundFailure`, or the reason of the caller's signal. */
  fetch(url: string, options?: OutboundRequest): Promise<OutboundResponse>;
  /** Ends the requests under way too. */
  close(): Promise<void>;
}

const lookupsUnderWay = new Map<string, Promise<string[]>>();

/** The system makes only a few lookups at once, so requests for one name share one and leave the rest to others. */
const systemResolver: Resolver = (host) =>
  lookupsUnderWay.getOrInsertComputed(host, () =>
    systemLookup(host, { all: true })
      .then((found) => found.map(({ address }) => address))
      .finally(() => lookupsUnderWay.delete(host)),
  );

function openingHeaders({ username, password }: URL, { headers = {}, validators }: OutboundRequest) {
  const basic = Buffer.from(percentDecoded(`${username}:${password}`)).toString('base64');
  return {
    'user-agent': `Watchfloor/${VERSION}`,
    'accept-encoding': 'gzip',
    ...((username || password) && { authorization: `Basic ${basic}` }),
    ...(validators?.etag && { 'if-none-match': validators.etag }),
    ...(validators?.lastModified && { 'if-modified-since': validators.lastModified }),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
}

async function readBody({ body, headers }: Dispatcher.ResponseData, megabytes: number): Promise<Buffer> {
  const limit = Math.floor(megabytes * 1e6);
  const tooLarge = () => new OutboundFailure('too-large', `The answer is larger than ${megabytes} MB.`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > limit || Number(headers['content-length']) > limit) throw tooLarge();
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (size === 0 || !/^(x-)?gzip$/i.test(String(headers['content-encoding']))) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: limit }).catch((error) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : error;
  });
}

/** A short body is read to its end, which keeps the connection for the next request. */
async function skipBody({ body }: Dispatcher.ResponseData): Promise<Buffer> {
  await body.dump({ limit: 65_536, signal: AbortSignal.timeout(1000) }).catch(() => {});
  return Buffer.alloc(0);
}

/** When an answer asks to be called again, by a `Retry-After` in seconds or as a date. */
export function retryTimeOf({ headers }: OutboundResponse, now: Micros): Micros | undefined {
  const wait = headers['retry-after'] ?? '';
  return (/^\d+$/.test(wait) ? now + Number(wait) * SECOND : Date.parse(wait) * MILLISECOND) || undefined;
}

/** A lookup cannot be cancelled, and undici heeds no signal until it has a connection. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** All fetching and delivery goes through this client. Making one contacts nothing. */
export function createOutbound({ allow, proxy }: OutboundSettings, resolve: Resolver = systemResolver): Outbound {
  function checked(host: string, addresses: string[]): string[] {
    if (addresses.every((address) => mayReach(address, allow))) return addresses;
    throw new OutboundFailure('refused', outOfReach(host));
  }

  // The socket is given the very addresses that were checked, so a second answer from DNS cannot differ.
  const lookup: LookupFunction = (host, _, done) => {
    resolve(host)
      .then((addresses) => {
        if (addresses.length === 0) throw new Error('it has no address');
        return checked(host, addresses).map((address) => ({ address, family: isIP(address) }));
      })
      .then(
        (addresses) => done(null, addresses),
        (error) => done(error, []),
      );
  };
  let dispatcher: Dispatcher | undefined;
  let isClosed = false;

  async function admit(url: URL): Promise<void> {
    const host = url.hostname;
    const literal = literalAddressOf(url);
    if (literal) checked(literal, [literal]);
    else if (proxy.httpProxy || proxy.httpsProxy) {
      // Behind a proxy there is often no outside DNS, so a name under a public suffix is left to the proxy.
      checked(host, await resolve(host).catch((error) => (parseHost(host).isIcann ? [] : Promise.reject(error))));
    }
  }

  async function exchange(start: URL, options: OutboundRequest, signal: AbortSignal): Promise<OutboundResponse> {
    const { method = 'GET', body, megabytes = DEFAULT_LIMITS.megabytes } = options;
    // Loaded here, as many servers never send anything.
    const { EnvHttpProxyAgent, request } = await import('undici');
    if (isClosed) throw new Error('the client is closed');
    dispatcher ??= new EnvHttpProxyAgent({ ...proxy, connect: { lookup, autoSelectFamily: true } });
    let url = start;
    let sent: Record<string, string> = openingHeaders(start, options);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      await admit(url);
      signal.throwIfAborted();
      const target = url.origin + url.pathname + url.search;
      const bodyTimeout = STALL_SECONDS * 1000;
      const answer = await request(target, { dispatcher, method, headers: sent, body, signal, bodyTimeout });
      const headers = Object.fromEntries(Object.entries(answer.headers).map(([name, value]) => [name, String(value)]));
      if (method !== 'GET' || !REDIRECTS.includes(answer.statusCode) || !headers.location) {
        const validators = { etag: headers.etag, lastModified: headers['last-modified'] };
        const received = await (options.skipBody ? skipBody(answer) : readBody(answer, megabytes));
        return { status: answer.statusCode, headers, body: received, url: target, validators };
      }
      await answer.body.dump();
      const next = readHttpUrl(URL.parse(headers.location, target)?.href ?? '');
      if (!next) throw new OutboundFailure('refused', `${url.host} redirects to an address that is not http or https.`);
      if (next.origin !== url.origin) {
        sent = Object.fromEntries(Object.entries(sent).filter(([name]) => CROSSES_ORIGINS.includes(name)));
      }
      url = next;
    }
    throw new OutboundFailure('redirects', `${start.host} redirects more than ${MAX_REDIRECTS} times.`);
  }

  return {
    async fetch(address, options = {}) {
      const url = readHttpUrl(address);
      if (!url) throw new OutboundFailure('refused', 'The address is not http or https.');
      options.signal?.throwIfAborted();
      const { seconds = DEFAULT_LIMITS.seconds } = options;
      const deadline = new AbortController();
      const late = new OutboundFailure('timeout', `${url.host} gave no whole answer within ${seconds} seconds.`);
      const timer = setTimeout(() => deadline.abort(late), seconds * 1000);
      const ending = options.signal ? AbortSignal.any([deadline.signal, options.signal]) : deadline.signal;
      try {
        return await unlessAborted(exchange(url, options, ending), ending);
      } catch (error) {
        ending.throwIfAborted();
        if (error instanceof OutboundFailure) throw error;
        const reason = /TIME(D_?)?OUT/.test((error as NodeJS.ErrnoException).code ?? '') ? 'timeout' : 'network';
        throw new OutboundFailure(reason, `The request to ${url.host} failed: ${messageOf(error)}`);
      } finally {
        clearTimeout(timer);
      }
    },
    async close() {
      isClosed = true;
      await dispatcher?.destroy();
    },
  };
}
