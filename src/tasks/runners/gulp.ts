import { createJavaScriptRunner } from '../javascript-tasks.ts';

export const gulp = createJavaScriptRunner('gulp');
