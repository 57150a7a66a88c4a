import type * as t from '@babel/types';
import { contains, endOf, startOf } from '../../kit/edits.js';
import { isEquality } from '../../kit/expressions.js';
import { startsLine } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf, referencesTo } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  closest,
  FUNCTIONS,
  is,
  isCall,
  isNamed,
  isRepeatable,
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
import { comparedWith, exits } from '../model/conditions.js';
import { takeKeyTests, takeReads } from '../model/reads.js';
import { EVENTS, KINDS, PARTS, shapeOfKind } from '../model/schema.js';
import { holds, shapesOf } from '../model/shapes.js';
import { isNever, typeAt } from '../model/types.js';
import { dotOf, loose, replaceLink, replaceLoosely, replaceValue } from '../rewrite.js';

const GUARDS: Readonly<Record<string, string>> = {
  text: 'isTextPart',
  data: 'isDataPart',
  file: 'isFilePart',
  message: 'isMessage',
  task: 'isTask',
  'status-update': 'isStatusUpdate',
  'artifact-update': 'isArtifactUpdate',
};

/** A test of `content.$case` narrows the content alone, and only in its own function. Some code needs the part narrowed. */
function needsNarrowPart(test: Node, part: Node): boolean {
  if (!fileOf(test).typed) return false;
  const fn = closest(test, ...FUNCTIONS);
  const isPredicate =
    fn && is(fn.returnType, 'TSTypeAnnotation') && is(fn.returnType.typeAnnotation, 'TSTypePredicate');
  if (fn && !fn.returnType && returnsOf(fn).some((result) => unwrap(result) === test)) return true;
  const declaration = is(part, 'Identifier') ? declarationOf(part) : undefined;
  if (isPredicate || !is(declaration, 'Identifier')) return false;
  return referencesTo(declaration).some(
    (use) =>
      (!memberOn(use) || closest(use, ...FUNCTIONS) !== fn) &&
      !is(parentOf(use), 'TSAsExpression') &&
      typeAt(use).shapes.length === 1,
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

/** 1.x parts and events have cases that 0.3 lacked, so a switch that returned from every case needs one more. */
function closeSwitch(file: SourceFile, statement: t.SwitchStatement, subject: Node, noun: string): void {
  const last = statement.cases.at(-1);
  const covered = statement.cases.map(({ test }) => shapeOfKind(stringOf(test)));
  const ending = last?.consequent.at(-1);
  const final = is(ending, 'BlockStatement') ? ending.body.at(-1) : ending;
  const isExhaustive = !covered.includes(undefined) && shapesOf(subject).every((shape) => covered.includes(shape));
  if (!file.typed || !last || !isExhaustive || !exits(final) || is(final, 'BreakStatement', 'ContinueStatement'))
    return;
  const tail = file.commentsIn({ start: last.end, end: statement.end }).at(-1) ?? last;
  file.insert(endOf(tail), lineBefore(file, last) + refusal(file, last, 'default', noun));
}

const lineBefore = (file: SourceFile, clause: Node): string =>
  startsLine(file, clause) ? `\n${file.indentAt(clause)}` : ' ';

/** A clause that throws, laid out like its neighbour. */
function refusal(file: SourceFile, neighbour: Node, label: string, noun: string): string {
  const inner = startsLine(file, neighbour) ? lineBefore(file, neighbour) + file.style.indent : ' ';
  return `${label}:${inner}throw new Error(${file.quote(`Unsupported ${noun}`)})${file.style.semicolon}`;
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
    else if (isNever(use)) replaceValue(use, [use, '.content']);
  }
  const fallback = whole.some(isNever) ? statement.cases.find(({ test }) => !test) : undefined;
  if (fallback)
    file.insert(startOf(fallback), [refusal(file, fallback, 'case undefined', 'part'), lineBefore(file, fallback)]);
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
  replaceLink(read, [helper(file, isPart ? 'partKind' : 'eventKind'), '(', loose(read.object), ')']);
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
      for (const test of takeKeyTests(file, [shape], kind)) rewriteTest(test, test.right, kind, false);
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
