import { Refusal } from './errors.ts';

export const MEGABYTE = 1024 * 1024;

export const tooLarge = (what: string, limit: number) =>
  new Refusal(413, `${what} is larger than the limit of ${limit / MEGABYTE} MB.`);
