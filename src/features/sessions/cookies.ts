import { createHmac } from 'node:crypto';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyRequest } from 'fastify';
import { basePathOf } from '../../platform/http/origin.ts';
import type { Settings } from '../../platform/settings.ts';
import { DAY, type Micros, SECOND } from '../../platform/time.ts';
import { hashSecret } from '../accounts/secrets.ts';
import { LIFETIMES } from './passes.ts';

const SESSION = 'watchfloor_session';
const BROWSER = 'watchfloor_browser';

/** A user's id, with the secret of the user's account. */
export type Visitor = { id: string; secret: string };

const hashOfCookie = ({ headers }: FastifyRequest, name: string) =>
  hashSecret(parseCookie(headers.cookie ?? '')[name] ?? '');

const cookieOf = (settings: Settings, name: string, value: string, lifetime: Micros) =>
  stringifySetCookie({
    name,
    value,
    httpOnly: true,
    sameSite: 'strict',
    secure: settings.baseUrl?.protocol === 'https:',
    // Other applications behind the same host name are not sent it.
    path: basePathOf(settings) || '/',
    maxAge: lifetime / SECOND,
  });

/** An empty token removes the cookie. */
export const sessionCookie = (settings: Settings, token: string) =>
  cookieOf(settings, SESSION, token, token ? LIFETIMES.session : 0);

export const sessionHashOf = (request: FastifyRequest) => hashOfCookie(request, SESSION);

const markOf = ({ id, secret }: Visitor) => createHmac('sha256', secret).update(`browser of ${id}`).digest('base64url');

/** Shows that the user has signed in from this browser before. It opens nothing. */
export const browserCookie = (settings: Settings, user: Visitor) =>
  cookieOf(settings, BROWSER, markOf(user), 365 * DAY);

export const isBrowserOf = (request: FastifyRequest, user: Visitor) =>
  hashOfCookie(request, BROWSER) === hashSecret(markOf(user));
