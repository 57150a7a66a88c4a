import { classesInType } from '../syntax/names.js';
import { CALLS, closest, FUNCTIONS, field, is, isCallableReference, nameOf, ownCode } from '../syntax/nodes.js';
import type { PhpNode } from '../syntax/parse.js';
import type { Flow } from './flow.js';

export const catchClausesOf = (attempt: PhpNode): PhpNode[] =>
  attempt.children.filter((node) => is(node, 'catch_clause'));

export const caughtBy = (clause: PhpNode | undefined): string[] => classesInType(field(clause, 'type'));

/** The first clause of a `try` that takes an exception of this lineage, given in lower case. */
export function handlerOf(attempt: PhpNode, lineage: readonly string[]): PhpNode | undefined {
  return catchClausesOf(attempt).find((clause) =>
    caughtBy(clause).some((name) => lineage.includes(name.toLowerCase())),
  );
}

/** Whether a `try` catches an exception of this lineage and does not throw it again. */
export function swallows(attempt: PhpNode, lineage: readonly string[]): boolean {
  const clause = handlerOf(attempt, lineage);
  const rethrows = (node: PhpNode): boolean =>
    is(node, 'throw_expression') && node.children[0]?.text === nameOf(clause);
  return clause !== undefined && !ownCode(field(clause, 'body')).some(rethrows);
}

/** The `try` statements that guard a node, innermost first, up to `limit` or to its own function. */
export function triesAround(node: PhpNode, limit?: PhpNode): PhpNode[] {
  const guards: PhpNode[] = [];
  for (let inner = node; inner.parent && inner !== limit && !is(inner, ...FUNCTIONS); inner = inner.parent) {
    if (inner.field === 'body' && is(inner.parent, 'try_statement')) guards.push(inner.parent);
  }
  return guards;
}

/**
 * The code that can throw out of `body`: its own, and that of the repository's functions that it calls.
 * `stops` says whether a `try` on the way keeps the exception in.
 */
export function codeThatThrowsOutOf(
  body: PhpNode | undefined,
  flow: Flow,
  stops: (attempt: PhpNode, node: PhpNode) => boolean,
): PhpNode[] {
  const bodies = new Set(body ? [body] : []);
  const found: PhpNode[] = [];
  for (const next of bodies) {
    for (const node of ownCode(next)) {
      const throws = is(node, 'throw_expression') || (is(node, ...CALLS) && !isCallableReference(node));
      if (!throws || triesAround(node, next).some((attempt) => stops(attempt, node))) continue;
      found.push(node);
      const callees = is(node, ...CALLS) ? flow.calleesOf(node) : [];
      for (const inner of [...callees, ...closuresPassedTo(node)]) bodies.add(field(inner, 'body') ?? inner);
    }
  }
  return found;
}

/** A closure handed to a plain function such as `array_map` runs there and then. One handed to a method may be kept. */
function closuresPassedTo(call: PhpNode): PhpNode[] {
  if (!is(call, 'function_call_expression')) return [];
  return ownCode(field(call, 'arguments')).filter((node) => is(node, ...FUNCTIONS) && closest(node, ...CALLS) === call);
}
