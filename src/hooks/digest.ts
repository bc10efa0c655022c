import { requireModule } from '../base/require-module.ts';

const DIGEST_LENGTH = 16;

/** Returns a short hexadecimal SHA-256 digest of `content`. Loads `node:crypto` on demand, since most events need none. */
export function computeDigest(content: string | Uint8Array): string {
  const { createHash }: typeof import('node:crypto') = requireModule('node:crypto');
  return createHash('sha256').update(content).digest('hex').slice(0, DIGEST_LENGTH);
}
