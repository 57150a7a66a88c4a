import { between } from '../../kit/edits.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { isEquality } from '../../kit/js/syntax/expressions.js';
import type { NodeOf } from '../../kit/js/syntax/nodes.js';
import { is, isCall, type Node, parentOf, userOf, wrapped } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { comparedWith, isCondition, isKnownPresent } from '../model/conditions.js';
import { emptyValueRead } from '../model/empty-values.js';
import { mayBeUndefined } from '../model/narrowed-types.js';
import { sdkLiteralOf } from '../model/shapes.js';
import { isNothing } from '../model/syntax.js';
import { replaceWithOperation } from './edits.js';

const TAKE_A_VALUE = [
  'VariableDeclarator',
  'ReturnStatement',
  'ObjectProperty',
  'AssignmentExpression',
  'ArrowFunctionExpression',
  'ConditionalExpression',
] as const;

/** Makes a use of a string that is `''` when absent behave as it did when it was `undefined`. */
export function emptyAsAbsent(context: RuleContext, read: Node): void {
  const [user, whole, other] = [userOf(read), wrapped(read), comparedWith(read)];
  const fallsBack = is(user, 'LogicalExpression') && user.operator === '??';
  if (fallsBack && (user.left === whole || is(parentOf(user), 'LogicalExpression')))
    return fallBackOnEmpty(context, user, read);
  if (isEquality(user) && other && isNothing(other))
    return context.edit(user, [user.operator.startsWith('=') ? '!' : '!!', read]);
  const intoSdk = is(user, 'ObjectProperty')
    ? sdkLiteralOf(parentOf(user)) !== undefined
    : is(user, 'AssignmentExpression') && emptyValueRead(user.left) !== undefined;
  const escapes = is(user, ...TAKE_A_VALUE) || fallsBack || isCall(user);
  if (!escapes || intoSdk || whole !== read || isCondition(read) || isKnownPresent(read)) return;
  if (mayBeUndefined(read) !== false) replaceWithOperation(context, read, [read, ' || undefined']);
}

/** `??` may not be mixed with `||`, so in a longer chain the operand turns `''` back into `undefined` instead. */
export function fallBackOnEmpty(context: RuleContext, logical: NodeOf<'LogicalExpression'>, read: Node): void {
  const file = fileOf(logical);
  const chain = operandsAround(logical);
  if (chain.length === 2 && /^(0|''|"")$/.test(file.textOf(logical.right))) return;
  if (chain.length > 2) return context.edit(read, ['(', read, ' || undefined)']);
  const gap = between(logical.left, logical.right);
  context.edit(file.at(gap), file.textOf(gap).replace('??', '||'));
}

/** The operands of the chain of logical operators that a node is part of. */
export function operandsAround(node: Node): Node[] {
  const operands = (at: Node): Node[] => (is(at, 'LogicalExpression') ? [...operands(at.left), at.right] : [at]);
  let top = node;
  for (let at = parentOf(top); is(at, 'LogicalExpression'); at = parentOf(at)) top = at;
  return operands(top);
}
