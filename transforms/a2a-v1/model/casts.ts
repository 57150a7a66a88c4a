import type * as t from '@babel/types';
import { loose } from '../../kit/expressions.js';
import { declarationOf, referencesTo } from '../../kit/scope.js';
import {
  is,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  parentOf,
  stringOf,
  unwrap,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { PARTS } from './schema.js';
import { typeAt } from './types.js';

/** The cast that gives a value its type: written on it, or on what a variable starts as. */
export function castOf(node: Node): t.TSAsExpression | undefined {
  const declarator = is(node, 'Identifier') ? parentOf(declarationOf(node) ?? node) : undefined;
  const source = loose(is(declarator, 'VariableDeclarator') ? (declarator.init ?? node) : node);
  return is(source, 'TSAsExpression') ? source : undefined;
}

function readsText(use: Node): boolean {
  const [member, test] = [memberOn(use), userOf(use)];
  if (member) return /^(kind|text)$/.test(keyOf(member) ?? '') && !isWritten(member);
  return is(test, 'BinaryExpression') && test.operator === 'in' && stringOf(test.left) === 'text';
}

/**
 * Whether a cast hides one of the SDK's parts only to get at its `kind` or `text`, as `(part as { text: string }).text`
 * does. It can go, and the reads are rewritten like any others.
 */
export function isPeek(cast: t.TSAsExpression): boolean {
  if (loose(wrapped(cast)) !== cast) return false;
  const user = userOf(cast);
  const id =
    is(user, 'VariableDeclarator') && is(user.id, 'Identifier') && !user.id.typeAnnotation ? user.id : undefined;
  const uses = id ? referencesTo(id) : [cast];
  if (uses.length === 0 || !uses.every(readsText)) return false;
  const { shapes, own } = typeAt(unwrap(cast));
  const isPart = shapes.includes('TextPart') && shapes.every((shape) => PARTS.includes(shape)) && own.length === 0;
  return isPart && typeAt(cast).shapes.length === 0;
}

/** The part that an expression peeks at. */
export function peekedAt(node: Node): Node | undefined {
  const cast = castOf(node);
  return cast && isPeek(cast) ? unwrap(cast) : undefined;
}
