import { hash, randomInt } from 'node:crypto';
import { crc32 } from 'node:zlib';

const BASE62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const BODY_LENGTH = 32;
const CHECKSUM_LENGTH = 6;
const SHAPE = new RegExp(`^svc_(live|test)_[0-9A-Za-z]{${BODY_LENGTH + CHECKSUM_LENGTH}}$`);

/** Lets a mistyped key be refused, and a leaked one be recognised by a scanner, without the store. */
function checksum(text: string): string {
  const sum = crc32(text);
  return Array.from({ length: CHECKSUM_LENGTH }, (_, digit) => BASE62[Math.floor(sum / 62 ** digit) % 62]).join('');
}

export function newSecret(kind: 'live' | 'test'): string {
  const text = `svc_${kind}_${Array.from({ length: BODY_LENGTH }, () => BASE62[randomInt(62)]).join('')}`;
  return text + checksum(text);
}

export const isWellFormed = (secret: string) =>
  SHAPE.test(secret) && secret.endsWith(checksum(secret.slice(0, -CHECKSUM_LENGTH)));

/** 190 random bits cannot be guessed, so a fast hash is enough. */
export const hashSecret = (secret: string) => hash('sha256', secret);
