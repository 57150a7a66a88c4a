import { type Condition, conditionsOn, exits } from '../../kit/js/syntax/conditions.js';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import {
  ancestorsOf,
  is,
  isCall,
  isFunction,
  type Node,
  type NodeOf,
  parentOf,
  unwrap,
  userOf,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

/** What an expression is compared with, if that is how it is used. */
export function comparedWith(node: Node): Node | undefined {
  const user = userOf(node);
  if (!isEquality(user)) return undefined;
  return user.left === wrapped(node) ? user.right : user.left;
}

/** A reference as text, without what does not change the value that it names. */
export const referenceText = (node: Node): string =>
  fileOf(node)
    .textOf(unwrap(node))
    .replace(/\?\.(?=\[)|[\s!?]/g, '');

/** Whether an expression decides a branch. Unlike the kit's `isTested`, it counts `a` in a value such as `a && b`. */
export function isCondition(node: Node): boolean {
  const [user, whole] = [userOf(node), wrapped(node)];
  if (is(user, 'LogicalExpression'))
    return (user.operator === '&&' && user.left === whole) || (user.operator !== '??' && isCondition(user));
  if (is(user, 'UnaryExpression')) return user.operator === '!';
  return (
    is(user, 'IfStatement', 'ConditionalExpression', 'WhileStatement', 'DoWhileStatement', 'ForStatement') &&
    user.test === whole
  );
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
  const top = chain.findIndex((at) => isFunction(at) || is(at, 'Program'));
  return chain.slice(0, top).flatMap((child) => {
    const parent = parentOf(child);
    const earlier = conditionsOn(child)
      .reverse()
      .flatMap(({ test, holds }) => split(test, holds));
    return is(parent, 'SwitchCase') && !fallsInto(parent) ? [{ test: parent, holds: true }, ...earlier] : earlier;
  });
}

function fallsInto(clause: NodeOf<'SwitchCase'>): boolean {
  const statement = parentOf(clause);
  const previous = is(statement, 'SwitchStatement') ? statement.cases[statement.cases.indexOf(clause) - 1] : undefined;
  return previous !== undefined && !exits(previous.consequent.at(-1));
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

/** What a switch or a comparison tests an expression against. Where neither does, the expression itself. */
export function testedAgainst(node: Node): Node[] {
  const user = userOf(node);
  return is(user, 'SwitchStatement') ? user.cases.flatMap(({ test }) => test ?? []) : [comparedWith(node) ?? node];
}
