import {
  closest,
  is,
  isCall,
  isFunction,
  isMember,
  isUndefined,
  keyOf,
  type Node,
  parametersOf,
  parentOf,
  unwrap,
  userOf,
  wrapped,
} from '../syntax/nodes.js';
import { declarationOf } from '../syntax/scope.js';
import { nodesNamed, type SourceFile } from '../syntax/source-file.js';
import { functionOf } from '../syntax/statements.js';
import { callsOf, functionsOf } from './origins.js';

// The flow says `unknown` of whatever is caught, so errors are followed by their bindings instead.

const MAX_ALIASES = 8;

/** What stands behind casts and `const` aliases: an expression, or the declaration of any other name. */
export function resolved(node: Node, depth = 0): Node {
  const inner = unwrap(node);
  const declaration = is(inner, 'Identifier') ? declarationOf(inner) : undefined;
  if (!declaration) return inner;
  const declarator = parentOf(declaration);
  const constant = is(declarator, 'VariableDeclarator') && closest(declarator, 'VariableDeclaration')?.kind === 'const';
  return constant && declarator.init && depth < MAX_ALIASES ? resolved(declarator.init, depth + 1) : declaration;
}

export function isSameValue(a: Node, b: Node, depth = 0): boolean {
  const [left, right] = [resolved(a), resolved(b)];
  if (left === right || (is(left, 'ThisExpression') && is(right, 'ThisExpression'))) return true;
  if (!isMember(left) || !isMember(right) || keyOf(left) === undefined || depth > MAX_ALIASES) return false;
  return keyOf(left) === keyOf(right) && isSameValue(left.object, right.object, depth + 1);
}

/** What the direct calls of a function pass for one of its parameters. */
export function argumentsFor(parameter: Node): Node[] {
  const fn = parentOf(parameter);
  if (!isFunction(fn)) return [];
  const direct = callsOf(fn).filter(({ callee }) => functionsOf(callee).includes(fn));
  return direct.flatMap((call) => call.arguments[parametersOf(fn).indexOf(parameter)] ?? []);
}

/** `owner.key`, or `{ key } = owner`. A destructured parameter is its own owner. */
export interface FieldRead {
  readonly node: Node;
  readonly owner: Node;
}

function asRead(node: Node | undefined): FieldRead | undefined {
  if (isMember(node)) return { node, owner: node.object };
  const pattern = is(node, 'ObjectProperty') ? parentOf(node) : undefined;
  if (!node || !is(pattern, 'ObjectPattern')) return undefined;
  const declarator = parentOf(pattern);
  return { node, owner: (is(declarator, 'VariableDeclarator') && declarator.init) || pattern };
}

export const readsOf = (file: SourceFile, key: string): FieldRead[] =>
  nodesNamed(file, key).flatMap((node) => asRead(node) ?? []);

/** The read of this field that gave an expression its value. */
export function readBehind(node: Node, key: string): FieldRead | undefined {
  const source = resolved(withoutFallback(resolved(node)));
  const read = asRead(is(source, 'Identifier') ? parentOf(source) : source);
  return read && keyOf(read.node) === key ? read : undefined;
}

/** `a` in `test ? a : undefined`, `test && a` and `a ?? 0`, where the other value only stands for "none". */
function withoutFallback(node: Node): Node {
  const isNone = (way: Node): boolean => isUndefined(way) || way.type.endsWith('Literal');
  if (is(node, 'LogicalExpression') && node.operator === '&&') return node.right;
  if (is(node, 'LogicalExpression')) return isNone(node.right) ? node.left : node;
  if (!is(node, 'ConditionalExpression')) return node;
  if (isNone(node.alternate)) return node.consequent;
  return isNone(node.consequent) ? node.alternate : node;
}

/** The nodes that can carry an object literal's type: its casts, its variable, and the function that returns it. */
export function typeBearersOf(object: Node): Node[] {
  const user = userOf(object);
  if (is(user, 'VariableDeclarator')) return [wrapped(object), user.id];
  const fn = is(user, 'ReturnStatement') ? functionOf(user) : user;
  return isFunction(fn) && fn.returnType ? [wrapped(object), fn.returnType] : [wrapped(object)];
}

/** The parameter that takes an argument, where the call can reach only one function. */
export function parameterFor(argument: Node): Node | undefined {
  const call = userOf(argument);
  if (!isCall(call) || call.callee === wrapped(argument)) return undefined;
  const [fn, other] = functionsOf(call.callee);
  const given: Node[] = call.arguments;
  return fn && !other ? parametersOf(fn)[given.indexOf(wrapped(argument))] : undefined;
}
