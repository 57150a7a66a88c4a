import type * as t from '@babel/types';
import { contains, startOf } from '../../edits.js';
import {
  ancestorsOf,
  closest,
  FUNCTIONS,
  type FunctionNode,
  is,
  type Node,
  parentOf,
  userOf,
  within,
} from './nodes.js';
import { fileOf } from './source-file.js';

export function statementsIn(block: Node | undefined): Node[] {
  if (is(block, 'SwitchCase')) return block.consequent;
  return is(block, 'Program', 'BlockStatement') ? block.body : [];
}

/** The statements that hold a node and stand in a list of statements, innermost first. */
export const statementsAround = (node: Node): Node[] =>
  [node, ...ancestorsOf(node)].filter((at) => siblingsOf(at).includes(at));

export const statementOf = (node: Node): Node => statementsAround(node)[0] ?? node;
export const blockOf = (node: Node): Node | undefined => parentOf(statementOf(node));
export const functionOf = (node: Node): FunctionNode | undefined => closest(node, ...FUNCTIONS);

export const bySourceOrder = (a: Node, b: Node): number => startOf(a) - startOf(b);

export const isInside = (node: Node, holders: readonly Node[]): boolean =>
  holders.some((holder) => contains(holder, node) && fileOf(holder) === fileOf(node));

/** The statement that consists of an expression, with at most an `await` or a `void` before it. */
export function soleStatement(node: Node): t.ExpressionStatement | undefined {
  const user = userOf(node);
  if (is(user, 'AwaitExpression') || (is(user, 'UnaryExpression') && user.operator === 'void'))
    return soleStatement(user);
  return is(user, 'ExpressionStatement') ? user : undefined;
}

/** Whether code awaits in the function that holds it. */
export const awaits = (code: readonly Node[]): boolean =>
  code.some((root) =>
    within(root, 'AwaitExpression', 'ForOfStatement').some(
      (node) => (is(node, 'AwaitExpression') || node.await) && functionOf(node) === functionOf(root),
    ),
  );

/** The list that a statement stands in, itself included. */
export const siblingsOf = (statement: Node): Node[] => statementsIn(parentOf(statement));

export const othersBeside = (statement: Node): Node[] => siblingsOf(statement).filter((other) => other !== statement);

/** The declaration that holds a declarator and no other. */
export function soleDeclaration(declarator: Node | undefined): t.VariableDeclaration | undefined {
  const list = declarator && parentOf(declarator);
  return is(list, 'VariableDeclaration') && list.declarations.length === 1 ? list : undefined;
}
