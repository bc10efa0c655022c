import { expect, test } from 'vitest';
import { createConfigSchema } from '../src/answers/json-schema.ts';

test('the published schema matches the question definitions (`npx vitest run -u` writes it)', async () => {
  await expect(`${JSON.stringify(createConfigSchema(), null, 2)}\n`).toMatchFileSnapshot('../docs/config.schema.json');
});
