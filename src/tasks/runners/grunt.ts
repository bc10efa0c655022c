import { createJavaScriptRunner } from '../javascript-tasks.ts';

export const grunt = createJavaScriptRunner('grunt');
