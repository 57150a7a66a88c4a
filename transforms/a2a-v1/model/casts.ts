import type * as t from '@babel/types';
import { loose } from '../../kit/js/syntax/expressions.js';
import { is, isWritten, keyOf, memberOn, type Node, unwrap, userOf, wrapped } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { initialValueOf, variableOf } from '../../kit/js/syntax/variables.js';
import { PARTS } from './schema.js';
import { keyAskedBy } from './syntax.js';
import { typeAt } from './types.js';

/** The cast that gives a value its type: written on it, or on what a variable starts as. */
export function castOf(node: Node): t.TSAsExpression | undefined {
  const source = loose(initialValueOf(node));
  return is(source, 'TSAsExpression') ? source : undefined;
}

function readsText(use: Node): boolean {
  const member = memberOn(use);
  if (member) return /^(kind|text)$/.test(keyOf(member) ?? '') && !isWritten(member);
  return keyAskedBy(userOf(use)) === 'text';
}

/**
 * Whether a cast hides one of the SDK's parts only to get at its `kind` or `text`, as `(part as { text: string }).text`
 * does. It can go, and the reads are rewritten like any others.
 */
export function isCastToReadText(cast: t.TSAsExpression): boolean {
  if (loose(wrapped(cast)) !== cast) return false;
  const id = variableOf(userOf(cast));
  const uses = id && !id.typeAnnotation ? referencesTo(id) : [cast];
  if (uses.length === 0 || !uses.every(readsText)) return false;
  const { shapes, own } = typeAt(unwrap(cast));
  const isPart = shapes.includes('TextPart') && shapes.every((shape) => PARTS.includes(shape)) && own.length === 0;
  return isPart && typeAt(cast).shapes.length === 0;
}

/** The part that an expression peeks at. */
export function partBehindCast(node: Node): Node | undefined {
  const cast = castOf(node);
  return cast && isCastToReadText(cast) ? unwrap(cast) : undefined;
}
