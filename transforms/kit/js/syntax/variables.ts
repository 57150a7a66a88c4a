import type * as t from '@babel/types';
import { contains } from '../../edits.js';
import type { FunctionNode, Node } from './nodes.js';
import { ancestorsOf, closest, is, isFunction, isWritten, parametersOf, parentOf, userOf } from './nodes.js';
import { declarationOf, referencesTo } from './scope.js';

/** The name that declares what an identifier stands for. */
export function bindingOf(node: Node | null | undefined): t.Identifier | undefined {
  const declaration = is(node, 'Identifier') ? declarationOf(node) : undefined;
  return is(declaration, 'Identifier') ? declaration : undefined;
}

/** The node around a name's declaration, such as its declarator or its function. */
export function declarerOfName(name: Node): Node | undefined {
  const id = bindingOf(name);
  return id && parentOf(id);
}

/** Every use of what an identifier stands for. */
export function usesOfName(name: Node): Node[] {
  const id = bindingOf(name);
  return id ? referencesTo(id) : [];
}

/** What a name is given where it is declared, by itself or in a pattern. */
export function declaratorOf(id: Node): t.VariableDeclarator | undefined {
  const declarator = closest(id, 'VariableDeclarator');
  return declarator && contains(declarator.id, id) ? declarator : undefined;
}

/** The name that a declarator declares, unless it is a pattern. */
export const variableOf = (node: Node | undefined): t.Identifier | undefined =>
  is(node, 'VariableDeclarator') && is(node.id, 'Identifier') ? node.id : undefined;

/** What a variable starts as. Any other expression stands for itself. */
export function initialValueOf(node: Node): Node {
  const declarator = declarerOfName(node);
  return (is(declarator, 'VariableDeclarator') && declarator.init) || node;
}

export const writesTo = (id: t.Identifier): Node[] => referencesTo(id).filter(isWritten);

export const valuesAssignedTo = (id: t.Identifier): Node[] =>
  writesTo(id)
    .map(userOf)
    .flatMap((user) => (is(user, 'AssignmentExpression') ? user.right : []));

export function isExported(id: t.Identifier): boolean {
  const [parent, grandparent, third] = ancestorsOf(id);
  const statement = is(parent, 'VariableDeclarator') ? third : grandparent;
  return (
    is(statement, 'ExportNamedDeclaration', 'ExportDefaultDeclaration') ||
    referencesTo(id).some((use) => is(parentOf(use), 'ExportSpecifier'))
  );
}

interface Parameter {
  readonly fn: FunctionNode;
  readonly index: number;
  /** The name, with its default if it has one. */
  readonly node: Node;
  readonly fallback: Node | undefined;
}

/** The parameter that a declared name is, outside any pattern. */
export function parameterOf(id: Node | undefined): Parameter | undefined {
  const parent = id && parentOf(id);
  const [node, fallback] = is(parent, 'AssignmentPattern') ? [parent, parent.right] : [id];
  const fn = node && parentOf(node);
  return node && isFunction(fn) ? { fn, index: parametersOf(fn).indexOf(node), node, fallback } : undefined;
}
