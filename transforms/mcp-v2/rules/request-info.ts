import { type Code, code, endOf, startOf } from '../../kit/edits.js';
import { isTested, parenthesised } from '../../kit/expressions.js';
import { defineRule } from '../../kit/rule.js';
import { referencesTo } from '../../kit/scope.js';
import { fileOf, followUp, type SourceFile } from '../../kit/source-file.js';
import {
  annotationOf,
  CALLS,
  calleeName,
  callOf,
  is,
  isWritten,
  keyOf,
  type Member,
  memberOn,
  type Node,
  parentOf,
  propertyOf,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { detachedUses, membersOf } from '../sdk.js';

export const requestInfo = defineRule({
  id: 'mcp-v2/request-info',
  title: 'Request headers are read from a web `Request`',
  why: '`requestInfo` was a plain object. `http.req` is a web `Request`: indexing its `Headers` gives `undefined` with no error, `get()` gives `null` for an absent header, and `url` is a string.',
  before: "extra.requestInfo?.headers['x-tenant']",
  after: "extra.http?.req?.headers.get('x-tenant') ?? undefined",
  run(file) {
    for (const call of file.find(...CALLS).filter((node) => calleeName(node) === 'onmessage')) {
      const extras = call.arguments[1] ? file.project.flow.written(call.arguments[1], 'ObjectExpression') : [];
      for (const property of extras.flatMap((extra) => propertyOf(extra, 'requestInfo') ?? []))
        followUp(
          property,
          'blocker',
          "v2 ignores a transport's `requestInfo`, so handlers would see no headers. Pass a web `Request` as `request`.",
        );
    }
    for (const member of membersOf(file, ['RequestInfo'], 'headers', 'url')) {
      if (keyOf(member) === 'url') restoreUrl(file, member);
      else rewriteHeaders(file, member);
    }
    for (const property of detachedUses(file, ['RequestInfo'], 'headers', 'url').filter((use) =>
      is(use, 'ObjectProperty'),
    )) {
      if (keyOf(property) === 'headers' && rewriteDestructured(property)) continue;
      followUp(
        property,
        'blocker',
        'This is now a web `Request`. Read its `headers` with `get()`, or make an object of them with `Object.fromEntries()`; `url` is a string.',
      );
    }
  },
});

/** Single headers are read with `get()`. For any other use the headers become the plain object that they were. */
function rewriteHeaders(file: SourceFile, headers: Member): void {
  const reads = singleReads(headers);
  if (reads) return reads.forEach(readWithGet);
  const user = userOf(headers);
  const defaulted = is(user, 'LogicalExpression') && user.operator !== '&&' && file.textOf(user.right) === '{}';
  if (defaulted) file.replace(user, code`Object.fromEntries(${headers} ?? [])`);
  else if (headers.optional && is(user, 'SpreadElement')) file.wrap(headers, 'Object.fromEntries(', ' ?? [])');
  else convert(file, headers, 'Object.fromEntries');
}

/** `{ headers }` or `{ headers = {} }`, where nothing but single headers is read. */
function rewriteDestructured(property: Node): boolean {
  const [file, pattern] = [fileOf(property), parentOf(property)];
  if (!is(property, 'ObjectProperty') || !pattern) return false;
  const [name, fallback] = is(property.value, 'AssignmentPattern')
    ? [property.value.left, property.value.right]
    : [property.value];
  const plain = file.project.flow.written(pattern, 'ObjectExpression').some((object) => propertyOf(object, 'headers'));
  if (plain || !is(name, 'Identifier') || (fallback && file.textOf(fallback) !== '{}')) return false;
  const lists = referencesTo(name).map(singleReads);
  if (lists.includes(undefined)) return false;
  if (fallback) file.replace(fallback, 'new Headers()');
  for (const read of lists.flatMap((list) => list ?? [])) readWithGet(read);
  return true;
}

/** The header reads made on an expression, directly or through a constant; undefined if it has any other use. */
function singleReads(headers: Node): Member[] | undefined {
  const [member, user] = [memberOn(headers), userOf(headers)];
  if (member)
    return callOf(member) || isWritten(member) || wrapped(headers).type === 'TSAsExpression' ? undefined : [member];
  if (isTested(headers)) return [];
  if (
    !is(user, 'VariableDeclarator') ||
    !is(user.id, 'Identifier') ||
    annotationOf(user.id) ||
    wrapped(headers) !== headers
  )
    return undefined;
  const lists = referencesTo(user.id).map(singleReads);
  return lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);
}

function readWithGet(read: Member): void {
  const file = fileOf(read);
  const key = read.computed ? read.property : file.quote(keyOf(read) ?? '');
  file.replace({ start: endOf(read.object), end: endOf(read) }, code`${read.optional ? '?' : ''}.get(${key})`);
  const user = parentOf(read);
  const toleratesNull =
    isTested(read) ||
    (is(user, 'LogicalExpression') && user.left === read) ||
    is(user, 'TSNonNullExpression') ||
    (memberOn(read) !== undefined && wrapped(read) === read);
  if (!toleratesNull) file.replace(read, parenthesised(read, code`${read} ?? undefined`));
}

function restoreUrl(file: SourceFile, url: Member): void {
  const part = memberOn(url);
  const text = keyOf(part) === 'toString' && part ? callOf(part) : keyOf(part) === 'href' ? part : undefined;
  if (text) file.replace(text, url);
  else if (!isTested(url) && !is(userOf(url), 'TemplateLiteral')) convert(file, url, 'new URL');
}

/** `a?.b` stays undefined where there is no request. */
function convert(file: SourceFile, member: Member, converter: string): void {
  const plain: Code = [
    converter,
    '(',
    member.object,
    '.',
    { start: startOf(member.property), end: endOf(member) },
    ')',
  ];
  if (member.computed)
    followUp(
      member,
      'blocker',
      `This is now part of a web \`Request\`. Pass it to \`${converter}()\` to get what v1 gave.`,
    );
  else file.replace(member, member.optional ? parenthesised(member, code`${member.object} && ${plain}`) : plain);
}
