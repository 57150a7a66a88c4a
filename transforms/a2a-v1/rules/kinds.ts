import type * as t from '@babel/types';
import { contains } from '../../kit/edits.js';
import { gapBefore } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isEquality, loose } from '../../kit/js/syntax/expressions.js';
import {
  is,
  isCall,
  isMember,
  isNamed,
  isRepeatable,
  keyOf,
  type Member,
  memberOn,
  type Node,
  parentOf,
  returnsOf,
  stringOf,
  unwrap,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { usesOfName } from '../../kit/js/syntax/variables.js';
import { helper, helperCall } from '../helpers/modules.js';
import { comparedWith, referenceText } from '../model/conditions.js';
import { handleKeyTests, handleReads } from '../model/field-uses.js';
import { isNever, mayBeUndefined, refusesUndefined } from '../model/narrowed-types.js';
import { checksUndefined } from '../model/package-config.js';
import { EVENTS, KINDS, PARTS, shapeOfKind } from '../model/schema.js';
import { holds } from '../model/shapes.js';
import { returnTypeOf } from '../model/syntax.js';
import { typeAt } from '../model/types.js';
import { dotOf, replaceLink, replaceWithOperation } from '../rewrite/edits.js';
import { addThrowingDefault } from '../rewrite/switches.js';

const GUARDS: Readonly<Record<string, string>> = {
  text: 'isTextPart',
  data: 'isDataPart',
  file: 'isFilePart',
  message: 'isMessage',
  task: 'isTask',
  'status-update': 'isStatusUpdate',
  'artifact-update': 'isArtifactUpdate',
};

const kindReader = (subject: Node): string => (holds(subject, ...PARTS) ? 'partKind' : 'eventKind');

const isNarrowed = (part: Node): boolean => [1, 2].includes(typeAt(part).shapes.length);

/** A test of `content.$case` narrows the content alone, and only in its own function. Some code needs the part narrowed. */
function needsNarrowPart(test: Node, part: Node): boolean {
  if (!fileOf(test).typed) return false;
  const fn = functionOf(test);
  // The compiler infers a predicate from guards, and it narrows the part by each guard in a chain.
  let whole = test;
  for (let at = userOf(whole); is(at, 'LogicalExpression'); at = userOf(whole)) whole = at;
  if (fn && !fn.returnType && returnsOf(fn).some((result) => unwrap(result) === whole)) return true;
  if (is(returnTypeOf(fn), 'TSTypePredicate')) return false;
  return usesOfName(part).some(
    (use) => (!memberOn(use) || functionOf(use) !== fn) && !is(parentOf(use), 'TSAsExpression') && isNarrowed(use),
  );
}

function rewriteTest(context: RuleContext, test: Node, subject: Node, kind: string, negated: boolean, dot = '.'): void {
  const file = fileOf(test);
  if ((kind === 'text' || kind === 'data') && !needsNarrowPart(test, subject))
    return context.edit(test, [subject, dot, `content?.$case ${negated ? '!==' : '==='} ${file.quote(kind)}`]);
  const guard = helper(file, GUARDS[kind] ?? '');
  const fn = parentOf(test);
  const [parameter, second] = is(fn, 'ArrowFunctionExpression') && !fn.async && isCall(parentOf(fn)) ? fn.params : [];
  if (fn && !negated && !second && is(subject, 'Identifier') && isNamed(parameter, subject.name))
    context.edit(fn, guard);
  else context.edit(test, [negated ? '!' : '', guard, '(', loose(subject), ')']);
}

/** In `part.kind === 'text' && 'text' in part`, both become one test. Drops the second, if it is such a repeat. */
function dropRepeat(context: RuleContext, test: t.BinaryExpression, kind: string): boolean {
  const chain = parentOf(test);
  if (!is(chain, 'LogicalExpression') || chain.right !== test) return false;
  const before =
    is(chain.left, 'LogicalExpression') && chain.left.operator === chain.operator ? chain.left.right : chain.left;
  const read =
    isEquality(before) && before.operator.startsWith('=') && stringOf(before.right) === kind ? before.left : undefined;
  const repeats = isMember(read) && keyOf(read) === 'kind' && referenceText(read.object) === referenceText(test.right);
  if (repeats) context.edit(chain, chain.left);
  return repeats;
}

function switchOnPart(context: RuleContext, file: SourceFile, statement: t.SwitchStatement, read: Member): void {
  context.edit(read, [read.object, dotOf(read), 'content?.$case']);
  for (const clause of statement.cases) {
    if (!clause.test || stringOf(clause.test) !== 'file') continue;
    context.edit(clause.test, `${file.quote('raw')}:${gapBefore(clause)}case ${file.quote('url')}`);
  }
  addThrowingDefault(context, statement, read.object, 'part');
  // The switch narrows the content alone.
  const uses = file.typed ? usesOfName(read.object) : [];
  const whole = uses.filter(
    (use) => contains(statement, use) && !memberOn(use) && !is(parentOf(use), 'TSAsExpression'),
  );
  for (const use of whole) {
    const [shape, other] = typeAt(use).shapes;
    if (shape && !other) replaceWithOperation(context, use, [use, ` as ${helper(file, shape, 'type')}`]);
  }
  for (const use of whole.filter(isNever))
    context.report(use, 'blocker', 'A 1.x part is not `never` here, as it may have no `content`.');
}

function switchOnEvent(context: RuleContext, file: SourceFile, statement: t.SwitchStatement, read: Member): void {
  context.edit(read, 'true');
  for (const { test } of statement.cases)
    if (test) context.edit(test, helperCall(file, GUARDS[stringOf(test) ?? ''] ?? '', read.object));
  addThrowingDefault(context, statement, read.object, 'event');
}

function rewriteRead(context: RuleContext, file: SourceFile, read: Member): void {
  const isPart = holds(read.object, ...PARTS);
  const isKind = (node: Node | null | undefined): boolean =>
    (isPart ? PARTS : EVENTS).includes(shapeOfKind(stringOf(node)) ?? '');
  const [user, other] = [userOf(read), comparedWith(read)];
  if (isEquality(user) && isKind(other))
    return rewriteTest(context, user, read.object, stringOf(other) ?? '', user.operator.startsWith('!'), dotOf(read));
  if (is(user, 'SwitchStatement') && user.cases.every(({ test }) => !test || isKind(test))) {
    if (isPart) return switchOnPart(context, file, user, read);
    // Only a guard narrows a union that has no tag. JavaScript needs no narrowing.
    if (file.typed && isRepeatable(read.object)) return switchOnEvent(context, file, user, read);
  }
  // A 1.x part may have no content, and so no kind.
  const isKey = user !== undefined && 'computed' in user && user.computed && !memberOn(read);
  const isNeeded =
    isPart &&
    checksUndefined(file) &&
    mayBeUndefined(read) === false &&
    (isKey || memberOn(read) || refusesUndefined(read));
  replaceLink(context, read, [helper(file, kindReader(read.object)), '(', loose(read.object), isNeeded ? ')!' : ')']);
}

export const kinds = defineRule({
  id: 'a2a-v1/kinds',
  title: '`kind` checks and switches',
  why: 'Parts, messages, tasks and events have no `kind`. A part is told by `content.$case`, where a file is `raw` or `url`; the others are told by their fields.',
  before: "if (result.kind === 'task') track(result);\nif (part.kind === 'text') count++;",
  after: "if (isTask(result)) track(result);\nif (part.content?.$case === 'text') count++;",
  run(file, context) {
    for (const read of handleReads(file, [...PARTS, ...EVENTS], 'kind')) rewriteRead(context, file, read);
    for (const shape of PARTS) {
      const kind = KINDS[shape] ?? '';
      for (const test of handleKeyTests(file, [shape], kind)) {
        if (!dropRepeat(context, test, kind)) rewriteTest(context, test, test.right, kind, false);
      }
    }
    for (const test of handleKeyTests(file, [...PARTS, ...EVENTS], 'kind'))
      context.edit(test, [helperCall(file, kindReader(test.right), test.right), ' !== undefined']);
  },
});
