import { type Code, code, endOf, type Span } from '../../edits.js';
import {
  type Call,
  calleeName,
  callOf,
  is,
  isCall,
  isShorthand,
  memberOn,
  type Node,
  type NodeOf,
  parentOf,
  receiverOf,
  userOf,
  wrapped,
} from './nodes.js';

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

/** Whether a node stands in the arguments of a call by one of these names, within its own statement. */
export function isPassedTo(node: Node, names: RegExp): boolean {
  const parent = parentOf(node);
  if (!parent || /Statement$|Declaration$/.test(parent.type)) return false;
  return (
    (isCall(parent) && parent.callee !== node && names.test(calleeName(parent) ?? '')) || isPassedTo(parent, names)
  );
}

const LOGGERS = /^(log(ger|[A-Z_]\w*)?|debug(Log)?|info|warn|error|trace|verbose|sendLoggingMessage)$/;

export const isLogged = (node: Node): boolean => isPassedTo(node, LOGGERS);

/** The method call that follows an expression. */
export function chainedOn(node: Node): Call | undefined {
  const member = memberOn(node);
  return member && callOf(member);
}

/** `.f(x)` in `a.f(x)`, with the white space before it. */
export const linkOf = (call: Call): Span => ({ start: endOf(receiverOf(call) ?? call), end: endOf(call) });

/** The last of the member accesses that follow a node: `a.b.c` for `a`. It stops early at one that passes a test. */
export function lastMemberFrom(node: Node, stops?: (link: Node) => boolean): Node {
  const member = memberOn(node);
  return member && !stops?.(node) ? lastMemberFrom(member, stops) : node;
}

/** Whether a call makes an instance: with `new`, or as `super()`. */
export const isConstruction = (call: Call): boolean => is(call, 'NewExpression') || is(call.callee, 'Super');

/** Whether a name is used where it also names a key or an export, so that nothing else can be written in its place. */
export const isHandedOn = (name: Node): boolean => is(parentOf(name), 'ExportSpecifier') || isShorthand(parentOf(name));
