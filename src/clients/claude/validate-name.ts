import { MAX_SKILL_NAME } from './skills.ts';

const KEBAB_CASE_PATTERN = /^[a-z0-9]+(-[a-z0-9]+)*$/;
const WINDOWS_DEVICE_PATTERN = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** Returns an error message unless `name` is valid as a file name, YAML scalar and shell word on every platform. */
export function validateName(name: string): string | undefined {
  if (name.length > MAX_SKILL_NAME) return `A name has at most ${MAX_SKILL_NAME} characters.`;
  if (WINDOWS_DEVICE_PATTERN.test(name)) return `Windows can't have a file named "${name}".`;
  if (KEBAB_CASE_PATTERN.test(name)) return undefined;
  const words = name.replace(/(?<=[a-z])[A-Z]/g, ' $&').match(/[a-z0-9]+/gi);
  const example = words?.join('-').toLowerCase() ?? 'api-review';
  return `A name is lower-case letters and digits, joined by single hyphens, such as "${example}".`;
}
