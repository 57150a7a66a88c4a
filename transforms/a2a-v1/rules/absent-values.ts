import { startOf } from '../../kit/edits.js';
import { isEquality, isTested as isOnlyTested } from '../../kit/expressions.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf, isBindingName } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import {
  calleeName,
  is,
  isCall,
  isRepeatable,
  isWritten,
  keyOf,
  MEMBERS,
  type Node,
  type NodeOf,
  parentOf,
  stringOf,
  unwrap,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { comparedWith, isKnownPresent, isTested, referenceText } from '../model/conditions.js';
import { emptyValueOf, emptyValueRead } from '../model/empty.js';
import { isNothing } from '../model/enums.js';
import { mayBeUndefined } from '../model/narrowed.js';
import { takenIn } from '../model/reads.js';
import { claimOf } from '../model/shapes.js';
import { replaceLoosely, styled, tight } from '../rewrite.js';
import { expectEmpty } from './expectations.js';

/** Makes a use of a string that is `''` when absent behave as it did when it was `undefined`. */
export function emptyAsAbsent(read: Node): void {
  const file = fileOf(read);
  const [user, whole, other] = [userOf(read), wrapped(read), comparedWith(read)];
  if (
    is(user, 'LogicalExpression') &&
    user.operator === '??' &&
    (user.left === whole || is(parentOf(user), 'LogicalExpression'))
  )
    return toOr(user, read);
  if (isEquality(user) && other && isNothing(other))
    return file.replace(user, [user.operator.startsWith('=') ? '!' : '!!', read]);
  const intoSdk = is(user, 'ObjectProperty')
    ? claimOf(parentOf(user)) !== undefined
    : is(user, 'AssignmentExpression') && emptyValueRead(user.left) !== undefined;
  const escapes =
    is(
      user,
      'VariableDeclarator',
      'ReturnStatement',
      'ObjectProperty',
      'AssignmentExpression',
      'ArrowFunctionExpression',
      'ConditionalExpression',
    ) ||
    (is(user, 'LogicalExpression') && user.operator === '??') ||
    isCall(user);
  if (
    escapes &&
    !intoSdk &&
    whole === read &&
    !isTested(read) &&
    !isKnownPresent(read) &&
    mayBeUndefined(read) !== false
  )
    replaceLoosely(read, [read, ' || undefined']);
}

/** `??` may not be mixed with `||`, so in a longer chain the operand turns `''` back into `undefined` instead. */
function toOr(logical: Extract<Node, { type: 'LogicalExpression' }>, read: Node): void {
  const file = fileOf(logical);
  const chain = operandsAround(logical);
  if (chain.length === 2 && /^(0|''|"")$/.test(file.textOf(logical.right))) return;
  if (chain.length > 2) return file.wrap(read, '(', ' || undefined)');
  const gap = { start: logical.left.end, end: logical.right.start };
  file.replace(gap, file.textOf(gap).replace('??', '||'));
}

function emptyListAsAbsent(read: Node): void {
  const file = fileOf(read);
  const [user, other] = [userOf(read), comparedWith(read)];
  // `list?.join() ?? fallback` used the fallback for an absent list.
  let end = read;
  for (
    let at = parentOf(end);
    is(at, 'OptionalMemberExpression', 'OptionalCallExpression') && at.start === read.start;
    at = parentOf(at)
  )
    end = at;
  const choice = parentOf(end);
  const isEmptyToo = isCall(end) ? calleeName(end) === 'join' : parentOf(read) === end && keyOf(end) === 'length';
  if (isEmptyToo && is(choice, 'LogicalExpression') && choice.operator === '??') return toOr(choice, end);
  const length = `${file.typed && !is(read, 'OptionalMemberExpression') ? '' : '?'}.length`;
  if (isEquality(user) && other && isNothing(other))
    return file.replace(user, [user.operator.startsWith('=') ? '!' : '!!', read, length]);
  if (is(user, 'LogicalExpression') && user.left === read && user.operator !== '&&' && !isTested(user)) {
    const fallback = unwrap(user.right);
    if (!is(fallback, 'ArrayExpression') || fallback.elements.length > 0)
      replaceLoosely(user, [read, length, ' ? ', read, ' : ', user.right]);
    return;
  }
  // `list && list.length` asks the right question already.
  const asksLength = isReadLater(is(user, 'UnaryExpression') ? user : read, `${referenceText(read)}.length`);
  if (!isTested(read) || asksLength) return;
  // Where `list && view` is itself a value, a length of 0 would be shown.
  file.wrap(read, '', isOnlyTested(read) ? length : `${length} > 0`);
}

/** Whether a later operand in a test's chain of logical operators names a reference. */
function isReadLater(test: Node, reference: string): boolean {
  const textOf = (operand: Node): string =>
    fileOf(test)
      .textOf(operand)
      .replace(/[\s?!]/g, '');
  return operandsAround(test).some(
    (operand) => startOf(operand) > startOf(test) && textOf(operand).includes(reference),
  );
}

/** The operands of the chain of logical operators that a node is part of. */
function operandsAround(node: Node): Node[] {
  const operands = (at: Node): Node[] => (is(at, 'LogicalExpression') ? [...operands(at.left), at.right] : [at]);
  let top = node;
  for (let at = parentOf(top); is(at, 'LogicalExpression'); at = parentOf(at)) top = at;
  return operands(top);
}

/** Whether a name was destructured with a default, which `destructuring` has made apply to the empty value. */
function isRedeclared(name: Node): boolean {
  const withDefault = is(name, 'Identifier') ? parentOf(declarationOf(name) ?? name) : undefined;
  return is(withDefault, 'AssignmentPattern') && takenIn(fileOf(name)).has(parentOf(withDefault) ?? name);
}

/** `'taskId' in message` held only if the message had one, and now always does. */
function askForContent(test: NodeOf<'BinaryExpression'>): void {
  const [file, key = ''] = [fileOf(test), stringOf(test.left)];
  const empty = isRepeatable(test.right) ? emptyValueOf(test.right, key) : undefined;
  if (empty !== "''" && empty !== '[]') return;
  if (isReadLater(test, `${referenceText(test.right)}.${key}`)) return;
  const both = [test, ' && ', tight(test.right), `.${key}${empty === '[]' ? '.length > 0' : styled(file, " !== ''")}`];
  const user = parentOf(test);
  if (is(user, 'LogicalExpression') && user.operator === '&&') file.replace(test, both);
  else replaceLoosely(test, both);
}

export const absentValues = defineRule({
  id: 'a2a-v1/absent-values',
  title: 'Absent strings and lists are empty, not `undefined`',
  why: "A field that was left out reads `''` or `[]` in 1.x. A `??` fallback would never apply, and a test of a list would always pass.",
  before: "const name = artifact.name ?? 'untitled';\nif (task.artifacts) show(task);",
  after: "const name = artifact.name || 'untitled';\nif (task.artifacts.length) show(task);",
  run(file) {
    const names = file.find('Identifier').filter((name) => isBindingName(name) && declarationOf(name) !== name);
    for (const read of [...file.find(...MEMBERS), ...names]) {
      const empty = isWritten(read) || isRedeclared(read) ? undefined : emptyValueRead(read);
      if (empty && expectEmpty(read, empty)) continue;
      if (empty === "''") emptyAsAbsent(read);
      if (empty === '[]') emptyListAsAbsent(read);
    }
    for (const test of file.find('BinaryExpression')) if (test.operator === 'in') askForContent(test);
    for (const { left, right, operator } of file.find('AssignmentExpression')) {
      const gap = { start: left.end, end: right.start };
      if (operator === '??=' && emptyValueRead(left) === "''")
        file.replace(gap, file.textOf(gap).replace('??=', '||='));
    }
    for (const { left } of file.find('AssignmentPattern')) {
      if (is(left, 'Identifier') && emptyValueRead(left) === "''" && !isRedeclared(left))
        file.followUp(
          left,
          'check',
          `An absent \`${left.name}\` is \`''\` in 1.x, so this default no longer applies. Fall back with \`||\` instead.`,
        );
    }
  },
});
