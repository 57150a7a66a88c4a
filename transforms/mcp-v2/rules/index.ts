import { type Rule, unreadableRule } from '../../kit/rule.js';
import { callToolSchema } from './call-tool-schema.js';
import { handlerContext } from './handler-context.js';
import { handlerSchema } from './handler-schema.js';
import { imports, namespaceImport } from './imports.js';
import { rawShapes } from './raw-shapes.js';
import { register } from './register.js';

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

  // OAuth and ext-apps

  // Behaviour

  // Tests

  // The package
];
