// Handles secrets that are already saved in an answer file, by an earlier version or by hand.
import { maskSecrets } from '../secrets/secrets.ts';
import type { AnswerEntry, AnswerMap } from './answer-map.ts';
import { describeSecretFix, hasSecret } from './validation.ts';

/**
 * Returns the answers that generated files may use. A secret in a list, such as `houseRules`, is masked. A scalar with
 * a secret would not work once masked, so it is dropped and its default applies. The answer file is not changed.
 */
export function excludeSecrets(answers: AnswerMap): AnswerMap {
  const entries = [...answers].flatMap(([key, answer]): [string, AnswerEntry][] => {
    if (!hasSecret(key, answer.value)) return [[key, answer]];
    return Array.isArray(answer.value) ? [[key, { ...answer, value: answer.value.map(maskSecrets) }]] : [];
  });
  return new Map(entries);
}

/** Returns one warning for each saved value that `excludeSecrets` masks or drops. */
export function listSecretWarnings(answers: AnswerMap): string[] {
  return [...answers].flatMap(([key, { value, location, itemLines }]) =>
    [value].flat().flatMap((item) => {
      if (!location || !hasSecret(key, item)) return [];
      const effect = Array.isArray(value) ? 'which is masked in generated files' : 'so this answer is not used';
      const line = itemLines?.get(`${item}`) ?? location.line;
      return `${location.file}:${line}: ${key} contains a secret, ${effect}. ${describeSecretFix(key)} Rotate the secret if it was committed.`;
    }),
  );
}
