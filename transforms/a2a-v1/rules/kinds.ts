import type * as t from '@babel/types';
import { contains } from '../../kit/edits.js';
import { isEquality, loose } from '../../kit/expressions.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf, referencesTo } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  closest,
  FUNCTIONS,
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
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { comparedWith, referenceText } from '../model/conditions.js';
import { isNever, mayBeUndefined, refusesUndefined } from '../model/narrowed.js';
import { takeKeyTests, takeReads } from '../model/reads.js';
import { EVENTS, KINDS, PARTS, shapeOfKind } from '../model/schema.js';
import { holds } from '../model/shapes.js';
import { typeAt } from '../model/types.js';
import { dotOf, replaceLink, replaceLoosely } from '../rewrite.js';
import { checksUndefined } from '../settings.js';
import { closeSwitch, keepExhaustive, lineBefore } from './switches.js';

const GUARDS: Readonly<Record<string, string>> = {
  text: 'isTextPart',
  data: 'isDataPart',
  file: 'isFilePart',
  message: 'isMessage',
  task: 'isTask',
  'status-update': 'isStatusUpdate',
  'artifact-update': 'isArtifactUpdate',
};

const isNarrowed = (part: Node): boolean => [1, 2].includes(typeAt(part).shapes.length);

/** A test of `content.$case` narrows the content alone, and only in its own function. Some code needs the part narrowed. */
function needsNarrowPart(test: Node, part: Node): boolean {
  if (!fileOf(test).typed) return false;
  const fn = closest(test, ...FUNCTIONS);
  const isPredicate =
    fn && is(fn.returnType, 'TSTypeAnnotation') && is(fn.returnType.typeAnnotation, 'TSTypePredicate');
  // The compiler infers a predicate from guards, and it narrows the part by each guard in a chain.
  let whole = test;
  for (let at = userOf(whole); is(at, 'LogicalExpression'); at = userOf(whole)) whole = at;
  if (fn && !fn.returnType && returnsOf(fn).some((result) => unwrap(result) === whole)) return true;
  const declaration = is(part, 'Identifier') ? declarationOf(part) : undefined;
  if (isPredicate || !is(declaration, 'Identifier')) return false;
  return referencesTo(declaration).some(
    (use) =>
      (!memberOn(use) || closest(use, ...FUNCTIONS) !== fn) && !is(parentOf(use), 'TSAsExpression') && isNarrowed(use),
  );
}

function rewriteTest(test: Node, subject: Node, kind: string, negated: boolean, dot = '.'): void {
  const file = fileOf(test);
  if ((kind === 'text' || kind === 'data') && !needsNarrowPart(test, subject))
    return file.replace(test, [subject, dot, `content?.$case ${negated ? '!==' : '==='} ${file.quote(kind)}`]);
  const guard = helper(file, GUARDS[kind] ?? '');
  const fn = parentOf(test);
  const [parameter, second] = is(fn, 'ArrowFunctionExpression') && !fn.async && isCall(parentOf(fn)) ? fn.params : [];
  if (fn && !negated && !second && is(subject, 'Identifier') && isNamed(parameter, subject.name))
    file.replace(fn, guard);
  else file.replace(test, [negated ? '!' : '', guard, '(', loose(subject), ')']);
}

/** In `part.kind === 'text' && 'text' in part`, both become one test. Drops the second, if it is such a repeat. */
function dropRepeat(file: SourceFile, test: t.BinaryExpression, kind: string): boolean {
  const chain = parentOf(test);
  if (!is(chain, 'LogicalExpression') || chain.right !== test) return false;
  const before =
    is(chain.left, 'LogicalExpression') && chain.left.operator === chain.operator ? chain.left.right : chain.left;
  const read =
    isEquality(before) && before.operator.startsWith('=') && stringOf(before.right) === kind ? before.left : undefined;
  const repeats = isMember(read) && keyOf(read) === 'kind' && referenceText(read.object) === referenceText(test.right);
  if (repeats) file.replace(chain, chain.left);
  return repeats;
}

function switchOnPart(file: SourceFile, statement: t.SwitchStatement, read: Member): void {
  file.replace(read, [read.object, dotOf(read), 'content?.$case']);
  for (const clause of statement.cases) {
    if (!clause.test || stringOf(clause.test) !== 'file') continue;
    file.replace(clause.test, `${file.quote('raw')}:${lineBefore(file, clause)}case ${file.quote('url')}`);
  }
  closeSwitch(file, statement, read.object, 'part');
  // The switch narrows the content alone.
  const declaration = file.typed && is(read.object, 'Identifier') ? declarationOf(read.object) : undefined;
  const uses = is(declaration, 'Identifier') ? referencesTo(declaration) : [];
  const whole = uses.filter(
    (use) => contains(statement, use) && !memberOn(use) && !is(parentOf(use), 'TSAsExpression'),
  );
  for (const use of whole) {
    const [shape, other] = typeAt(use).shapes;
    if (shape && !other) replaceLoosely(use, [use, ` as ${helper(file, shape, 'type')}`]);
  }
  keepExhaustive(file, statement, whole.filter(isNever), 'content', 'part');
}

function switchOnEvent(file: SourceFile, statement: t.SwitchStatement, read: Member): void {
  file.replace(read, 'true');
  for (const { test } of statement.cases)
    if (test) file.replace(test, [helper(file, GUARDS[stringOf(test) ?? ''] ?? ''), '(', read.object, ')']);
  closeSwitch(file, statement, read.object, 'event');
}

function rewriteRead(file: SourceFile, read: Member): void {
  const isPart = holds(read.object, ...PARTS);
  const isKind = (node: Node | null | undefined): boolean =>
    (isPart ? PARTS : EVENTS).includes(shapeOfKind(stringOf(node)) ?? '');
  const [user, other] = [userOf(read), comparedWith(read)];
  if (isEquality(user) && isKind(other))
    return rewriteTest(user, read.object, stringOf(other) ?? '', user.operator.startsWith('!'), dotOf(read));
  if (is(user, 'SwitchStatement') && user.cases.every(({ test }) => !test || isKind(test))) {
    if (isPart) return switchOnPart(file, user, read);
    // Only a guard narrows a union that has no tag. JavaScript needs no narrowing.
    if (file.typed && isRepeatable(read.object)) return switchOnEvent(file, user, read);
  }
  // A 1.x part may have no content, and so no kind.
  const isKey = user !== undefined && 'computed' in user && user.computed && !memberOn(read);
  const isNeeded =
    isPart &&
    checksUndefined(file) &&
    mayBeUndefined(read) === false &&
    (isKey || memberOn(read) || refusesUndefined(read));
  replaceLink(read, [helper(file, isPart ? 'partKind' : 'eventKind'), '(', loose(read.object), isNeeded ? ')!' : ')']);
}

export const kinds = defineRule({
  id: 'a2a-v1/kinds',
  title: '`kind` checks and switches',
  why: 'Parts, messages, tasks and events have no `kind`. A part is told by `content.$case`, where a file is `raw` or `url`; the others are told by their fields.',
  before: "if (result.kind === 'task') track(result);\nif (part.kind === 'text') count++;",
  after: "if (isTask(result)) track(result);\nif (part.content?.$case === 'text') count++;",
  run(file) {
    for (const read of takeReads(file, [...PARTS, ...EVENTS], 'kind')) rewriteRead(file, read);
    for (const shape of PARTS) {
      const kind = KINDS[shape] ?? '';
      for (const test of takeKeyTests(file, [shape], kind)) {
        if (!dropRepeat(file, test, kind)) rewriteTest(test, test.right, kind, false);
      }
    }
    for (const test of takeKeyTests(file, [...PARTS, ...EVENTS], 'kind'))
      file.replace(test, [
        helper(file, holds(test.right, ...PARTS) ? 'partKind' : 'eventKind'),
        '(',
        test.right,
        ') !== undefined',
      ]);
  },
});
