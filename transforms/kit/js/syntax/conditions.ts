import { calleeName, is, isCall, type Node, parentOf } from './nodes.js';
import { siblingsOf } from './statements.js';
export interface Condition {
  readonly test: Node;
  readonly holds: boolean;
}

/** Whether running a statement never reaches the one after it. */
export function exits(statement: Node | null | undefined): boolean {
  if (is(statement, 'BlockStatement')) return exits(statement.body.at(-1));
  if (is(statement, 'IfStatement')) return exits(statement.consequent) && exits(statement.alternate);
  return is(statement, 'ReturnStatement', 'ThrowStatement', 'ContinueStatement', 'BreakStatement');
}

/** What becomes known on the way to a node from its parent, the latest first. */
export function conditionsOn(node: Node): Condition[] {
  const parent = parentOf(node);
  if (is(parent, 'LogicalExpression'))
    return node === parent.right && parent.operator !== '??'
      ? [{ test: parent.left, holds: parent.operator === '&&' }]
      : [];
  if (is(parent, 'IfStatement', 'ConditionalExpression'))
    return node === parent.test ? [] : [{ test: parent.test, holds: node === parent.consequent }];
  const siblings = siblingsOf(node);
  return siblings
    .slice(0, Math.max(0, siblings.indexOf(node)))
    .flatMap(establishedBy)
    .reverse();
}

function establishedBy(statement: Node): Condition[] {
  if (is(statement, 'IfStatement')) return exits(statement.consequent) ? [{ test: statement.test, holds: false }] : [];
  const call = is(statement, 'ExpressionStatement') ? statement.expression : undefined;
  if (!isCall(call)) return [];
  if (calleeName(call) === 'toBeInstanceOf') return [{ test: call, holds: true }];
  const test = /^(assert|ok|invariant)$/.test(calleeName(call) ?? '') ? call.arguments[0] : undefined;
  return test ? [{ test, holds: true }] : [];
}
