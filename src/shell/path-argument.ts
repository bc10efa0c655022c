import { quoteWord } from './quote.ts';

/** Quotes the relative `path` as one shell word. A leading `-` or `+` gets `./`, so that it is not read as an option. */
export function quotePath(path: string): string {
  return quoteWord(/^[-+]/.test(path) ? `./${path}` : path);
}
