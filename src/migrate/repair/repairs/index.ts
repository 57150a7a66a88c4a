import type { Repair } from '../repair.js';
import { annotate } from './annotate.js';
import { assertBoundary } from './assert-boundary.js';
import { assertFunction } from './assert-function.js';
import { assertPart } from './assert-part.js';
import { keepLiteral } from './keep-literal.js';
import { narrowRead } from './narrow-read.js';
import { restateConstraint } from './restate-constraint.js';
import { unfreeze } from './unfreeze.js';

/**
 * In tiers, the least intrusive first: those that the compiler checks, casts of values, and the cast of a function.
 * Within a tier, the proposal that changes the fewest places goes first.
 */
export const repairs: readonly (readonly Repair[])[] = [
  [keepLiteral, unfreeze, annotate, restateConstraint],
  [narrowRead, assertPart, assertBoundary],
  [assertFunction],
];
