import { referencesTo } from '../../kit/scope.js';
import {
  calleeName,
  callOf,
  is,
  isCall,
  isNamed,
  keyOf,
  memberOn,
  type Node,
  parentOf,
  unwrap,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { actualOf } from '../doubles/runner.js';

/** The expressions that a constant is compared with: by an operator, a `case`, a list that holds it, or an assertion. */
export function comparedWith(constant: Node): Node[] {
  const [self, user] = [wrapped(constant), userOf(constant)];
  if (is(user, 'BinaryExpression'))
    return /^[!=<>]/.test(user.operator) ? [user.left === self ? user.right : user.left] : [];
  if (is(user, 'SwitchCase')) {
    const choice = parentOf(user);
    return is(choice, 'SwitchStatement') ? [choice.discriminant] : [];
  }
  if (is(user, 'ArrayExpression')) return searchedFor(user);
  if (!isCall(user)) return [];
  const [first, second] = user.arguments;
  const asserted = second === self && /^(not)?(strict)?equal$/i.test(calleeName(user) ?? '') ? first : actualOf(user);
  return asserted ? [asserted] : [];
}

/** What is looked for in a list, or in the set or the constant that it becomes. */
function searchedFor(list: Node): Node[] {
  const [user, member] = [userOf(list), memberOn(list)];
  if (is(user, 'NewExpression') && isNamed(user.callee, 'Set')) return searchedFor(user);
  if (is(user, 'VariableDeclarator') && is(user.id, 'Identifier'))
    return referencesTo(user.id).flatMap((use) => (memberOn(use) ? searchedFor(use) : []));
  return member && /^(includes|has|indexOf)$/.test(keyOf(member) ?? '')
    ? (callOf(member)?.arguments.slice(0, 1) ?? [])
    : [];
}

/** The operands of a chain of one logical operator. */
export function operandsOf(node: Node, operator: '&&' | '||'): Node[] {
  const inner = unwrap(node);
  return is(inner, 'LogicalExpression') && inner.operator === operator
    ? [inner.left, inner.right].flatMap((side) => operandsOf(side, operator))
    : [inner];
}

/** The whole chain of one logical operator that an expression is part of. */
export function chainAround(node: Node, operator: '&&' | '||'): Node {
  const user = userOf(node);
  return is(user, 'LogicalExpression') && user.operator === operator ? chainAround(user, operator) : node;
}

/** Whether an expression with this operator needs parentheses in a node's place, for the parser or for the reader. */
export function needsParentheses(node: Node, operator: '&&' | '||' | '?'): boolean {
  const parent = parentOf(node);
  if (is(parent, 'LogicalExpression')) return parent.operator !== operator;
  if (is(parent, 'ConditionalExpression')) return operator === '?';
  return (
    is(parent, 'BinaryExpression', 'UnaryExpression', 'TSAsExpression', 'TSNonNullExpression') ||
    memberOn(node) !== undefined
  );
}
