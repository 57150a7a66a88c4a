import { type Rule, unreadableRule } from '../../kit/rule.js';
import { callToolSchema } from './call-tool-schema.js';
import { errorDuckTyping } from './error-duck-typing.js';
import { errorGuard } from './error-guard.js';
import { handlerContext } from './handler-context.js';
import { handlerSchema } from './handler-schema.js';
import { httpStatus } from './http-status.js';
import { imports, namespaceImport } from './imports.js';
import { legacyAuthServer } from './legacy-auth-server.js';
import { legacySse } from './legacy-sse.js';
import { localErrors } from './local-errors.js';
import { oauthErrors } from './oauth-errors.js';
import { rawShapes } from './raw-shapes.js';
import { register } from './register.js';
import { relayedError } from './relayed-error.js';

export const unreadable = unreadableRule('mcp-v2');

/** Rules that keep files on v1. They run first, and the others pass over the files that they hold. */
const holding: readonly Rule[] = [];

/** Hazards that outlive the migration. They also run on code that is already on v2. */
export const lastingRules: readonly Rule[] = [];

/** `imports` settles local names, which the rules after it write into new code. Their order is free. */
export const rules: readonly Rule[] = [
  ...holding,
  unreadable,
  imports,
  namespaceImport,

  // Registration and requests
  register,
  handlerSchema,
  callToolSchema,
  handlerContext,

  // zod
  rawShapes,

  // Errors
  localErrors,
  errorGuard,
  httpStatus,
  errorDuckTyping,
  relayedError,

  // OAuth and ext-apps
  oauthErrors,
  legacyAuthServer,
  legacySse,

  // Behaviour

  // Tests

  // The package
];
