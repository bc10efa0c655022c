import { mergeRanges, type SecretRange } from './range.ts';
import { findSecrets } from './secrets.ts';

/**
 * The byte ranges of the secrets in content of unknown encoding. Credentials are ASCII, so reading every byte finds
 * them in any 8-bit encoding, and reading UTF-16LE from both offsets finds them in either byte order.
 */
export function findSecretsInBytes(bytes: Uint8Array): SecretRange[] {
  const text = Buffer.from(bytes).toString('latin1');
  const inUtf16 = [0, 1].flatMap((offset) => {
    const units = Buffer.from(bytes.subarray(offset)).toString('utf16le');
    return findSecrets(units).map(({ start, end }) => ({ start: 2 * start + offset, end: 2 * end + offset }));
  });
  return mergeRanges([...findSecrets(text.replaceAll('\0', '\n')), ...inUtf16]);
}

/** Overwrites each secret with asterisks, in a copy. Returns `bytes` itself if there is none. */
export function maskSecretsInBytes(bytes: Uint8Array): Uint8Array {
  const ranges = findSecretsInBytes(bytes);
  const masked = ranges.length > 0 ? Uint8Array.from(bytes) : bytes;
  for (const { start, end } of ranges)
    masked.set(
      bytes.subarray(start, end).map((byte) => byte && 0x2a),
      start,
    );
  return masked;
}
