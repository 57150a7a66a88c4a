import { declarationOf } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  closest,
  is,
  isCall,
  isFunction,
  isMember,
  isUndefined,
  keyOf,
  MEMBERS,
  type Node,
  parametersOf,
  parentOf,
  unwrap,
} from '../../kit/syntax.js';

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
  const { flow } = fileOf(fn).project;
  return flow.facts
    .callersOf(fn)
    .flatMap(({ site }) =>
      isCall(site) && flow.functions(site.callee).includes(fn)
        ? (site.arguments[parametersOf(fn).indexOf(parameter)] ?? [])
        : [],
    );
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

export function readsOf(file: SourceFile, key: string): FieldRead[] {
  return file.find(...MEMBERS, 'ObjectProperty').flatMap((node) => (keyOf(node) === key && asRead(node)) || []);
}

/** The read of this field that gave an expression its value. */
export function readBehind(node: Node, key: string): FieldRead | undefined {
  const source = resolved(withoutFallback(resolved(node)));
  const read = asRead(is(source, 'Identifier') ? parentOf(source) : source);
  return read && keyOf(read.node) === key ? read : undefined;
}

/** `a` in `test ? a : undefined`, `test && a` and `a ?? 0`, where the other value only stands for "none". */
function withoutFallback(node: Node): Node {
  const isNone = (way: Node): boolean => isUndefined(way) || way.type.endsWith('Literal');
  if (is(node, 'LogicalExpression')) return node.operator === '&&' ? node.right : isNone(node.right) ? node.left : node;
  if (!is(node, 'ConditionalExpression')) return node;
  return isNone(node.alternate) ? node.consequent : isNone(node.consequent) ? node.alternate : node;
}
