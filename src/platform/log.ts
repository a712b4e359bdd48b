import { destination, type Logger, pino } from 'pino';

export type Log = Logger;

const API_KEY = /(svc_(?:live|test)_)\w+/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"]*:)[^\s@"]+@/g;

/** JSON lines on standard error. Nothing logs a header, a query or a body; the masking is a second line of defence. */
export function createLog(level: string): Log {
  return pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // A driver's error carries the offending row in its other properties.
      serializers: { err: ({ message, stack, code }) => ({ message, stack, code }) },
      hooks: { streamWrite: (line) => line.replace(API_KEY, '$1***').replace(URL_PASSWORD, '$1***@') },
    },
    destination({ fd: 2, sync: true }),
  );
}
