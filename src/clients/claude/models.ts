/** The documented values of `model` in an agent or skill, other than a full model id. */
export const MODELS: readonly string[] = ['inherit', 'fable', 'opus', 'sonnet', 'haiku'];
const MODEL_ALIASES = [...MODELS, 'default', 'best', 'opusplan'];
export const EFFORTS: readonly string[] = ['low', 'medium', 'high', 'xhigh', 'max'];

/** Matches a model id of the Anthropic API or of a cloud provider. */
const MODEL_ID_PATTERN = /(^|[./])claude-|^arn:/;
const LONG_CONTEXT_SUFFIX_PATTERN = /\[1m\]$/;

/** Returns whether `name` is an alias or a model id. Claude Code sends any other name to the API unchanged. */
export function isKnownModel(name: string): boolean {
  return (
    MODEL_ALIASES.includes(name.toLowerCase().replace(LONG_CONTEXT_SUFFIX_PATTERN, '')) || MODEL_ID_PATTERN.test(name)
  );
}
