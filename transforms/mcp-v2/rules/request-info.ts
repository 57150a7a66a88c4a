import { code, endOf } from '../../kit/edits.js';
import { objectsOf } from '../../kit/js/analysis/origins.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { isTested, parenthesised } from '../../kit/js/syntax/expressions.js';
import {
  annotationOf,
  calleeName,
  callOf,
  is,
  isWritten,
  keyOf,
  type Member,
  memberOn,
  type Node,
  type NodeOf,
  parentOf,
  propertyOf,
  userOf,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { variableOf } from '../../kit/js/syntax/variables.js';
import { v1 } from '../sdk.js';

/** v1 gives a `RequestInfo` only under that name. Without it, no `url` or `headers` is worth loading the checker for. */
const namesRequestInfo = perProject(({ parsed, mentioning, tree }) =>
  [...parsed.map(({ text }) => text), ...[...mentioning].map((path) => tree.read(path) ?? '')].some((text) =>
    /[rR]equestInfo/.test(text),
  ),
);

export const requestInfo = defineRule({
  id: 'mcp-v2/request-info',
  title: 'Request headers are read from a web `Request`',
  why: '`requestInfo` was a plain object. `http.req` is a web `Request`: indexing its `Headers` gives `undefined` with no error, `get()` gives `null` for an absent header, and `url` is a string.',
  before: "extra.requestInfo?.headers['x-tenant']",
  after: "extra.http?.req?.headers.get('x-tenant') ?? undefined",
  run(file, context) {
    for (const call of file.calls.filter((node) => calleeName(node) === 'onmessage')) {
      for (const property of objectsOf(call.arguments[1]).flatMap((extra) => propertyOf(extra, 'requestInfo') ?? []))
        context.report(
          property,
          'blocker',
          "v2 ignores a transport's `requestInfo`, so handlers would see no headers. Pass a web `Request` as `request`.",
        );
    }
    if (!namesRequestInfo(file.project)) return;
    for (const member of v1.membersOf(file, ['RequestInfo'], 'headers', 'url')) {
      if (keyOf(member) === 'url') restoreUrl(context, member);
      else rewriteHeaders(context, file, member);
    }
    for (const property of v1
      .detachedUses(file, ['RequestInfo'], 'headers', 'url')
      .filter((use) => is(use, 'ObjectProperty'))) {
      if (keyOf(property) === 'headers' && rewriteDestructured(context, property)) continue;
      context.report(
        property,
        'blocker',
        'This is now a web `Request`. Read its `headers` with `get()`, or make an object of them with `Object.fromEntries()`; `url` is a string.',
      );
    }
  },
});

/** Single headers are read with `get()`. For any other use the headers become the plain object that they were. */
function rewriteHeaders(context: RuleContext, file: SourceFile, headers: Member): void {
  const reads = singleReads(headers);
  for (const read of reads ?? []) readWithGet(context, read);
  if (reads) return;
  const user = userOf(headers);
  const defaulted = is(user, 'LogicalExpression') && user.operator !== '&&' && file.textOf(user.right) === '{}';
  if (defaulted) context.edit(user, code`Object.fromEntries(${headers} ?? [])`);
  else if (headers.optional && is(user, 'SpreadElement'))
    context.edit(headers, ['Object.fromEntries(', headers, ' ?? [])']);
  else wrapInConverter(context, headers, 'Object.fromEntries');
}

/** `{ headers }` or `{ headers = {} }`, where nothing but single headers is read. */
function rewriteDestructured(context: RuleContext, property: Node): boolean {
  const [file, pattern] = [fileOf(property), parentOf(property)];
  if (!is(property, 'ObjectProperty') || !pattern) return false;
  const [name, fallback] = is(property.value, 'AssignmentPattern')
    ? [property.value.left, property.value.right]
    : [property.value];
  const plain = objectsOf(pattern).some((object) => propertyOf(object, 'headers'));
  if (plain || !is(name, 'Identifier') || (fallback && file.textOf(fallback) !== '{}')) return false;
  const reads = singleReadsThrough(name);
  if (!reads) return false;
  if (fallback) context.edit(fallback, 'new Headers()');
  for (const read of reads) readWithGet(context, read);
  return true;
}

/** The header reads made on an expression, directly or through a constant; undefined if it has any other use. */
function singleReads(headers: Node): Member[] | undefined {
  const member = memberOn(headers);
  if (member)
    return callOf(member) || isWritten(member) || wrapped(headers).type === 'TSAsExpression' ? undefined : [member];
  if (isTested(headers)) return [];
  const name = variableOf(parentOf(headers));
  return name && !annotationOf(name) ? singleReadsThrough(name) : undefined;
}

function singleReadsThrough(name: NodeOf<'Identifier'>): Member[] | undefined {
  const lists = referencesTo(name).map(singleReads);
  return lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);
}

function readWithGet(context: RuleContext, read: Member): void {
  const file = fileOf(read);
  const key = read.computed ? read.property : file.quote(keyOf(read) ?? '');
  context.edit(file.at({ start: endOf(read.object), end: endOf(read) }), code`${read.optional ? '?' : ''}.get(${key})`);
  const user = parentOf(read);
  const toleratesNull =
    isTested(read) ||
    (is(user, 'LogicalExpression') && user.left === read) ||
    is(user, 'TSNonNullExpression') ||
    (memberOn(read) !== undefined && wrapped(read) === read);
  if (!toleratesNull) context.edit(read, parenthesised(read, code`${read} ?? undefined`));
}

function restoreUrl(context: RuleContext, url: Member): void {
  const part = memberOn(url);
  const stringified = keyOf(part) === 'toString' && part ? callOf(part) : undefined;
  const text = keyOf(part) === 'href' ? part : stringified;
  if (text) context.edit(text, url);
  else if (!isTested(url) && !is(userOf(url), 'TemplateLiteral')) wrapInConverter(context, url, 'new URL');
}

/** `a?.b` stays undefined where there is no request. */
function wrapInConverter(context: RuleContext, member: Member, converter: string): void {
  const plain = code`${converter}(${member.object}.${{ start: member.property.start, end: member.end }})`;
  if (member.computed)
    context.report(
      member,
      'blocker',
      `This is now part of a web \`Request\`. Pass it to \`${converter}()\` to get what v1 gave.`,
    );
  else context.edit(member, member.optional ? parenthesised(member, code`${member.object} && ${plain}`) : plain);
}
