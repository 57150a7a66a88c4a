import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import {
  ancestorsOf,
  type Call,
  calleeName,
  callOf,
  is,
  isCall,
  isNamed,
  keyOf,
  memberOn,
  type Node,
  type NodeOf,
  parametersOf,
  parentOf,
  unwrap,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { actualOf } from '../doubles/runner.js';
import { resolved } from './subjects.js';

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
  const table = is(user, 'ObjectProperty') && user.key === self ? parentOf(user) : undefined;
  if (table) return searchedFor(table);
  const asserted = isCall(user) ? assertedAgainst(self, user) : undefined;
  if (asserted) return [asserted];
  const name = nameGivenTo(constant);
  const uses = (name ? referencesTo(name) : []).map((use) => (nameGivenTo(use) ? [] : comparedWith(use)));
  return uses.some((others) => others.length === 0) ? [] : uses.flat();
}

function assertedAgainst(expected: Node, call: Call): Node | undefined {
  const [first, second] = call.arguments;
  return second === expected && /^(not)?(strict)?equal$/i.test(calleeName(call) ?? '') ? first : actualOf(call);
}

/** The unexported variable that a value starts, or the parameter that it is passed to. */
export function nameGivenTo(value: Node): NodeOf<'Identifier'> | undefined {
  const user = userOf(value);
  if (is(user, 'VariableDeclarator'))
    return is(user.id, 'Identifier') && !is(ancestorsOf(user)[1], 'ExportNamedDeclaration') ? user.id : undefined;
  if (!isCall(user)) return undefined;
  const [fn, other] = fileOf(user).project.flow.functions(user.callee);
  const parameter = fn && !other ? parametersOf(fn)[(user.arguments as Node[]).indexOf(wrapped(value))] : undefined;
  return is(parameter, 'Identifier') ? parameter : undefined;
}

/** What is looked for in a list or a table, or in the set or the constant that it becomes. */
function searchedFor(list: Node): Node[] {
  const [user, member] = [userOf(list), memberOn(list)];
  if (is(user, 'NewExpression') && isNamed(user.callee, 'Set')) return searchedFor(user);
  if (is(user, 'VariableDeclarator') && is(user.id, 'Identifier'))
    return referencesTo(user.id).flatMap((use) => (memberOn(use) ? searchedFor(use) : []));
  if (member?.computed && is(resolved(list), 'ObjectExpression')) return [member.property];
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
