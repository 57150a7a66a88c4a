import type * as t from '@babel/types';
import { is, isRepeatable, type Member, memberOn, type Node } from '../../kit/js/syntax/nodes.js';

// Where 0.3 took several of a thing and 1.x takes one.

/** The property of an OAuth scheme's `flows` with its value, if there is just one and it is written out. */
export function soleFlowOf({ properties: [only, second] }: t.ObjectExpression): [Node, t.ObjectExpression] | undefined {
  return !second && is(only, 'ObjectProperty') && is(only.value, 'ObjectExpression') ? [only, only.value] : undefined;
}

/** The item of a webhook's `schemes`, if it lists just one. */
export function soleSchemeOf({ value }: t.ObjectProperty): Node | undefined {
  const [only, second] = is(value, 'ArrayExpression') ? value.elements : [];
  return only && !second && !is(only, 'SpreadElement') ? only : undefined;
}

/** Whether a list of the one `scheme` can stand in for a read of `schemes`. In a `?.` chain the owner is written twice. */
export const canListScheme = (read: Member): boolean =>
  is(read, 'MemberExpression') || (memberOn(read) !== undefined && isRepeatable(read.object));
