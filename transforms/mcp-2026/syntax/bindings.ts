import type * as t from '@babel/types';
import { startOf } from '../../kit/edits.js';
import { closest, FUNCTIONS, is, isFunction, type Node, parentOf, within } from '../../kit/js/syntax/nodes.js';
import { declarationOf, freeName, isNameInUse, lookUp, namesIn } from '../../kit/js/syntax/scope.js';
import { fileOf, perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { functionOf, isInside } from '../../kit/js/syntax/statements.js';
import { declaratorOf, valuesAssignedTo, writesTo } from '../../kit/js/syntax/variables.js';

/** The names, and `this`, that some code takes from around it. */
export function outerNamesIn(code: readonly Node[]): Node[] {
  const isOuter = (node: Node | undefined): boolean => node !== undefined && !isInside(node, code);
  return code.flatMap((node) => [
    ...namesIn(node).filter((name) => isOuter(declarationOf(name))),
    ...within(node, 'ThisExpression').filter((self) => isOuter(thisScopeOf(self))),
  ]);
}

const thisScopeOf = (node: Node): Node | undefined =>
  closest(node, ...FUNCTIONS.filter((type) => type !== 'ArrowFunctionExpression'), 'ClassProperty', 'Program');

/** Whether a name, or `this`, would mean the same in code put before a statement, and have its value by then. */
export function isAvailableAt(use: Node, place: Node): boolean {
  if (fileOf(use) !== fileOf(place)) return false;
  if (!is(use, 'Identifier')) return thisScopeOf(use) === thisScopeOf(place);
  const id = declarationOf(use);
  const scope = parentOf(place) ?? place;
  if (id !== lookUp(scope, use.name, 'value') && id !== lookUp(scope, use.name, 'type')) return false;
  if (!is(id, 'Identifier') || !declaratorOf(id) || !functionOf(id) || functionOf(id) !== functionOf(place))
    return true;
  return [id, ...writesTo(id)].every((given) => startOf(given) < startOf(place));
}

export const firstOutOfReach = (uses: readonly Node[], place: Node): Node | undefined =>
  uses.find((use) => !isAvailableAt(use, place));

const reservedNames = perFile(() => new Set<string>());

/** The first of some names that nothing in these files uses or has been given. */
export function reserveName(files: readonly SourceFile[], first: string, ...others: string[]): string {
  const isTaken = (name: string): boolean =>
    files.some((file) => reservedNames(file).has(name) || isNameInUse(file.program, name));
  const name = [first, ...others].find((choice) => !isTaken(choice)) ?? freeName(first, isTaken);
  for (const file of files) reservedNames(file).add(name);
  return name;
}

/** What a variable is given, where it is declared and later. */
export const valuesOf = (id: t.Identifier): Node[] =>
  [declaratorOf(id)?.init ?? [], ...valuesAssignedTo(id)].flat().filter((value) => !isFunction(value));
