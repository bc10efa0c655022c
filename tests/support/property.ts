/** `PROPERTY_SCALE=50 PROPERTY_SEED=7` searches further than a normal test run. */
export function getPropertyOptions(count) {
  return { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: count * Number(process.env.PROPERTY_SCALE ?? 1) };
}
