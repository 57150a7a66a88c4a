import type TS from 'typescript';
import { fileOf } from '../../kit/source-file.js';
import type { Node } from '../../kit/syntax.js';
import { rawType, typeAt } from './types.js';

// What the checker knows of an expression beyond its shape: whether it may be absent, and what tests have left of it.

/** Whether the checker sees `undefined` among an expression's values; undefined where it cannot tell. */
export function mayBeUndefined(node: Node): boolean | undefined {
  const { ts } = fileOf(node).project.oracle.load();
  const [type, { loose, unresolved }] = [rawType(node), typeAt(node)];
  if (!type || loose || unresolved) return undefined;
  return (type.isUnion() ? type.types : [type]).some(({ flags }) => (flags & ts.TypeFlags.Undefined) !== 0);
}

/** Whether the place where an expression stands asks for a type that has no `undefined`. */
export function refusesUndefined(node: Node): boolean {
  const { oracle } = fileOf(node).project;
  const { ts, checker } = oracle.load();
  const found = oracle.nodeOf(node);
  const type = found && ts.isExpression(found) ? checker.getContextualType(found) : undefined;
  return type !== undefined && !checker.isTypeAssignableTo(checker.getUndefinedType(), type);
}

/** The strings that are left of a name's or a member's type, if tests on the way have ruled out some. */
export function narrowedWords(node: Node): string[] {
  const { oracle } = fileOf(node).project;
  const { checker } = oracle.load();
  const wordsOf = (type: TS.Type | undefined): string[] =>
    (type?.isUnion() ? type.types : [type]).flatMap((member) => (member?.isStringLiteral() ? member.value : []));
  const found = oracle.nodeOf(node);
  const symbol = found && checker.getSymbolAtLocation(found);
  const left = wordsOf(rawType(node));
  return symbol && left.length < wordsOf(checker.getTypeOfSymbol(symbol)).length ? left : [];
}

export const isUnknown = (node: Node): boolean =>
  rawType(node) === fileOf(node).project.oracle.load().checker.getUnknownType();

/** Whether narrowing has left an expression with no possible value. */
export function isNever(node: Node): boolean {
  return rawType(node) === fileOf(node).project.oracle.load().checker.getNeverType();
}
