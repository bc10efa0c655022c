import { phrases } from '#templates';
import type { ProfileAnswers } from '../../answers/profile.ts';
import { MARKDOWN_QUOTING } from './quote.ts';
import { createTemplateRenderer } from './template-renderer.ts';

export function renderProfile(answers: ProfileAnswers): string {
  const { profile } = phrases;
  const view = Object.entries(answers).map(([key, text = '']) => [
    key,
    profile[key] ? profile[key][text] : MARKDOWN_QUOTING.quoteSentence(text),
  ]);
  return createTemplateRenderer()('personal/profile', Object.fromEntries(view));
}
