import type * as t from '@babel/types';
import { lazily, remembered } from '../../lazily.js';
import {
  append,
  CLASSES,
  closest,
  FUNCTIONS,
  is,
  isFunction,
  keyOf,
  linksOf,
  type Node,
  nameOf,
  parentOf,
  within,
} from './nodes.js';
import { fileOf, perText } from './source-file.js';

// Babel's own scopes have no room for types, and miss enums, parameter properties and type parameters.

/** TypeScript lets a value and a type share a name. */
export type Space = 'value' | 'type';
export type Name = t.Identifier | t.JSXIdentifier;

const BLOCKS = [
  'Program',
  'BlockStatement',
  'TSModuleBlock',
  'StaticBlock',
  'SwitchStatement',
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
] as const;

/** The identifiers that a parameter or a destructuring pattern binds. */
export function boundBy(pattern: Node | null | undefined): t.Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap(boundBy);
    case 'ArrayPattern':
      return pattern.elements.flatMap(boundBy);
    case 'ObjectProperty':
      return boundBy(pattern.value);
    case 'AssignmentPattern':
      return boundBy(pattern.left);
    case 'RestElement':
      return boundBy(pattern.argument);
    case 'TSParameterProperty':
      return boundBy(pattern.parameter);
    default:
      return [];
  }
}

const scopesOf = perText((file) => {
  const scopes: Record<Space, Map<Node | undefined, Map<string, Node>>> = { value: new Map(), type: new Map() };
  const declare = (scope: Node | undefined, ids: (t.Identifier | t.TSTypeParameter)[], ...spaces: Space[]): void => {
    for (const id of ids) {
      for (const space of spaces) {
        const names = remembered(scopes[space], scope, () => new Map<string, Node>());
        if (!names.has(id.name)) names.set(id.name, id);
      }
    }
  };
  const block = (node: Node): Node | undefined => closest(node, ...BLOCKS);

  for (const node of file.find('ImportSpecifier', 'ImportDefaultSpecifier', 'ImportNamespaceSpecifier')) {
    declare(block(node), [node.local], 'value', 'type');
  }
  for (const node of file.find('VariableDeclaration')) {
    const scope = node.kind === 'var' ? closest(node, ...FUNCTIONS, 'TSModuleBlock', 'Program') : block(node);
    for (const { id } of node.declarations) declare(scope, boundBy(id), 'value');
  }
  for (const node of file.find(...FUNCTIONS)) {
    declare(node, node.params.flatMap(boundBy), 'value');
    if ('id' in node) declare(is(node, 'FunctionDeclaration') ? block(node) : node, boundBy(node.id), 'value');
  }
  for (const node of file.find(...CLASSES, 'TSEnumDeclaration', 'TSModuleDeclaration', 'TSImportEqualsDeclaration')) {
    declare(is(node, 'ClassExpression') ? node : block(node), boundBy(node.id), 'value', 'type');
  }
  for (const node of file.find('TSInterfaceDeclaration', 'TSTypeAliasDeclaration'))
    declare(block(node), [node.id], 'type');
  for (const node of file.find('TSDeclareFunction')) declare(block(node), boundBy(node.id), 'value');
  for (const node of file.find('TSTypeParameterDeclaration')) declare(parentOf(node), node.params, 'type');
  for (const node of file.find('CatchClause')) declare(node, boundBy(node.param), 'value');
  return scopes;
});

/** The identifier (or type parameter) that declares a name, as seen from a node. Undefined for a global. */
export function lookUp(from: Node, name: string, space: Space): Node | undefined {
  const scopes = scopesOf(fileOf(from))[space];
  for (let at: Node | undefined = from; at; at = parentOf(at)) {
    const found = scopes.get(at)?.get(name);
    if (found) return found;
  }
  return undefined;
}

export function spaceOf(name: Node): Space {
  const parent = parentOf(name);
  switch (parent?.type) {
    case 'TSQualifiedName':
      return spaceOf(parent);
    case 'TSImportType':
      return is(parentOf(parent), 'TSTypeQuery') ? 'value' : 'type';
    case 'TSTypeReference':
    case 'TSExpressionWithTypeArguments':
      return 'type';
    default:
      return 'value';
  }
}

export function declarationOf(name: Name): Node | undefined {
  const links = linksOf(name);
  if (links.declaration === null) {
    const found = lookUp(name, name.name, spaceOf(name));
    links.declaration = found ?? (is(links.parent, 'ExportSpecifier') ? lookUp(name, name.name, 'type') : undefined);
  }
  return links.declaration;
}

/** Whether an identifier stands for a binding, rather than naming a property, a label or an export. */
export function isBindingName(name: Name): boolean {
  const parent = parentOf(name);
  if (!parent) return false;
  if ('key' in parent && parent.key === name) return 'computed' in parent && parent.computed === true;
  if ('property' in parent && parent.property === name) return 'computed' in parent && parent.computed;
  if ('label' in parent && parent.label === name) return false;
  switch (parent.type) {
    case 'TSQualifiedName':
      return (
        parent.left === name &&
        !closest(name, 'TSImportType', 'TSTypeReference', 'TSTypeQuery')?.type.includes('Import')
      );
    case 'ImportSpecifier':
      return parent.local === name;
    case 'ExportSpecifier':
      return parent.local === name && !closest(name, 'ExportNamedDeclaration')?.source;
    case 'TSImportType':
    case 'TSEnumMember':
    case 'JSXAttribute':
    case 'ExportNamespaceSpecifier':
    case 'PrivateName':
    case 'MetaProperty':
      return false;
    default:
      return isFunction(parent) || !isSignatureParameter(parent, name);
  }
}

function isSignatureParameter(parent: Node, name: Node): boolean {
  if ('parameters' in parent) return parent.parameters.some((parameter) => parameter === name);
  return is(parent, 'TSDeclareMethod', 'TSDeclareFunction') && parent.params.some((parameter) => parameter === name);
}

const namesOf = perText((file) => {
  const names = new Map<string, Name[]>();
  for (const name of file.find('Identifier', 'JSXIdentifier')) if (isBindingName(name)) append(names, name.name, name);
  return names;
});

/** Names that are spelt alike, by their declarations. A thousand callbacks may each have an `extra`. */
const usesAmong = lazily((names: readonly Name[]) => {
  const uses = new Map<Node | undefined, Name[]>();
  for (const name of names) if (declarationOf(name) !== name) append(uses, declarationOf(name), name);
  return uses;
});

/** Every use of a declared name in its file, assignments included. */
export function referencesTo(declaration: t.Identifier): Name[] {
  const names = namesOf(fileOf(declaration)).get(declaration.name);
  return names ? (usesAmong(names).get(declaration)?.slice() ?? []) : [];
}

/** Whether anything in a node's file declares or reads a name, so that a new binding could capture or be captured. */
export function isNameInUse(node: Node, name: string): boolean {
  const file = fileOf(node);
  return namesOf(file).has(name) || file.find('TSTypeParameter').some((parameter) => parameter.name === name);
}

/** The names that some code declares or reads. */
export const namesIn = (node: Node): t.Identifier[] => within(node, 'Identifier').filter(isBindingName);

/** The wanted name or, where that is taken, the first of `name2`, `name3`, … that is not. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}${count}`;
  return name;
}

/** A name for a new parameter that hides nothing from the code inside it. */
export const freeNameIn = (inside: Node, wanted: string): string =>
  freeName(wanted, (candidate) => namesIn(inside).some(({ name }) => name === candidate));

/** For a use of a name that an import or a pattern picks, what it is called where it is picked from. */
export function pickedNameOf(name: Name): string | undefined {
  const declaration = isBindingName(name) ? declarationOf(name) : undefined;
  const entry = declaration && declaration !== name ? parentOf(declaration) : undefined;
  if (is(entry, 'ImportSpecifier')) return nameOf(entry.imported);
  return is(entry, 'ObjectProperty') ? keyOf(entry) : undefined;
}
