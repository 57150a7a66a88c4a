import { type Code, code, endOf, join, startOf } from '../../kit/edits.js';
import { containingIn, expectedArgumentsOf } from '../../kit/js/analysis/test-runner.js';
import { gapBefore, indentLines, objectCode, startsLine } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import {
  annotationOf,
  type Call,
  calleeName,
  hasSpread,
  is,
  isCall,
  keyOf,
  type Member,
  type Node,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

/** What each argument of a v1 registration is. The roles between the name and the callback are keys of v2's config. */
export type Layout = readonly string[];

const CONFIG_KEYS = ['description', 'inputSchema', 'argsSchema', 'annotations'];
const isSchema = (role: string): boolean => role.endsWith('Schema');

/** The role at a position, if every registration that can be meant agrees on it. */
function roleAt(layouts: readonly Layout[], index: number): string | undefined {
  const roles = new Set(layouts.flatMap((layout) => layout[index] ?? []));
  return roles.size === 1 ? [...roles][0] : undefined;
}

const callbackIndex = (layouts: readonly Layout[]): number => (layouts[0]?.includes('uri') ? 3 : 2);

/** `call[3]`. False where the position cannot be told. */
export function moveIndex(context: RuleContext, member: Member, layouts: readonly Layout[]): boolean {
  const file = fileOf(member);
  const role = roleAt(layouts, Number(keyOf(member)));
  if (role === 'callback') {
    if (keyOf(member) !== String(callbackIndex(layouts))) context.edit(member.property, String(callbackIndex(layouts)));
  } else if (role && CONFIG_KEYS.includes(role)) {
    context.edit(
      file.at({ start: member.property.start, end: member.end }),
      `1].${role}${isSchema(role) ? '.shape' : ''}`,
    );
  }
  return role !== undefined && role !== 'opaque';
}

/** The elements of `[name, , shape, callback]`, or the parameters of a stand-in. */
export function moveBindings(
  context: RuleContext,
  list: Node,
  items: readonly (Node | null)[],
  layouts: readonly Layout[],
): boolean {
  const file = fileOf(list);
  const isUsed = (item: Node | null): item is Node =>
    item !== null && (!is(item, 'Identifier') || referencesTo(item).length > 0);
  const bound = items.flatMap((item, index) =>
    isUsed(item) && index > 0 ? [{ item, role: roleAt(layouts, index) }] : [],
  );
  if (bound.some(({ item, role }) => !role || role === 'opaque' || !is(item, 'Identifier'))) return false;
  const callback = bound.find(({ role }) => role === 'callback')?.item;
  if (layouts[0]?.includes('uri')) {
    if (callback && items.indexOf(callback) === 2)
      context.edit(
        file.at(startOf(callback)),
        is(list, 'ArrayPattern') ? ', ' : unusedParameter(callback, '_metadata, '),
      );
    return true;
  }
  const fields = bound.filter(({ item }) => item !== callback);
  const [first, last] = [items.slice(1).find(Boolean), items.findLast(Boolean)];
  if (!first || !last || (fields.length === 0 && (!callback || items.indexOf(callback) === 2))) return true;
  // A field that some of the registrations lack cannot be destructured.
  if (
    fields.some(({ role = '' }) => !layouts.every((layout) => layout.includes(role))) ||
    file.commentsIn({ start: items[0]?.end ?? list.start, end: last.end }).length > 0
  )
    return false;

  const field = (key: string, value: string): string => (key === value ? key : `${key}: ${value}`);
  const nest = (role: string, inner: string): Code =>
    isSchema(role) ? [`${role}: `, objectCode(file, [field('shape', inner)])] : field(role, inner);
  const pattern = objectCode(
    file,
    fields.map(({ item, role = '' }) => nest(role, is(item, 'Identifier') ? item.name : '')),
  );
  const types = fields.flatMap(({ item, role = '' }) => {
    const type = annotationOf(item);
    return type ? [nest(role, file.textOf(type))] : [];
  });
  const annotation = types.length > 0 ? [': {', file.style.pad, join(types, '; '), file.style.pad, '}'] : '';
  const skipped = is(list, 'ArrayPattern') ? '' : unusedParameter(last, '_config');
  const config = fields.length > 0 ? [pattern, annotation] : skipped;
  const start = is(list, 'ArrayPattern')
    ? file.text.indexOf(',', endOf(items[0] ?? { end: list.start })) + 1
    : startOf(first);
  context.edit(file.at({ start, end: last.end }), [
    is(list, 'ArrayPattern') ? ' ' : '',
    config,
    callback ? `, ${file.textOf(callback)}` : '',
  ]);
  return true;
}

const unusedParameter = (neighbour: Node, text: string): string =>
  annotationOf(neighbour) ? text.replace(/\w+/, '$&: unknown') : text;

/** The arguments of `toHaveBeenCalledWith()`. */
export function moveExpectations(context: RuleContext, matcher: Call, layouts: readonly Layout[]): boolean {
  const file = fileOf(matcher);
  const given = expectedArgumentsOf(matcher);
  const fitting = layouts.filter((layout) => layout.length === given.length);
  const roles = given.map((_, index) => roleAt(fitting, index));
  const callback = given.at(-1);
  if (!callback || roles.some((role) => !role || role === 'opaque') || hasSpread(matcher)) return false;
  const fields = given.flatMap((node, index) =>
    CONFIG_KEYS.includes(roles[index] ?? '') ? [{ node, role: roles[index] ?? '' }] : [],
  );
  const [first, last] = [fields[0]?.node, fields.at(-1)?.node];
  const block = startsLine(file, callback);
  const outer = `\n${file.indentAt(callback)}`;
  if (!first || !last) {
    if (!roles.includes('metadata')) context.edit(file.at(startOf(callback)), `{},${gapBefore(callback)}`);
    return true;
  }
  const { indent, pad, trailingComma } = file.style;
  const opening = block ? `{${outer}${indent}` : `{${pad}`;
  const closing = block ? `${trailingComma ? ',' : ''}${outer}}` : `${pad}}`;
  for (const { node, role } of fields) {
    const value = isSchema(role) ? expectShape(node) : node;
    context.edit(node, [node === first ? opening : '', `${role}: `, value, node === last ? closing : '']);
  }
  if (block) indentLines(context, file, { start: first.start, end: last.end });
  return true;
}

/** `expect.any(Object)` or `expect.anything()`. */
export const isVague = (expected: Node): boolean =>
  isCall(expected) && /^any(thing)?$/.test(calleeName(expected) ?? '');

/** What a test expected of a raw shape, as an expectation of the `z.object()` around it. */
export function expectShape(expected: Node): Code {
  return isVague(expected)
    ? expected
    : code`${containingIn(fileOf(expected))}(${objectCode(fileOf(expected), [code`shape: ${expected}`])})`;
}
