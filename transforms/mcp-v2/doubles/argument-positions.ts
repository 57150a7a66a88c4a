import { type Code, endOf, join, startOf } from '../../kit/edits.js';
import { usesOfTarget } from '../../kit/js/analysis/forward-uses.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { annotationOf, is, keyOf, type Member, memberOn, type Node, nameOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { callbackIndex, isInConfig, type Layout, roleAt } from './layouts.js';
import { ignoresPositions } from './spy-uses.js';

/** `call[3]`, in a list that leaves out the first `skipped` arguments. False where the position cannot be told. */
export function moveIndex(context: RuleContext, member: Member, layouts: readonly Layout[], skipped = 0): boolean {
  const index = Number(keyOf(member));
  const role = roleAt(layouts, index + skipped, member);
  const callback = callbackIndex(layouts) - skipped;
  if (role === 'callback' && index !== callback) context.edit(member.property, String(callback));
  if (isInConfig(role))
    context.edit(fileOf(member).at({ start: member.property.start, end: member.end }), `${1 - skipped}].${role}`);
  // Past the last argument there is nothing, before and after.
  return role !== undefined || (index > callback && layouts.every(({ length }) => length <= index + skipped));
}

export const indexOn = (list: Node): Member | undefined =>
  /^\d+$/.test(keyOf(memberOn(list)) ?? '') ? memberOn(list) : undefined;

interface Bound {
  readonly item: Node;
  readonly role: string | undefined;
}

/** The elements of `[name, , shape, callback]`, or the parameters of a stand-in. */
export function moveBindings(
  context: RuleContext,
  list: Node,
  items: readonly (Node | null)[],
  all: readonly Layout[],
): boolean {
  const file = fileOf(list);
  // A list that ends with the callback is written for the registrations that fill it.
  const isWhole = !is(list, 'ArrayPattern') || roleAt(all, items.length - 1, items.at(-1) ?? undefined) === 'callback';
  const filling = all.filter(({ length }) => isWhole && length === items.length && !is(items.at(-1), 'RestElement'));
  const layouts = filling.length > 0 ? filling : all;
  const bound = items.flatMap((item, index): Bound[] =>
    isUsed(item) && index > 0 ? [{ item, role: roleOf(item, index, layouts) }] : [],
  );
  if (bound.some(({ role }) => !role)) return false;
  const callback = bound.find(({ role }) => role === 'callback')?.item;
  if (layouts[0]?.includes('uri')) {
    if (callback && items.indexOf(callback) === 2 && !is(callback, 'RestElement'))
      context.edit(
        file.at(startOf(callback)),
        is(list, 'ArrayPattern') ? ', ' : unusedParameter(callback, '_metadata, '),
      );
    return true;
  }
  const fields = bound.filter(({ item }) => item !== callback);
  const [first, last] = [items.slice(1).find(Boolean), items.findLast(Boolean)];
  if (!first || !last || (fields.length === 0 && (!callback || items.indexOf(callback) === 2))) return true;
  // A pattern would throw for a registration that lacks its field.
  const isNested = ({ item, role = '' }: Bound): boolean => role.includes('.') || !is(item, 'Identifier');
  const isLacking = ({ role = '' }: Bound): boolean => !layouts.every((layout) => layout.includes(role));
  if (fields.some((field) => isNested(field) && isLacking(field)) || fields.some(({ item }) => !nameOf(item)))
    return false;

  const isPattern = is(list, 'ArrayPattern');
  const skipped = isPattern ? '' : unusedParameter(last, '_config');
  const start = isPattern ? file.text.indexOf(',', endOf(items[0] ?? { end: list.start })) + 1 : startOf(first);
  const gap = !isPattern && file.textOf({ start: items[0]?.end, end: first.start }).includes('\n');
  const separator = gap ? `,\n${file.indentAt(first)}` : ', ';
  context.edit(file.at({ start, end: last.end }), [
    isPattern ? ' ' : '',
    fields.length > 0 ? configPattern(file, fields) : skipped,
    callback ? [separator, file.textOf(callback)] : '',
  ]);
  return true;
}

function isUsed(item: Node | null): item is Node {
  const name = is(item, 'RestElement') ? item.argument : item;
  return name !== null && (!is(name, 'Identifier') || referencesTo(name).length > 0);
}

/** `...rest` stands for the callback where only its last item is taken. */
function roleOf(item: Node, index: number, layouts: readonly Layout[]): string | undefined {
  if (is(item, 'RestElement')) return usesOfTarget(item.argument).every(ignoresPositions) ? 'callback' : undefined;
  return roleAt(layouts, index, item);
}

function configPattern(file: SourceFile, fields: readonly Bound[]): Code {
  const nest = (role: string, inner: string): Code => {
    const [key = '', ...deeper] = role.split('.');
    if (deeper.length > 0) return [`${key}: `, objectCode(file, [nest(deeper.join('.'), inner)])];
    return key === inner ? key : `${key}: ${inner}`;
  };
  const pattern = objectCode(
    file,
    fields.map(({ item, role = '' }) => nest(role, nameOf(item) ?? '')),
  );
  const types = fields.flatMap(({ item, role = '' }) => {
    const type = annotationOf(item);
    return type ? [nest(role, file.textOf(type))] : [];
  });
  return [pattern, types.length > 0 ? [': {', file.style.pad, join(types, '; '), file.style.pad, '}'] : ''];
}

const unusedParameter = (neighbour: Node, text: string): string =>
  annotationOf(neighbour) ? text.replace(/\w+/, '$&: unknown') : text;
