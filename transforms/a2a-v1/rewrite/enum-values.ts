import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { loose } from '../../kit/js/syntax/expressions.js';
import {
  callOf,
  is,
  isFunction,
  isMember,
  isWritten,
  MEMBERS,
  type Node,
  parentOf,
} from '../../kit/js/syntax/nodes.js';
import { isBindingName } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { helperCall } from '../helpers/modules.js';
import { replaceWithOperation } from './edits.js';

export const ENUM_HELPERS = {
  TaskState: { word: 'stateName', number: 'toTaskState', type: 'StateName' },
  Role: { word: 'roleName', number: 'toRole', type: 'RoleName' },
} as const;

/** The expressions that give a value of their own, rather than choosing between others. */
export function valuesIn(file: SourceFile): Node[] {
  const declares = (node: Node, parent: Node | undefined): boolean =>
    (parent !== undefined && 'id' in parent && parent.id === node) ||
    (isFunction(parent) && parent.body !== node) ||
    (is(parent, 'AssignmentPattern') && parent.left === node) ||
    (is(parent, 'ObjectProperty') && is(parentOf(parent), 'ObjectPattern')) ||
    /^(Import|Export)\w*Specifier$|^TS(TypeReference|TypeQuery|QualifiedName|TypePredicate)$/.test(parent?.type ?? '');
  const names = file.find('Identifier').filter((name) => isBindingName(name) && !declares(name, parentOf(name)));
  return [...names, ...file.find(...MEMBERS, 'CallExpression', 'OptionalCallExpression')].filter(
    (node) => !isWritten(node) && !callOf(node),
  );
}

export function convertWith(context: RuleContext, node: Node, name: string, cast = ''): void {
  const file = fileOf(node);
  const next = parentOf(node);
  const continues = isMember(node) && is(next, 'OptionalMemberExpression') && !next.optional;
  const call = helperCall(file, name, loose(node));
  if (cast) replaceWithOperation(context, node, [call, cast]);
  else replaceValue(context, node, [call, continues ? '?' : '']);
}
