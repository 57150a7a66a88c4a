import { callOf, is, isCall, isFunction, isWritten, type Node, parentOf, userOf, wrapped } from '../syntax/nodes.js';
import { declarationOf, referencesTo } from '../syntax/scope.js';
import { functionOf } from '../syntax/statements.js';
import { parameterFor } from './bindings.js';
import { runnerPathOf } from './test-runner.js';

/** Follows a value forward within its file, through variables and helpers, to the expressions and patterns that use it. */
export function usesOf(node: Node, seen = new Set<Node>()): Node[] {
  if (seen.has(node)) return [];
  seen.add(node);
  const [self, user] = [wrapped(node), userOf(node)];
  if (is(user, 'VariableDeclarator')) return usesOfTarget(user.id, seen);
  if (is(user, 'AssignmentExpression') && user.right === self && is(user.left, 'Identifier'))
    return usesOfTarget(declarationOf(user.left) ?? user.left, seen);
  if (is(user, 'ReturnStatement') || (isFunction(user) && user.body === self)) {
    const fn = isFunction(user) ? user : functionOf(user);
    return fn ? callsByName(fn).flatMap((call) => usesOf(call, seen)) : [];
  }
  const passesOn =
    is(user, 'AwaitExpression') ||
    (is(user, 'LogicalExpression') && (user.operator !== '&&' || user.right === self)) ||
    (is(user, 'ConditionalExpression') && user.test !== self) ||
    (isCall(user) && user.callee !== self && /^(vi|jest)\.mocked$/.test(runnerPathOf(user.callee)));
  if (user && passesOn) return usesOf(user, seen);
  const parameter = parameterFor(node);
  return parameter ? usesOfTarget(parameter, seen) : [node];
}

/** The same, for what arrives at a name or a pattern. */
export function usesOfTarget(target: Node | null | undefined, seen = new Set<Node>()): Node[] {
  if (!is(target, 'Identifier')) return target ? [target] : [];
  return referencesTo(target).flatMap((use) => (isWritten(use) ? [] : usesOf(use, seen)));
}

function callsByName(fn: Node): Node[] {
  const holder = is(fn, 'FunctionDeclaration') ? fn : parentOf(fn);
  const name = is(holder, 'FunctionDeclaration', 'VariableDeclarator') ? holder.id : undefined;
  return is(name, 'Identifier') ? referencesTo(name).flatMap((use) => callOf(use) ?? []) : [];
}
