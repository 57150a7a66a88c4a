import type * as t from '@babel/types';
import { contains, startOf } from '../../kit/edits.js';
import { declarationOf, isBindingName, isNameInUse, lookUp, referencesTo } from '../../kit/scope.js';
import { fileOf, perFile, type SourceFile } from '../../kit/source-file.js';
import {
  ancestorsOf,
  calleeName,
  callOf,
  closest,
  FUNCTIONS,
  type FunctionNode,
  is,
  isCall,
  isMember,
  isWritten,
  keyOf,
  memberOn,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
  userOf,
  within,
} from '../../kit/syntax.js';

export function statementsIn(block: Node | undefined): Node[] {
  if (is(block, 'SwitchCase')) return block.consequent;
  return is(block, 'Program', 'BlockStatement') ? block.body : [];
}

/** The statements that hold a node and stand in a list of statements, innermost first. */
export const statementsAround = (node: Node): Node[] =>
  [node, ...ancestorsOf(node)].filter((at) => statementsIn(parentOf(at)).includes(at));

export const statementOf = (node: Node): Node => statementsAround(node)[0] ?? node;
export const blockOf = (node: Node): Node | undefined => parentOf(statementOf(node));
export const functionOf = (node: Node): FunctionNode | undefined => closest(node, ...FUNCTIONS);

export const isInside = (node: Node, holders: readonly Node[]): boolean =>
  holders.some((holder) => contains(holder, node) && fileOf(holder) === fileOf(node));

/** The expression inside any parentheses, casts and `await`. */
export function awaited(node: Node): Node {
  const inner = unwrap(node);
  return is(inner, 'AwaitExpression') ? awaited(inner.argument) : inner;
}

/** What a chain of members and calls starts from: `a` in `a.b().c`. */
export function rootOf(node: Node): Node {
  const inner = awaited(node);
  if (isMember(inner)) return rootOf(inner.object);
  const receiver = isCall(inner) && !is(inner, 'NewExpression') ? receiverOf(inner) : undefined;
  return receiver ? rootOf(receiver) : inner;
}

/** The whole chain of members and calls that starts from a node, and the names along it. */
export function chainFrom(node: Node, keys: readonly string[] = []): { end: Node; keys: readonly string[] } {
  const member = memberOn(node);
  if (member) return chainFrom(member, [...keys, keyOf(member) ?? '']);
  const call = callOf(node);
  return call ? chainFrom(call, keys) : { end: node, keys };
}

/** The statement that consists of an expression, with at most an `await` or a `void` before it. */
export function soleStatement(node: Node): t.ExpressionStatement | undefined {
  const user = userOf(node);
  if (is(user, 'AwaitExpression') || (is(user, 'UnaryExpression') && user.operator === 'void'))
    return soleStatement(user);
  return is(user, 'ExpressionStatement') ? user : undefined;
}

export const namesIn = (node: Node): t.Identifier[] => within(node, 'Identifier').filter(isBindingName);

export function bindingOf(node: Node): t.Identifier | undefined {
  const declaration = is(node, 'Identifier') ? declarationOf(node) : undefined;
  return is(declaration, 'Identifier') ? declaration : undefined;
}

/** What a name is given where it is declared, by itself or in a pattern. */
export const declaratorOf = (id: Node): t.VariableDeclarator | undefined => {
  const declarator = closest(id, 'VariableDeclarator');
  return declarator && contains(declarator.id, id) ? declarator : undefined;
};

export const writesTo = (id: t.Identifier): Node[] => referencesTo(id).filter(isWritten);

/** The names, and `this`, that some code takes from around it. */
export function freeIn(code: readonly Node[]): Node[] {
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

export function isLogged(node: Node): boolean {
  const statement = statementOf(node);
  return ancestorsOf(node).some((call) => {
    if (!isCall(call) || !contains(statement, call) || contains(call.callee, node)) return false;
    return /^(log\w*|info|debug|warn|error|trace|verbose|sendLoggingMessage)$/.test(calleeName(call) ?? '');
  });
}

const claimed = perFile(() => new Set<string>());

/** The first of some names that nothing in these files uses or has been given. */
export function newName(files: readonly SourceFile[], first: string, ...others: string[]): string {
  const choices = [first, ...others];
  for (let index = 0; ; index++) {
    const name = choices[index] ?? `${first}${index - choices.length + 2}`;
    if (files.some((file) => claimed(file).has(name) || isNameInUse(file.program, name))) continue;
    for (const file of files) claimed(file).add(name);
    return name;
  }
}
