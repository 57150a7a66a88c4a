import type { Code } from '../../kit/edits.js';
import { isEquality, loose } from '../../kit/expressions.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  calleeName,
  closest,
  is,
  isCall,
  isNamed,
  isWritten,
  keyOf,
  type Member,
  memberOn,
  type Node,
  parentOf,
  receiverOf,
  stringOf,
  unwrap,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { peekedAt } from '../model/casts.js';
import { type Condition, conditionsAt, referenceText } from '../model/conditions.js';
import { take, takeReads, usesOf } from '../model/reads.js';
import type { Shape } from '../model/schema.js';
import { declaredAt, typeAt } from '../model/types.js';
import { dotOf, replaceLink, styled } from '../rewrite.js';
import { emptyAsAbsent } from './absent-values.js';

/** Whether a test on the way has shown which kind of part a reference is. */
function isGuarded(part: Node, kind: string): boolean {
  const text = referenceText(part);
  const isKind = (node: Node): boolean => referenceText(node) === `${text}.kind`;
  return conditionsAt(part).some(({ test, holds }: Condition) => {
    const statement = parentOf(test);
    if (is(test, 'SwitchCase'))
      return is(statement, 'SwitchStatement') && isKind(statement.discriminant) && stringOf(test.test) === kind;
    if (isEquality(test))
      return holds === test.operator.startsWith('=') && isKind(test.left) && stringOf(test.right) === kind;
    if (is(test, 'BinaryExpression'))
      return holds && test.operator === 'in' && stringOf(test.left) === kind && referenceText(test.right) === text;
    const asks = isCall(test) && test.arguments.length === 1 && referenceText(test.arguments[0] ?? test) === text;
    return holds && asks && fileOf(part).typed && typeAt(unwrap(part)).shapes.length === 1;
  });
}

/** Whether the compiler proves a part's kind from its declaration. A cast proves nothing. */
function isDeclared(part: Node, shape: Shape): boolean {
  const declaration = is(part, 'Identifier') ? declarationOf(part) : undefined;
  const declarator = declaration && parentOf(declaration);
  const source = is(declarator, 'VariableDeclarator') && declarator.init ? loose(declarator.init) : loose(part);
  if (is(source, 'TSAsExpression', 'TSTypeAssertion'))
    return source !== loose(part) && isGuarded(source.expression, shape.slice(0, 4).toLowerCase());
  return fileOf(part).typed && declaredAt(part).shapes.join() === shape;
}

const isSure = (part: Node, shape: Shape): boolean =>
  isGuarded(part, shape.slice(0, 4).toLowerCase()) || isDeclared(part, shape);

/** A call of `textOf` or its kin. Where only elimination had narrowed the part, a cast keeps the result's type. */
function accessor(member: Member, name: string, shape: Shape): Code {
  const file = fileOf(member);
  const part = loose(member.object);
  const narrowed =
    file.typed && !member.optional && typeAt(part).shapes.join() === shape && declaredAt(part).shapes.length > 1;
  const byGuard = shape === 'FilePart' && isGuarded(part, 'file') && !closest(member, 'SwitchCase');
  return [
    helper(file, name),
    '(',
    part,
    (narrowed && !byGuard) || peekedAt(member.object) ? ` as ${helper(file, shape, 'type')}` : '',
    ')',
  ];
}

function readContent(member: Member, shape: Shape, name: string): void {
  const { object } = member;
  if (!isSure(object, shape)) return replaceLink(member, accessor(member, name, shape));
  fileOf(member).replace(member, [object, dotOf(member), 'content.value']);
}

/** Whether tests on the way have shown that a part's file has this one of `bytes` and `uri`. */
function hasSource(fileRead: Member, key: string): boolean {
  const text = referenceText(fileRead);
  return conditionsAt(fileRead).some(({ test, holds }) => {
    const asked =
      is(test, 'BinaryExpression') && test.operator === 'in' && referenceText(test.right) === text
        ? stringOf(test.left)
        : undefined;
    return holds ? asked === key : /^(bytes|uri)$/.test(asked ?? '') && asked !== key;
  });
}

function readBytes(file: SourceFile, member: Member, value: Code): void {
  const call = userOf(member);
  const decodes =
    isCall(call) &&
    calleeName(call) === 'from' &&
    isNamed(receiverOf(call), 'Buffer') &&
    stringOf(call.arguments[1]) === 'base64';
  // The value is typed as a Buffer, but reaches executors as a plain Uint8Array.
  if (decodes) file.replace(call, ['Buffer.from(', value, ')']);
  else file.replace(member, ['Buffer.from(', value, styled(file, ").toString('base64')")]);
}

function readFile(file: SourceFile, read: Member): void {
  const part = read.object;
  const [next, test] = [memberOn(read), userOf(read)];
  const key = next && !isWritten(next) ? keyOf(next) : undefined;
  const asked = is(test, 'BinaryExpression') && test.operator === 'in' ? stringOf(test.left) : undefined;
  const sure = isSure(part, 'FilePart');
  if (test && (asked === 'bytes' || asked === 'uri'))
    return file.replace(test, [
      part,
      dotOf(read),
      `content${sure ? '' : '?'}.$case === ${file.quote(asked === 'uri' ? 'url' : 'raw')}`,
    ]);
  if (next && (key === 'name' || key === 'mimeType')) {
    file.replace(next, [part, dotOf(read), key === 'name' ? 'filename' : 'mediaType']);
    return emptyAsAbsent(next);
  }
  if (next && (key === 'bytes' || key === 'uri') && hasSource(read, key) && (sure || !file.typed)) {
    const value = [part, '.content.value'];
    return key === 'uri' ? file.replace(next, value) : readBytes(file, next, value);
  }
  const call = accessor(read, 'fileOf', 'FilePart');
  // A call is no reference, so the compiler cannot carry what an `in` test showed.
  const variant =
    next && file.typed && wrapped(read) === read && (key === 'bytes' || key === 'uri')
      ? helper(file, key === 'uri' ? 'FileWithUri' : 'FileWithBytes', 'type')
      : undefined;
  replaceLink(read, variant ? ['(', call, ` as ${variant})`] : call);
}

function destructure(file: SourceFile): void {
  for (const pattern of file.find('ObjectPattern')) {
    for (const property of pattern.properties) {
      const shape = { text: 'TextPart', data: 'DataPart' }[keyOf(property) ?? ''];
      if (!shape || !is(property, 'ObjectProperty') || !file.typed || typeAt(pattern).shapes.join() !== shape) continue;
      file.replace(take(property), [
        `content: {${file.style.pad}value: `,
        file.textOf(property.value),
        `${file.style.pad}}`,
      ]);
    }
  }
}

export const partReads = defineRule({
  id: 'a2a-v1/part-reads',
  title: 'Parts are read through `content`',
  why: '`text`, `data` and `file` are gone; in JavaScript they read `undefined`. Raw content is typed as a `Buffer` but arrives as a `Uint8Array`, whose `toString("base64")` gives a list of numbers, so it goes through `Buffer.from` first.',
  before: "if (part.kind === 'text') log(part.text);\nif (part.kind === 'file') save(part.file);",
  after: "if (part.content?.$case === 'text') log(part.content.value);\nif (isFilePart(part)) save(fileOf(part));",
  run(file) {
    for (const member of takeReads(file, ['TextPart'], 'text')) readContent(member, 'TextPart', 'textOf');
    for (const member of takeReads(file, ['DataPart'], 'data')) readContent(member, 'DataPart', 'dataOf');
    for (const member of usesOf(file, ['FilePart'], 'file')) {
      const next = memberOn(member);
      if (!isWritten(member) && !(next && isWritten(next))) readFile(file, take(member));
    }
    for (const member of [...usesOf(file, ['TextPart'], 'text'), ...usesOf(file, ['DataPart'], 'data')]) {
      const shape = keyOf(member) === 'text' ? 'TextPart' : 'DataPart';
      if (isWritten(member) && isSure(member.object, shape))
        file.replace(take(member), [member.object, '.content.value']);
    }
    destructure(file);
  },
});
