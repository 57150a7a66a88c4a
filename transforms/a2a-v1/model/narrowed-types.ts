import type TS from 'typescript';
import type { Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { contextualType, rawType, typeAt } from './types.js';

// What the checker knows of an expression beyond its shape: whether it may be absent, and what tests have left of it.

/** Whether the checker sees `undefined` among an expression's values; undefined where it cannot tell. */
export function mayBeUndefined(node: Node): boolean | undefined {
  const { ts } = fileOf(node).project.typeChecker.load();
  const [type, { loose, unresolved }] = [rawType(node), typeAt(node)];
  if (!type || loose || unresolved) return undefined;
  return (type.isUnion() ? type.types : [type]).some(({ flags }) => (flags & ts.TypeFlags.Undefined) !== 0);
}

/** Whether the place where an expression stands asks for a type that has no `undefined`. */
export function refusesUndefined(node: Node): boolean {
  const { checker } = fileOf(node).project.typeChecker.load();
  const type = contextualType(node);
  return type !== undefined && !checker.isTypeAssignableTo(checker.getUndefinedType(), type);
}

/** The strings that are left of a name's or a member's type, if tests on the way have ruled out some. */
export function narrowedWords(node: Node): string[] {
  const { typeChecker } = fileOf(node).project;
  const { checker } = typeChecker.load();
  const wordsOf = (type: TS.Type | undefined): string[] =>
    (type?.isUnion() ? type.types : [type]).flatMap((member) => (member?.isStringLiteral() ? member.value : []));
  const found = typeChecker.nodeOf(node);
  const symbol = found && checker.getSymbolAtLocation(found);
  const left = wordsOf(rawType(node));
  return symbol && left.length < wordsOf(checker.getTypeOfSymbol(symbol)).length ? left : [];
}

/** Whether narrowing has left an expression with no possible value. */
export function isNever(node: Node): boolean {
  return rawType(node) === fileOf(node).project.typeChecker.load().checker.getNeverType();
}
