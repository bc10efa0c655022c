import { InputError } from '../base/input-error.ts';

/** A file whose bytes are not valid in its encoding. */
export class EncodingError extends InputError {
  constructor(
    reason: string,
    file: string,
    /** The content, with U+FFFD in place of each invalid sequence. */
    readonly lossyText: string,
  ) {
    super(reason, { file });
  }
}

const ENCODING_BY_BOM: Readonly<Record<string, string>> = { fffe: 'UTF-16LE', feff: 'UTF-16BE' };

/** Decodes UTF-8, or UTF-16 with a BOM, and drops the BOM. Throws an `InputError` for anything else. */
export function decodeText(bytes: Buffer, file: string): string {
  const encoding = ENCODING_BY_BOM[bytes.toString('hex', 0, 2)] ?? 'UTF-8';
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes('\0'))
    throw new InputError('not UTF-8 text (it has NUL bytes, as in UTF-16 without a BOM). Save it as UTF-8', { file });
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new EncodingError(`not ${encoding} text (possibly Latin-1 or Windows-1252). Save it as UTF-8`, file, text);
  }
}
