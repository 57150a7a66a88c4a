import { declarationOf, referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import {
  callOf,
  closest,
  FUNCTIONS,
  is,
  isCall,
  isFunction,
  isWritten,
  type Node,
  parametersOf,
  parentOf,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { runnerPathOf } from './runner.js';

/** Follows a value forward within its file, through variables and helpers, to the expressions and patterns that use it. */
export function usesOf(node: Node, seen = new Set<Node>()): Node[] {
  if (seen.has(node)) return [];
  seen.add(node);
  const [self, user] = [wrapped(node), userOf(node)];
  if (is(user, 'VariableDeclarator')) return usesOfTarget(user.id, seen);
  if (is(user, 'AssignmentExpression') && user.right === self && is(user.left, 'Identifier'))
    return usesOfTarget(declarationOf(user.left) ?? user.left, seen);
  if (is(user, 'ReturnStatement') || (isFunction(user) && user.body === self)) {
    const fn = isFunction(user) ? user : closest(user, ...FUNCTIONS);
    return fn ? callsOf(fn).flatMap((call) => usesOf(call, seen)) : [];
  }
  const passesOn =
    is(user, 'AwaitExpression') ||
    (is(user, 'LogicalExpression') && (user.operator !== '&&' || user.right === self)) ||
    (is(user, 'ConditionalExpression') && user.test !== self) ||
    (isCall(user) && user.callee !== self && /^(vi|jest)\.mocked$/.test(runnerPathOf(user.callee)));
  if (user && passesOn) return usesOf(user, seen);
  if (!isCall(user) || user.callee === self) return [node];
  const [fn, other] = fileOf(node).project.flow.functions(user.callee);
  const given: Node[] = user.arguments;
  const parameter = fn && !other ? parametersOf(fn)[given.indexOf(self)] : undefined;
  return parameter ? usesOfTarget(parameter, seen) : [node];
}

/** The same, for what arrives at a name or a pattern. */
export function usesOfTarget(target: Node | null | undefined, seen = new Set<Node>()): Node[] {
  if (!is(target, 'Identifier')) return target ? [target] : [];
  return referencesTo(target).flatMap((use) => (isWritten(use) ? [] : usesOf(use, seen)));
}

function callsOf(fn: Node): Node[] {
  const holder = is(fn, 'FunctionDeclaration') ? fn : parentOf(fn);
  const name = is(holder, 'FunctionDeclaration', 'VariableDeclarator') ? holder.id : undefined;
  return is(name, 'Identifier') ? referencesTo(name).flatMap((use) => callOf(use) ?? []) : [];
}
