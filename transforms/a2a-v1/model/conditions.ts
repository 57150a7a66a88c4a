import { isEquality } from '../../kit/expressions.js';
import { fileOf } from '../../kit/source-file.js';
import {
  ancestorsOf,
  calleeName,
  is,
  isCall,
  isFunction,
  type Node,
  type NodeOf,
  parentOf,
  unwrap,
  userOf,
  wrapped,
} from '../../kit/syntax.js';

/** What an expression is compared with, if that is how it is used. */
export function comparedWith(node: Node): Node | undefined {
  const user = userOf(node);
  return isEquality(user) ? (user.left === wrapped(node) ? user.right : user.left) : undefined;
}

/** A reference as text, without what does not change the value that it names. */
export const referenceText = (node: Node): string =>
  fileOf(node)
    .textOf(unwrap(node))
    .replace(/\?\.(?=\[)|[\s!?]/g, '');

/** Whether only the truth of an expression is used. */
export function isTested(node: Node): boolean {
  const [user, whole] = [userOf(node), wrapped(node)];
  if (is(user, 'LogicalExpression'))
    return (user.operator === '&&' && user.left === whole) || (user.operator !== '??' && isTested(user));
  if (is(user, 'UnaryExpression')) return user.operator === '!';
  return (
    is(user, 'IfStatement', 'ConditionalExpression', 'WhileStatement', 'DoWhileStatement', 'ForStatement') &&
    user.test === whole
  );
}

/** Whether running a statement never reaches the one after it. */
export function exits(statement: Node | null | undefined): boolean {
  if (is(statement, 'BlockStatement')) return exits(statement.body.at(-1));
  if (is(statement, 'IfStatement')) return exits(statement.consequent) && exits(statement.alternate);
  return is(statement, 'ReturnStatement', 'ThrowStatement', 'ContinueStatement', 'BreakStatement');
}

export interface Condition {
  readonly test: Node;
  readonly holds: boolean;
}

function split(node: Node, holds: boolean): Condition[] {
  const test = unwrap(node);
  if (is(test, 'UnaryExpression') && test.operator === '!') return split(test.argument, !holds);
  if (is(test, 'LogicalExpression') && test.operator === (holds ? '&&' : '||'))
    return [...split(test.left, holds), ...split(test.right, holds)];
  return [{ test, holds }];
}

/** What is known to be true or false where a node stands, within its function. A `case` stands for its own test. */
export function conditionsAt(node: Node): Condition[] {
  const chain = [node, ...ancestorsOf(node)];
  return chain
    .slice(
      0,
      chain.findIndex((at) => isFunction(at) || is(at, 'Program')),
    )
    .flatMap((child) => {
      const parent = parentOf(child);
      if (is(parent, 'IfStatement', 'ConditionalExpression'))
        return child === parent.test ? [] : split(parent.test, child === parent.consequent);
      if (is(parent, 'LogicalExpression'))
        return child === parent.right && parent.operator !== '??' ? split(parent.left, parent.operator === '&&') : [];
      const siblings: Node[] = is(parent, 'BlockStatement', 'Program')
        ? parent.body
        : is(parent, 'SwitchCase')
          ? parent.consequent
          : [];
      const earlier = siblings.slice(0, Math.max(0, siblings.indexOf(child))).flatMap(establishedBy);
      return is(parent, 'SwitchCase') && !fallsInto(parent) ? [{ test: parent, holds: true }, ...earlier] : earlier;
    });
}

function fallsInto(clause: NodeOf<'SwitchCase'>): boolean {
  const statement = parentOf(clause);
  const previous = is(statement, 'SwitchStatement') ? statement.cases[statement.cases.indexOf(clause) - 1] : undefined;
  return previous !== undefined && !exits(previous.consequent.at(-1));
}

function establishedBy(statement: Node): Condition[] {
  if (is(statement, 'IfStatement')) return exits(statement.consequent) ? split(statement.test, false) : [];
  const call = is(statement, 'ExpressionStatement') ? statement.expression : undefined;
  return isCall(call) && /^(assert|ok|invariant)$/.test(calleeName(call) ?? '') && call.arguments[0]
    ? split(call.arguments[0], true)
    : [];
}

/** Whether a test on the way shows that a reference is there: it, or something read from it, was truthy or equal to a string. */
export function isKnownPresent(node: Node): boolean {
  const text = referenceText(node);
  const names = (other: Node): boolean => `${referenceText(other)}.`.startsWith(`${text}.`);
  return conditionsAt(node).some(({ test, holds }) => {
    if (!isEquality(test))
      return holds && !is(test, 'SwitchCase', 'BinaryExpression', 'LogicalExpression') && !isCall(test) && names(test);
    return holds === test.operator.startsWith('=') && is(test.right, 'StringLiteral') && names(test.left);
  });
}
