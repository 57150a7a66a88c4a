import { contains, endOf, startOf } from '../../../edits.js';
import type { Call, FunctionNode, Node } from '../../syntax/nodes.js';
import { fileOf } from '../../syntax/source-file.js';
import type { Value } from './values.js';

/** Helpers that serve unlike callers are short, and reading a long function again for each call is slow. */
const LONGEST_HELPER = 3000;
const MAX_NESTING = 4;
/** Helpers that call many helpers multiply the work. After this many calls within one, the rest are read for all callers. */
const MAX_CALLS = 12;

/**
 * One call of a function, for as long as its result is being worked out. Within it the parameters hold this call's
 * arguments and no other's, so `retry(() => a)` does not give what `retry(() => b)` does.
 */
export interface Frame {
  readonly fn: FunctionNode;
  readonly call: Call;
  /** The frame in which the call stands. */
  readonly outer: Frame | undefined;
  /** How many calls have been read within the outermost. */
  readonly calls: { count: number };
  /** The same for the same chain of calls. */
  readonly path: string;
  readonly answers: Map<Node, readonly Value[]>;
}

const chainOf = (frame: Frame | undefined): Frame[] => (frame ? [frame, ...chainOf(frame.outer)] : []);

/** Undefined where the call is to get what the function returns to all its callers. */
export function frameFor(fn: FunctionNode, call: Call, outer: Frame | undefined): Frame | undefined {
  const chain = chainOf(outer);
  // A callback without parameters may still read those of the helper that it is written in.
  const varies = fn.params.length > 0 || frameAround(fn, outer) !== undefined;
  const fits = endOf(fn) - startOf(fn) <= LONGEST_HELPER && chain.length < MAX_NESTING;
  if (!varies || !fits || chain.some((frame) => frame.fn === fn)) return undefined;
  const calls = outer?.calls ?? { count: 0 };
  if (++calls.count > MAX_CALLS) return undefined;
  const path = `${outer?.path ?? ''} ${fileOf(call).path}:${startOf(call)}-${endOf(call)}`;
  return { fn, call, outer, calls, path, answers: new Map() };
}

/** The closest of a frame and those outside it whose function holds a node. */
export function frameAround(node: Node, frame: Frame | undefined): Frame | undefined {
  if (!frame) return undefined;
  return contains(frame.fn, node) && fileOf(frame.fn) === fileOf(node) ? frame : frameAround(node, frame.outer);
}

/** A frame for a later question. What the first one found may have lacked the part that a circle still had open. */
export const reopened = (frame: Frame | undefined, calls = { count: 0 }): Frame | undefined =>
  frame && { ...frame, outer: reopened(frame.outer, calls), calls, answers: new Map() };
