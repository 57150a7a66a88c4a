import { type Code, endOf, type Span } from '../../kit/edits.js';
import { fileOf } from '../../kit/source-file.js';
import { type Call, callOf, is, keyOf, memberOn, type Node, parentOf, receiverOf } from '../../kit/syntax.js';

/** The method call that follows an expression. */
export function chainedOn(node: Node): Call | undefined {
  const member = memberOn(node);
  return member && callOf(member);
}

/** `.f(x)` in `a.f(x)`, with the white space before it. */
export const linkOf = (call: Call): Span => ({ start: endOf(receiverOf(call) ?? call), end: endOf(call) });

/** Replaces an expression that may be the value of a shorthand property. */
export function replaceValue(node: Node, replacement: Code): void {
  const parent = parentOf(node);
  const key = is(parent, 'ObjectProperty') && parent.shorthand ? `${keyOf(parent)}: ` : '';
  fileOf(node).replace(node, [key, replacement]);
}
