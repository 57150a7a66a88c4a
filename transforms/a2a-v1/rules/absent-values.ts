import { between, startOf } from '../../kit/edits.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isEquality, isTested } from '../../kit/js/syntax/expressions.js';
import {
  calleeName,
  is,
  isCall,
  isRepeatable,
  isWritten,
  keyOf,
  type Node,
  type NodeOf,
  parentOf,
  stringOf,
  unwrap,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { comparedWith, isCondition, referenceText } from '../model/conditions.js';
import { emptyValueOf, emptyValueRead } from '../model/empty-values.js';
import { isNothing, readsIn } from '../model/syntax.js';
import { emptyAsAbsent, fallBackOnEmpty, operandsAround } from '../rewrite/absent-strings.js';
import { asOperand, inFileStyle, replaceWithOperation } from '../rewrite/edits.js';

function endOfOptionalChain(link: Node): Node {
  const next = parentOf(link);
  const continues = is(next, 'OptionalMemberExpression', 'OptionalCallExpression') && next.start === link.start;
  return continues ? endOfOptionalChain(next) : link;
}

function emptyListAsAbsent(context: RuleContext, read: Node): void {
  const file = fileOf(read);
  const [user, other] = [userOf(read), comparedWith(read)];
  // `list?.join() ?? fallback` used the fallback for an absent list.
  const end = endOfOptionalChain(read);
  const choice = parentOf(end);
  const isEmptyToo = isCall(end) ? calleeName(end) === 'join' : parentOf(read) === end && keyOf(end) === 'length';
  if (isEmptyToo && is(choice, 'LogicalExpression') && choice.operator === '??')
    return fallBackOnEmpty(context, choice, end);
  const length = `${file.typed && !is(read, 'OptionalMemberExpression') ? '' : '?'}.length`;
  if (isEquality(user) && other && isNothing(other))
    return context.edit(user, [user.operator.startsWith('=') ? '!' : '!!', read, length]);
  if (is(user, 'LogicalExpression') && user.left === read && user.operator !== '&&' && !isCondition(user)) {
    const fallback = unwrap(user.right);
    if (!is(fallback, 'ArrayExpression') || fallback.elements.length > 0)
      replaceWithOperation(context, user, [read, length, ' ? ', read, ' : ', user.right]);
    return;
  }
  // `list && list.length` asks the right question already.
  const asksLength = isReadLater(is(user, 'UnaryExpression') ? user : read, `${referenceText(read)}.length`);
  if (!isCondition(read) || asksLength) return;
  // Where `list && view` is itself a value, a length of 0 would be shown.
  context.edit(read, ['', read, isTested(read) ? length : `${length} > 0`]);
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

/** `'taskId' in message` held only if the message had one, and now always does. */
function testForContent(context: RuleContext, test: NodeOf<'BinaryExpression'>): void {
  const [file, key = ''] = [fileOf(test), stringOf(test.left)];
  const empty = isRepeatable(test.right) ? emptyValueOf(test.right, key) : undefined;
  if (empty !== "''" && empty !== '[]') return;
  if (isReadLater(test, `${referenceText(test.right)}.${key}`)) return;
  const hasContent = empty === '[]' ? '.length > 0' : inFileStyle(file, " !== ''");
  const both = [test, ' && ', asOperand(test.right), `.${key}${hasContent}`];
  const user = parentOf(test);
  if (is(user, 'LogicalExpression') && user.operator === '&&') context.edit(test, both);
  else replaceWithOperation(context, test, both);
}

export const absentValues = defineRule({
  id: 'a2a-v1/absent-values',
  title: 'Absent strings and lists are empty, not `undefined`',
  why: "A field that was left out reads `''` or `[]` in 1.x. A `??` fallback would never apply, and a test of a list would always pass.",
  before: "const name = artifact.name ?? 'untitled';\nif (task.artifacts) show(task);",
  after: "const name = artifact.name || 'untitled';\nif (task.artifacts.length) show(task);",
  run(file, context) {
    for (const read of readsIn(file)) {
      const empty = isWritten(read) ? undefined : emptyValueRead(read);
      if (empty === "''") emptyAsAbsent(context, read);
      if (empty === '[]') emptyListAsAbsent(context, read);
    }
    for (const test of file.match('BinaryExpression', { operator: 'in' })) testForContent(context, test);
    for (const { left, right } of file.match('AssignmentExpression', { operator: '??=' })) {
      const gap = between(left, right);
      if (emptyValueRead(left) === "''") context.edit(file.at(gap), file.textOf(gap).replace('??=', '||='));
    }
    for (const { left } of file.find('AssignmentPattern')) {
      if (is(left, 'Identifier') && emptyValueRead(left) === "''")
        context.report(
          left,
          'check',
          `An absent \`${left.name}\` is \`''\` in 1.x, so this default no longer applies. Fall back with \`||\` instead.`,
        );
    }
  },
});
