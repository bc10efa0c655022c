import { PIPELINE_TOOLS, parsePipelineCall } from '../package-call.ts';
import type { TaskRunner } from '../task-runner.ts';
import { packageScripts } from './package-scripts.ts';

/** Turborepo and Lerna, which run the package scripts of workspace members. */
export const pipelineTools: TaskRunner = {
  ...packageScripts,
  name: 'pipeline-tools',
  programNames: PIPELINE_TOOLS,
  parseCall: parsePipelineCall,
};
