import { type Code, code } from './edits.js';
import { is, isCall, type Node, type NodeOf, parentOf, userOf, wrapped } from './syntax.js';

type Equality = NodeOf<'BinaryExpression'> & { operator: '==' | '===' | '!=' | '!==' };

export const isEquality = (node: Node | undefined): node is Equality =>
  is(node, 'BinaryExpression') && /^[!=]==?$/.test(node.operator);

/** Whether only the truth of an expression is used. */
export function isTested(node: Node): boolean {
  const user = userOf(node);
  if (is(user, 'UnaryExpression')) return user.operator === '!';
  if (is(user, 'LogicalExpression')) return user.operator !== '??' && isTested(user);
  return user !== undefined && 'test' in user && user.test === wrapped(node) && !is(user, 'SwitchCase');
}

/** An expression without its own parentheses, for a place that needs none. */
export const loose = (node: Node): Node => (is(node, 'ParenthesizedExpression') ? loose(node.expression) : node);

const OPEN_PLACES = [
  'VariableDeclarator',
  'ReturnStatement',
  'ThrowStatement',
  'ExpressionStatement',
  'IfStatement',
  'ParenthesizedExpression',
  'TemplateLiteral',
  'ArrayExpression',
  'ObjectProperty',
  'AssignmentExpression',
  'ArrowFunctionExpression',
  'JSXExpressionContainer',
] as const;

/** Code with an operator in it, fit to stand in a node's place. */
export function parenthesised(node: Node, replacement: Code): Code {
  const parent = parentOf(node);
  const open = is(parent, ...OPEN_PLACES) || (isCall(parent) && parent.callee !== node);
  return open ? replacement : code`(${replacement})`;
}
