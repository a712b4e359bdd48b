import { hash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { constants, createGzip } from 'node:zlib';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { fresh } from 'fresh';
import Negotiator from 'negotiator';
import { Refusal } from '../../platform/errors.ts';
import type { Caller } from '../../platform/http/endpoint.ts';
import { originOf } from '../../platform/http/origin.ts';
import type { View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import type { Store } from '../../platform/store/store.ts';
import { counted } from '../../platform/text.ts';
import { secondsUntil } from '../../platform/time.ts';
import type { Feed } from '../../schema/feeds.ts';
import { hashSecret } from '../accounts/secrets.ts';
import type { Surroundings } from '../gateway/calls.ts';
import { createRateCounter } from '../gateway/rate-limit.ts';
import { bringUpToDate } from './catch-up.ts';

/** Enough for a fleet of firewalls, or for a client to page through millions of entries. */
export const POLLS_A_MINUTE = 6000;

export interface OpenFeed {
  feed: Feed;
  view: View;
  account: Caller['account'];
  origin: string;
}

const holderOf = (db: Builder, $: Slots<{ hash: string }>) =>
  db
    .selectFrom('feeds')
    .innerJoin('accounts', 'accounts.owner', 'feeds.owner')
    .select(['feeds.owner', 'feeds.id as feedId', 'accounts.id', 'accounts.name', 'accounts.secret'])
    .where('token_hash', '=', $.hash);

const unauthorized = () =>
  new Refusal(401, "Send the feed's token as the password of Basic authentication, or as a Bearer token.", {
    'www-authenticate': 'Basic realm="Watchfloor feeds"',
  });

function tokenIn(authorization = ''): string {
  const [, scheme, credentials = ''] = /^(Basic|Bearer) +(\S+)$/i.exec(authorization) ?? [];
  if (!scheme) throw unauthorized();
  if (scheme.toLowerCase() === 'bearer') return credentials;
  return Buffer.from(credentials, 'base64').toString().split(':').at(-1) ?? '';
}

const pollCounters = new WeakMap<Store, ReturnType<typeof createRateCounter>>();

/**
 * The feed of the request's token, brought up to date. Credits and users play no part: some firewalls drop the whole
 * list when a poll is refused.
 */
export async function openFeed(
  { settings, store, clock }: Surroundings,
  request: FastifyRequest,
  askedId?: string,
): Promise<OpenFeed> {
  const holder = await store.unbound.first(holderOf, { hash: hashSecret(tokenIn(request.headers.authorization)) });
  if (!holder || holder.feedId !== (askedId?.toLowerCase() ?? holder.feedId)) throw unauthorized();
  const { owner, feedId, ...account } = holder;

  const now = clock();
  const countPoll = pollCounters.getOrInsertComputed(store, () => createRateCounter(store));
  const { allowed, endsAt } = await countPoll({ owner, keyId: feedId, rateLimit: POLLS_A_MINUTE }, now);
  if (!allowed) {
    throw new Refusal(429, `Rate limit exceeded: a feed answers ${counted(POLLS_A_MINUTE, 'request')} a minute.`, {
      'retry-after': secondsUntil(endsAt, now),
    });
  }

  const feed = await bringUpToDate(store, clock, owner, feedId);
  if (!feed) throw unauthorized();
  const origin = originOf(settings, request.headers.host, request.socket.localPort);
  return { feed, view: store.view(owner), account, origin };
}

export interface FeedAnswer {
  /** Any text that changes whenever the content does. It is hashed and quoted here. */
  etag: string;
  contentType: string;
  /** Left unread for a 304 and a HEAD. */
  chunks: AsyncIterable<string> | Iterable<string>;
}

export function sendFeed(request: FastifyRequest, reply: FastifyReply, answer: FeedAnswer): FastifyReply {
  // Weak, since it stands for the content in either encoding.
  const etag = `W/"${hash('sha256', answer.etag, 'base64url').slice(0, 27)}"`;
  reply.headers({ etag, 'cache-control': 'private, no-cache', vary: 'Accept-Encoding, Authorization' });
  if (fresh({ 'if-none-match': request.headers['if-none-match'] }, reply)) return reply.code(304).send();

  const zipped = new Negotiator(request).encoding(['gzip', 'identity']) === 'gzip';
  if (zipped) reply.header('content-encoding', 'gzip');
  const text = Readable.from(request.method === 'HEAD' ? [] : answer.chunks, { objectMode: false });
  // A failure before the first byte is answered as an error; a later one cuts the connection.
  text.on('error', () => {
    if (reply.raw.headersSent) return;
    for (const name of ['etag', 'content-encoding']) reply.removeHeader(name).raw.removeHeader(name);
  });
  const body = zipped ? pipeline(text, createGzip({ level: constants.Z_BEST_SPEED }), () => {}) : text;
  return reply.type(answer.contentType).header('x-content-type-options', 'nosniff').send(body);
}
