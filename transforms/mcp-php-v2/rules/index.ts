import type { PhpRule } from '../../kit/php/rule.js';
import { callToolUnion } from './call-tool-union.js';
import { changedOverride } from './changed-override.js';
import { deprecatedFeature } from './deprecated-feature.js';
import { discoverProbe } from './discover-probe.js';
import { elicitationTask } from './elicitation-task.js';
import { headerAnnotation } from './header-annotation.js';
import { httpErrorCatch } from './http-error-catch.js';
import { oauthCallbackIss } from './oauth-callback-iss.js';
import { oauthIssuer } from './oauth-issuer.js';
import { outputSchemaString } from './output-schema-string.js';
import { promptElicitation } from './prompt-elicitation.js';
import { readTimeout } from './read-timeout.js';
import { removedClass } from './removed-class.js';
import { removedMethod } from './removed-method.js';
import { taskResultShape } from './task-result-shape.js';
import { tasksOptIn } from './tasks-opt-in.js';
import { tasksRemoved } from './tasks-removed.js';
import { toolMcpError } from './tool-mcp-error.js';

/** What they report is as wrong in code written for v2 as in code that is moving there. */
export const lastingRules: readonly PhpRule[] = [
  changedOverride,
  oauthIssuer,
  oauthCallbackIss,
  tasksRemoved,
  taskResultShape,
  removedClass,
  removedMethod,
];

export const rules: readonly PhpRule[] = [
  httpErrorCatch,
  toolMcpError,
  elicitationTask,
  ...lastingRules,
  tasksOptIn,
  promptElicitation,
  outputSchemaString,
  headerAnnotation,
  callToolUnion,
  discoverProbe,
  readTimeout,
  deprecatedFeature,
];
