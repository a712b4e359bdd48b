/** Microseconds since 1970 in UTC. A double holds them exactly until the year 2255. */
export type Micros = number;

export const MILLISECOND = 1000;
export const SECOND = 1000 * MILLISECOND;
export const MINUTE = 60 * SECOND;
export const DAY = 24 * 60 * MINUTE;

export const END_OF_TIME: Micros = Number.MAX_SAFE_INTEGER;

export type Clock = () => Micros;

let origin = performance.timeOrigin;

/** The wall clock, with the digits below a millisecond taken from the monotonic one. */
export const systemClock: Clock = () => {
  const elapsed = performance.now();
  if (Math.abs(origin + elapsed - Date.now()) > 2) origin = Date.now() - elapsed;
  return Math.floor((origin + elapsed) * MILLISECOND);
};

// Formatting a date costs far more than a time of day, and a page of rows spans few days.
const dates = new Map<number, string>();

export function formatDate(time: Micros): string {
  const day = Math.floor(time / DAY);
  return dates.getOrInsertComputed(day, () => new Date((day * DAY) / MILLISECOND).toISOString().slice(0, 10));
}

const digit = (value: number, place: number) => 48 + (((value / place) | 0) % 10);

const [T, COLON, POINT, Z] = [84, 58, 46, 90];

/**
 * ISO 8601 with six fraction digits, so that times sort as text and a stamp survives the round trip. It is made in one
 * piece, as text that is joined from parts has to be copied before it can be checked for escapes.
 */
export function formatTime(time: Micros): string {
  const date = formatDate(time);
  const ofDay = time - Math.floor(time / DAY) * DAY;
  const seconds = (ofDay / SECOND) | 0;
  const micros = (ofDay - seconds * SECOND) | 0;
  const hour = (seconds / 3600) | 0;
  const minute = ((seconds / 60) | 0) % 60;
  // biome-ignore format: a line for each part
  return String.fromCharCode(
    date.charCodeAt(0), date.charCodeAt(1), date.charCodeAt(2), date.charCodeAt(3), date.charCodeAt(4),
    date.charCodeAt(5), date.charCodeAt(6), date.charCodeAt(7), date.charCodeAt(8), date.charCodeAt(9), T,
    digit(hour, 10), digit(hour, 1), COLON,
    digit(minute, 10), digit(minute, 1), COLON,
    digit(seconds % 60, 10), digit(seconds, 1), POINT,
    digit(micros, 100_000), digit(micros, 10_000), digit(micros, 1000), digit(micros, 100), digit(micros, 10), digit(micros, 1), Z,
  );
}

// A space stands for "+" too, which is what an unescaped offset becomes in a query string.
const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?:Z|([+ -])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?$/i;

/** Reads an ISO 8601 date or date and time, in UTC unless it has an offset. Null for anything else, 30 February too. */
export function parseTime(text: string): Micros | null {
  const match = ISO_TIME.exec(text.trim());
  if (!match) return null;
  const [, date, clock = '00:00', seconds = '00', fraction = '', sign, hours = '0', minutes = '0'] = match;
  const written = `${date}T${clock}:${seconds}.000Z`;
  const parsed = new Date(written);
  if (parsed.toJSON() !== written) return null;
  const offset = (Number(hours) * 60 + Number(minutes)) * MINUTE * (sign === '-' ? -1 : 1);
  return parsed.getTime() * MILLISECOND + Number(fraction.padEnd(6, '0').slice(0, 6)) - offset;
}

export const monthOf = (time: Micros) => formatDate(time).slice(0, 7);

export function startOfNextMonth(time: Micros): Micros {
  const date = new Date(time / MILLISECOND);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1) * MILLISECOND;
}

export const secondsUntil = (time: Micros, now: Micros) => Math.max(1, Math.ceil((time - now) / SECOND));

export const formatTimeOrNull = (time: Micros | null) => (time === null ? null : formatTime(time));

/** As the end of a period, a bare date includes its day. */
export const endOfStated = (time: Micros, typed: string) => (typed.includes(':') ? time : time + DAY - 1);
