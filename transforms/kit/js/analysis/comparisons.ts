import {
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
  parentOf,
  unwrap,
  userOf,
  wrapped,
} from '../syntax/nodes.js';
import { referencesTo } from '../syntax/scope.js';
import { isExported, variableOf } from '../syntax/variables.js';
import { parameterFor, resolved } from './bindings.js';
import { actualOf } from './test-runner.js';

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
  const variable = variableOf(userOf(value));
  if (variable) return isExported(variable) ? undefined : variable;
  const parameter = parameterFor(value);
  return is(parameter, 'Identifier') ? parameter : undefined;
}

/** What is looked for in a list or a table, or in the set or the constant that it becomes. */
function searchedFor(list: Node): Node[] {
  const [user, member] = [userOf(list), memberOn(list)];
  if (is(user, 'NewExpression') && isNamed(user.callee, 'Set')) return searchedFor(user);
  const variable = variableOf(user);
  if (variable) return referencesTo(variable).flatMap((use) => (memberOn(use) ? searchedFor(use) : []));
  if (member?.computed && is(resolved(list), 'ObjectExpression')) return [member.property];
  return member && /^(includes|has|indexOf)$/.test(keyOf(member) ?? '')
    ? (callOf(member)?.arguments.slice(0, 1) ?? [])
    : [];
}

/** The operands of a chain of one logical operator. */
function operandsOf(node: Node, operator: '&&' | '||'): Node[] {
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

/** Whether a condition can hold only if one of these tests does. */
export const requiresOneOf = (condition: Node, isTest: (node: Node) => boolean): boolean =>
  operandsOf(condition, '&&').some((operand) => operandsOf(operand, '||').every(isTest));
