import { createTemplateRenderer } from './markdown/template-renderer.ts';

/** Renders a template in `templates/scaffold`. */
export function renderScaffoldTemplate(template: string, view: object): string {
  return createTemplateRenderer()(`scaffold/${template}`, view);
}
