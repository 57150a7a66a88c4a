import type { Call } from './nodes.js';
import {
  ancestorsOf,
  calleeName,
  callOf,
  is,
  isCall,
  isMember,
  keyOf,
  memberOn,
  type Node,
  receiverOf,
  unwrap,
} from './nodes.js';

/** The expression inside any parentheses, casts and `await`. */
export function unwrapAwait(node: Node): Node {
  const inner = unwrap(node);
  return is(inner, 'AwaitExpression') ? unwrapAwait(inner.argument) : inner;
}

/** What a chain of members and calls starts from: `a` in `a.b().c`. */
export function rootOf(node: Node): Node {
  const inner = unwrapAwait(node);
  if (isMember(inner)) return rootOf(inner.object);
  const receiver = isCall(inner) && !is(inner, 'NewExpression') ? receiverOf(inner) : undefined;
  return receiver ? rootOf(receiver) : inner;
}

/** The whole chain of members and calls that starts from a node, and the names along it. */
export function chainFrom(node: Node, keys: readonly string[] = []): { end: Node; keys: readonly string[] } {
  const member = memberOn(node);
  if (member) return chainFrom(member, [...keys, keyOf(member) ?? '']);
  const call = callOf(node);
  return call ? chainFrom(call, keys) : { end: node, keys };
}

/** A node as a call, if it is one of a function or a method with such a name. */
export const callNamed = (node: Node | null | undefined, name: RegExp): Call | undefined =>
  isCall(node) && name.test(calleeName(node) ?? '') ? node : undefined;

/** `a` in `a.f()`, if a node is a call of a method with such a name. */
export function receiverIfCalled(node: Node | undefined, method: RegExp): Node | undefined {
  const call = callNamed(node, method);
  return call && receiverOf(call);
}

/** The calls with such a name that a node is part of, innermost first. */
export const callsAround = (node: Node, name: RegExp): Call[] =>
  ancestorsOf(node).flatMap((at) => callNamed(at, name) ?? []);
