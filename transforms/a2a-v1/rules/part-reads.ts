import type { Code } from '../../kit/edits.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { callNamed } from '../../kit/js/syntax/chains.js';
import type { Condition } from '../../kit/js/syntax/conditions.js';
import { isEquality, loose } from '../../kit/js/syntax/expressions.js';
import {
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
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { initialValueOf } from '../../kit/js/syntax/variables.js';
import { helper } from '../helpers/modules.js';
import { conditionsAt, referenceText } from '../model/conditions.js';
import { handleReads, markHandled, usesOf } from '../model/field-uses.js';
import type { Shape } from '../model/schema.js';
import { KINDS } from '../model/schema.js';
import { keyAskedBy } from '../model/syntax.js';
import { declaredAt, typeAt } from '../model/types.js';
import { emptyAsAbsent } from '../rewrite/absent-strings.js';
import { dotOf, inFileStyle, replaceLink } from '../rewrite/edits.js';

/** Whether a test on the way has shown which kind of part a reference is. */
function isGuarded(part: Node, shape: Shape): boolean {
  const kind = KINDS[shape];
  const text = referenceText(part);
  const isKind = (node: Node): boolean => referenceText(node) === `${text}.kind`;
  return conditionsAt(part).some(({ test, holds }: Condition) => {
    const statement = parentOf(test);
    if (is(test, 'SwitchCase'))
      return is(statement, 'SwitchStatement') && isKind(statement.discriminant) && stringOf(test.test) === kind;
    if (isEquality(test))
      return holds === test.operator.startsWith('=') && isKind(test.left) && stringOf(test.right) === kind;
    if (is(test, 'BinaryExpression')) return holds && keyAskedBy(test) === kind && referenceText(test.right) === text;
    const asks = isCall(test) && test.arguments.length === 1 && referenceText(test.arguments[0] ?? test) === text;
    return holds && asks && fileOf(part).typed && typeAt(unwrap(part)).shapes.length === 1;
  });
}

/** Whether the compiler proves a part's kind from its declaration. A cast proves nothing. */
function isDeclared(part: Node, shape: Shape): boolean {
  const source = loose(initialValueOf(part));
  if (is(source, 'TSAsExpression', 'TSTypeAssertion'))
    return source !== loose(part) && isGuarded(source.expression, shape);
  return fileOf(part).typed && declaredAt(part).shapes.join() === shape;
}

const isProvenToBe = (part: Node, shape: Shape): boolean => isGuarded(part, shape) || isDeclared(part, shape);

/** A call of `textOf` or its kin. Where only elimination had narrowed the part, a cast keeps the result's type. */
function accessor(member: Member, name: string, shape: Shape): Code {
  const file = fileOf(member);
  const part = loose(member.object);
  const narrowed =
    file.typed && !member.optional && typeAt(part).shapes.join() === shape && declaredAt(part).shapes.length > 1;
  const byGuard = shape === 'FilePart' && isGuarded(part, shape) && !closest(member, 'SwitchCase');
  const isCast = narrowed && !byGuard;
  return [helper(file, name), '(', part, isCast ? ` as ${helper(file, shape, 'type')}` : '', ')'];
}

function readContent(context: RuleContext, member: Member, shape: Shape, name: string): void {
  const { object } = member;
  if (!isProvenToBe(object, shape)) return replaceLink(context, member, accessor(member, name, shape));
  context.edit(member, [object, dotOf(member), 'content.value']);
}

/** Whether tests on the way have shown that a part's file has this one of `bytes` and `uri`. */
function hasSource(fileRead: Member, key: string): boolean {
  const text = referenceText(fileRead);
  return conditionsAt(fileRead).some(({ test, holds }) => {
    const asked = is(test, 'BinaryExpression') && referenceText(test.right) === text ? keyAskedBy(test) : undefined;
    return holds ? asked === key : /^(bytes|uri)$/.test(asked ?? '') && asked !== key;
  });
}

function readBytes(context: RuleContext, file: SourceFile, member: Member, value: Code): void {
  const call = callNamed(userOf(member), /^from$/);
  const decodes = call && isNamed(receiverOf(call), 'Buffer') && stringOf(call.arguments[1]) === 'base64';
  // The value is typed as a Buffer, but reaches executors as a plain Uint8Array.
  if (decodes) context.edit(call, ['Buffer.from(', value, ')']);
  else context.edit(member, ['Buffer.from(', value, inFileStyle(file, ").toString('base64')")]);
}

function readFile(context: RuleContext, file: SourceFile, read: Member): void {
  const part = read.object;
  const [next, test] = [memberOn(read), userOf(read)];
  const key = next && !isWritten(next) ? keyOf(next) : undefined;
  const asked = keyAskedBy(test);
  const sure = isProvenToBe(part, 'FilePart');
  if (test && (asked === 'bytes' || asked === 'uri')) {
    const tag = file.quote(asked === 'uri' ? 'url' : 'raw');
    return context.edit(test, [part, dotOf(read), `content${sure ? '' : '?'}.$case === ${tag}`]);
  }
  if (next && (key === 'name' || key === 'mimeType')) {
    context.edit(next, [part, dotOf(read), key === 'name' ? 'filename' : 'mediaType']);
    return emptyAsAbsent(context, next);
  }
  if (next && (key === 'bytes' || key === 'uri') && hasSource(read, key) && (sure || !file.typed)) {
    const value = [part, '.content.value'];
    return key === 'uri' ? context.edit(next, value) : readBytes(context, file, next, value);
  }
  const call = accessor(read, 'fileOf', 'FilePart');
  // A call is no reference, so the compiler cannot carry what an `in` test showed.
  const variant =
    next && file.typed && wrapped(read) === read && (key === 'bytes' || key === 'uri')
      ? helper(file, key === 'uri' ? 'FileWithUri' : 'FileWithBytes', 'type')
      : undefined;
  replaceLink(context, read, variant ? ['(', call, ` as ${variant})`] : call);
}

function destructure(context: RuleContext, file: SourceFile): void {
  for (const pattern of file.find('ObjectPattern')) {
    for (const property of pattern.properties) {
      const shape = { text: 'TextPart', data: 'DataPart' }[keyOf(property) ?? ''];
      if (!shape || !is(property, 'ObjectProperty') || !file.typed || typeAt(pattern).shapes.join() !== shape) continue;
      context.edit(markHandled(property), ['content: ', objectCode(file, [`value: ${file.textOf(property.value)}`])]);
    }
  }
}

export const partReads = defineRule({
  id: 'a2a-v1/part-reads',
  title: 'Parts are read through `content`',
  why: '`text`, `data` and `file` are gone; in JavaScript they read `undefined`. Raw content is typed as a `Buffer` but arrives as a `Uint8Array`, whose `toString("base64")` gives a list of numbers, so it goes through `Buffer.from` first.',
  before: "if (part.kind === 'text') log(part.text);\nif (part.kind === 'file') save(part.file);",
  after: "if (part.content?.$case === 'text') log(part.content.value);\nif (isFilePart(part)) save(fileOf(part));",
  run(file, context) {
    for (const member of handleReads(file, ['TextPart'], 'text')) readContent(context, member, 'TextPart', 'textOf');
    for (const member of handleReads(file, ['DataPart'], 'data')) readContent(context, member, 'DataPart', 'dataOf');
    for (const member of usesOf(file, ['FilePart'], 'file')) {
      const next = memberOn(member);
      if (!isWritten(member) && !(next && isWritten(next))) readFile(context, file, markHandled(member));
    }
    for (const member of [...usesOf(file, ['TextPart'], 'text'), ...usesOf(file, ['DataPart'], 'data')]) {
      const shape = keyOf(member) === 'text' ? 'TextPart' : 'DataPart';
      if (isWritten(member) && isProvenToBe(member.object, shape))
        context.edit(markHandled(member), [member.object, '.content.value']);
    }
    destructure(context, file);
  },
});
