import { contains, endOf, startOf } from '../edits.js';
import { fileOf } from '../source-file.js';
import type { Call, FunctionNode, Node } from '../syntax.js';
import type { Value } from './values.js';

/** Helpers that serve unlike callers are short, and reading a long function again for each call is slow. */
const LONGEST_HELPER = 3000;
const MAX_NESTING = 4;

/**
 * One call of a function, for as long as its result is being worked out. Within it the parameters hold this call's
 * arguments and no other's, so `retry(() => a)` does not give what `retry(() => b)` does.
 */
export interface Frame {
  readonly fn: FunctionNode;
  readonly call: Call;
  /** The frame in which the call stands. */
  readonly outer: Frame | undefined;
  readonly answers: Map<Node, readonly Value[]>;
}

const chainOf = (frame: Frame | undefined): Frame[] => (frame ? [frame, ...chainOf(frame.outer)] : []);

/** Undefined where the call is to get what the function returns to all its callers. */
export function frameFor(fn: FunctionNode, call: Call, outer: Frame | undefined): Frame | undefined {
  const chain = chainOf(outer);
  // A callback without parameters may still read those of the helper that it is written in.
  const varies = fn.params.length > 0 || frameAround(fn, outer) !== undefined;
  const fits = endOf(fn) - startOf(fn) <= LONGEST_HELPER && chain.length < MAX_NESTING;
  return varies && fits && !chain.some((frame) => frame.fn === fn)
    ? { fn, call, outer, answers: new Map() }
    : undefined;
}

/** The closest of a frame and those outside it whose function holds a node. */
export function frameAround(node: Node, frame: Frame | undefined): Frame | undefined {
  if (!frame) return undefined;
  return contains(frame.fn, node) && fileOf(frame.fn) === fileOf(node) ? frame : frameAround(node, frame.outer);
}
