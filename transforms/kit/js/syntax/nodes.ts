import type * as t from '@babel/types';
import { contains, countBefore, type Span, startOf } from '../../edits.js';
import { lazily } from '../../lazily.js';
import type { Answer } from '../analysis/flow/memo.js';
import type { SourceFile } from './source-file.js';

export type Node = t.Node;
export type NodeOf<Type extends Node['type']> = Extract<Node, { type: Type }>;
export type Call = t.CallExpression | t.OptionalCallExpression | t.NewExpression;
export type Member = t.MemberExpression | t.OptionalMemberExpression;
export type FunctionNode = t.Function;

export const CALLS = ['CallExpression', 'OptionalCallExpression', 'NewExpression'] as const;
export const MEMBERS = ['MemberExpression', 'OptionalMemberExpression'] as const;
export const CLASSES = ['ClassDeclaration', 'ClassExpression'] as const;
export const FUNCTIONS = [
  'FunctionDeclaration',
  'FunctionExpression',
  'ArrowFunctionExpression',
  'ObjectMethod',
  'ClassMethod',
  'ClassPrivateMethod',
] as const;
const WRAPPERS = [
  'ParenthesizedExpression',
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'TSInstantiationExpression',
] as const;

/** What is known of a node beyond its syntax. */
export interface Links {
  readonly parent: Node | undefined;
  readonly file: SourceFile;
  /** For a name: what declares it. `null` until that is looked up. */
  declaration: Node | undefined | null;
  /** The flow's answer to what it may hold. */
  answer: Answer | undefined;
}

// Kept on the nodes, under a key that no walk sees: a WeakMap of every node costs as much as parsing. And in one
// record, as each key that some nodes get later doubles their shapes, and slows every read of any node.
const LINKS = Symbol('links');
type Linked = Node & { [LINKS]?: Links };

export function linksOf(node: Linked): Links {
  const links = node[LINKS];
  if (!links) throw new Error(`A ${node.type} belongs to no parsed file`);
  return links;
}

export function is<Type extends Node['type']>(node: Node | null | undefined, ...types: Type[]): node is NodeOf<Type> {
  return node != null && (types as string[]).includes(node.type);
}

/** `is` for a fixed list, which is not copied at each of millions of calls. */
function isOneOf<Type extends Node['type']>(types: readonly Type[]): (node?: Node | null) => node is NodeOf<Type> {
  const wanted = new Set<string>(types);
  return (node): node is NodeOf<Type> => node != null && wanted.has(node.type);
}

export const isCall: (node?: Node | null) => node is Call = isOneOf(CALLS);
export const isMember: (node?: Node | null) => node is Member = isOneOf(MEMBERS);
export const isFunction: (node?: Node | null) => node is FunctionNode = isOneOf(FUNCTIONS);
export const isClass: (node?: Node | null) => node is t.Class = isOneOf(CLASSES);
const isWrapper = isOneOf(WRAPPERS);
export const isNamed = (node: Node | null | undefined, name: string): boolean =>
  node?.type === 'Identifier' && node.name === name;

/** `undefined`, or the `void 0` that compilers write for it. */
export function isUndefined(node: Node): boolean {
  const inner = unwrap(node);
  const voided = is(inner, 'UnaryExpression') && inner.operator === 'void' && is(inner.argument, 'NumericLiteral');
  return voided || isNamed(inner, 'undefined');
}

const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null && 'type' in value;

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const key in node) {
    const value: unknown = node[key as keyof Node];
    if (typeof value !== 'object' || value === null) continue;
    if (Array.isArray(value)) {
      for (const item of value) if (isNode(item)) children.push(item);
    } else if (isNode(value)) children.push(value);
  }
  return children;
}

/** Links every node to its parent and groups the nodes by type, in one walk. */
export function indexTree(root: Node, file: SourceFile): Map<string, Node[]> {
  const link = (node: Linked, parent: Node | undefined): Node => {
    node[LINKS] = { parent, file, declaration: null, answer: undefined };
    return node;
  };
  const byType = new Map<string, Node[]>();
  const stack = [link(root, undefined)];
  for (let node = stack.pop(); node; node = stack.pop()) {
    append(byType, node.type, node);
    // Lines, columns and the raw text of literals take half of a tree's memory, and all that reads it goes by offsets.
    node.loc = null;
    if (node.extra?.raw !== undefined) node.extra = undefined;
    const children = childrenOf(node);
    for (let child = children.pop(); child; child = children.pop()) stack.push(link(child, node));
  }
  return byType;
}

export function append<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (items) items.push(item);
  else map.set(key, [item]);
}

export const parentOf = (node: Linked): Node | undefined => node[LINKS]?.parent;

export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let at = parentOf(node); at; at = parentOf(at)) ancestors.push(at);
  return ancestors;
}

export function closest<Type extends Node['type']>(node: Node, ...types: Type[]): NodeOf<Type> | undefined {
  const wanted: readonly string[] = types;
  for (let at = parentOf(node); at; at = parentOf(at)) if (wanted.includes(at.type)) return at as NodeOf<Type>;
  return undefined;
}

/** The nodes of these types in a subtree, its root included. */
export function within<Type extends Node['type']>(root: Node, ...types: Type[]): NodeOf<Type>[] {
  const wanted: readonly string[] = types;
  const found: NodeOf<Type>[] = [];
  const visit = (node: Node): void => {
    if (wanted.includes(node.type)) found.push(node as NodeOf<Type>);
    childrenOf(node).forEach(visit);
  };
  visit(root);
  return found;
}

const childrenInOrder = lazily((node: Node) => childrenOf(node).sort((a, b) => startOf(a) - startOf(b)));

/** A file may hold thousands of statements, or a list as many items, and an edit in each. */
function childAround(node: Node, span: Span): Node | undefined {
  const children = childrenInOrder(node);
  const count = countBefore(children, startOf(span) + 1);
  // A point between two that touch is in the first.
  return children.slice(Math.max(0, count - 2), count).find((child) => contains(child, span));
}

/** The innermost statement or declaration that holds a span. */
export function statementAt(root: Node, span: Span): Node {
  let statement = root;
  for (let at: Node | undefined = root; at; at = childAround(at, span)) {
    if (/(?<!Block)Statement$|Declaration$/.test(at.type)) statement = at;
  }
  return statement;
}

/** The expression inside any parentheses and casts. */
export function unwrap(node: Node): Node {
  return isWrapper(node) ? unwrap(node.expression) : node;
}

/** The expression with the parentheses and casts around it: the node whose parent uses the value. */
export function wrapped(node: Node): Node {
  const parent = parentOf(node);
  return isWrapper(parent) && parent.expression === node ? wrapped(parent) : node;
}

/** The node that uses an expression's value. */
export const userOf = (node: Node): Node | undefined => parentOf(wrapped(node));

/** The member access that reads from an expression, if that is how it is used. */
export function memberOn(node: Node): Member | undefined {
  const user = userOf(node);
  return isMember(user) && user.object === wrapped(node) ? user : undefined;
}

/** The call or `new` whose callee an expression is. */
export function callOf(node: Node): Call | undefined {
  const user = userOf(node);
  return isCall(user) && user.callee === wrapped(node) ? user : undefined;
}

export function stringOf(node: Node | null | undefined): string | undefined {
  const inner = node && unwrap(node);
  if (is(inner, 'StringLiteral')) return inner.value;
  return is(inner, 'TemplateLiteral') && inner.expressions.length === 0 ? inner.quasis[0]?.value.cooked : undefined;
}

export function nameOf(node: Node | null | undefined): string | undefined {
  if (is(node, 'PrivateName')) return `#${node.id.name}`;
  if (is(node, 'NumericLiteral')) return String(node.value);
  return is(node, 'Identifier') ? node.name : stringOf(node);
}

/** The fixed name that a member access reads, or that a property or method has. */
export function keyOf(node: Node | null | undefined): string | undefined {
  if (!node || !(isMember(node) || 'key' in node)) return undefined;
  const key = isMember(node) ? node.property : node.key;
  return 'computed' in node && node.computed && is(key, 'Identifier') ? undefined : nameOf(key);
}

export function propertyOf(object: Node, key: string): t.ObjectMember | undefined {
  const inner = unwrap(object);
  if (!is(inner, 'ObjectExpression', 'ObjectPattern')) return undefined;
  const properties: Node[] = inner.properties;
  return properties
    .filter((item) => is(item, 'ObjectProperty', 'ObjectMethod'))
    .findLast((item) => keyOf(item) === key);
}

/** What an object literal or pattern gives for a key: the value, or the method. */
export function valueAt(object: Node | undefined, key: string): Node | undefined {
  const property = object && propertyOf(object, key);
  return is(property, 'ObjectProperty') ? property.value : property;
}

/** The name that a call goes by: `f` in `f()` and in `a.b.f()`. */
export function calleeName(call: Call): string | undefined {
  const callee = unwrap(call.callee);
  return isMember(callee) ? keyOf(callee) : nameOf(callee);
}

/** `a.b` in `a.b.f()`. */
export function receiverOf(call: Call): Node | undefined {
  const callee = unwrap(call.callee);
  return isMember(callee) ? callee.object : undefined;
}

/** The expressions that a function returns itself, not those of functions inside it. */
export function returnsOf(fn: FunctionNode): Node[] {
  const search = (node: Node): Node[] => {
    if (is(node, 'ReturnStatement')) return node.argument ? [node.argument] : [];
    return /Statement$|^SwitchCase$|^CatchClause$/.test(node.type) ? childrenOf(node).flatMap(search) : [];
  };
  return is(fn.body, 'BlockStatement') ? search(fn.body) : [fn.body];
}

/** The parameters that take arguments: all but TypeScript's `this`. */
export const parametersOf = (fn: FunctionNode): Node[] => fn.params.filter((param) => !isNamed(param, 'this'));

export function annotationOf(node: Node): t.TSType | undefined {
  const annotation = 'typeAnnotation' in node ? node.typeAnnotation : undefined;
  return is(annotation, 'TSTypeAnnotation') ? annotation.typeAnnotation : undefined;
}

/** Whether an expression is assigned to, updated or deleted. */
export function isWritten(node: Node): boolean {
  const user = userOf(node);
  if (is(user, 'AssignmentExpression')) return user.left === wrapped(node);
  return is(user, 'UpdateExpression') || (is(user, 'UnaryExpression') && user.operator === 'delete');
}

/** Whether an expression can be written twice: a name, or a chain of members. */
export function isRepeatable(node: Node): boolean {
  const inner = unwrap(node);
  if (!isMember(inner)) return is(inner, 'Identifier', 'ThisExpression');
  return isRepeatable(inner.object) && (keyOf(inner) !== undefined || isRepeatable(inner.property));
}

export const isShorthand = (node: Node | undefined): boolean => is(node, 'ObjectProperty') && node.shorthand;

/** The `...` items among a call's arguments or an object literal's properties. */
export function spreadsOf(list: Node | undefined): t.SpreadElement[] {
  const items = isCall(list) || is(list, 'ObjectExpression') ? childrenOf(list) : [];
  return items.filter((item) => is(item, 'SpreadElement'));
}

export const hasSpread = (list: Node | undefined): boolean => spreadsOf(list).length > 0;

/** The keys that an object literal or pattern spells out. One that is computed is empty. */
export function keysOf(object: Node | undefined): string[] {
  const properties: Node[] = is(object, 'ObjectExpression', 'ObjectPattern') ? object.properties : [];
  return properties.filter((item) => !is(item, 'SpreadElement')).map((item) => keyOf(item) ?? '');
}
