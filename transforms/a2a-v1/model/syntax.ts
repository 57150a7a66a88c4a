import type * as t from '@babel/types';
import {
  is,
  isFunction,
  isNamed,
  isUndefined,
  type Node,
  parentOf,
  propertyOf,
  stringOf,
  unwrap,
} from '../../kit/js/syntax/nodes.js';
import { declarationOf, isBindingName } from '../../kit/js/syntax/scope.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';

// Questions about syntax alone.

export const propertyAt = (literal: Node, key: string): t.ObjectProperty | undefined => {
  const property = propertyOf(literal, key);
  return is(property, 'ObjectProperty') ? property : undefined;
};

export function itemType(type: Node | undefined): Node | undefined {
  if (is(type, 'TSTypeOperator')) return itemType(type.typeAnnotation);
  if (is(type, 'TSArrayType')) return type.elementType;
  const isList =
    is(type, 'TSTypeReference') &&
    is(type.typeName, 'Identifier') &&
    /^(Readonly)?(Array|Set)$/.test(type.typeName.name);
  return isList ? type.typeParameters?.params[0] : undefined;
}

export const isNothing = (node: Node): boolean => isUndefined(node) || is(unwrap(node), 'NullLiteral');

export const isConstAssertion = (node: Node | undefined): boolean =>
  is(node, 'TSAsExpression') &&
  is(node.typeAnnotation, 'TSTypeReference') &&
  isNamed(node.typeAnnotation.typeName, 'const');

/** The members of a file, and the uses of its names. */
export const readsIn = (file: SourceFile): Node[] => [
  ...file.members,
  ...file.find('Identifier').filter((name) => isBindingName(name) && declarationOf(name) !== name),
];

/** The key that a test `'key' in value` asks for. */
export const keyAskedBy = (test: Node | undefined): string | undefined =>
  is(test, 'BinaryExpression') && test.operator === 'in' ? stringOf(test.left) : undefined;

/** `value` in `target = value`. */
export function valueAssignedAt(target: Node): Node | undefined {
  const user = parentOf(target);
  return is(user, 'AssignmentExpression') && user.left === target && user.operator === '=' ? user.right : undefined;
}

export const returnTypeOf = (fn: Node | undefined): Node | undefined =>
  isFunction(fn) && is(fn.returnType, 'TSTypeAnnotation') ? fn.returnType.typeAnnotation : undefined;

/** What an object literal spreads. */
export const spreadInto = (literal: t.ObjectExpression): Node[] =>
  literal.properties.flatMap((item) => (is(item, 'SpreadElement') ? item.argument : []));
