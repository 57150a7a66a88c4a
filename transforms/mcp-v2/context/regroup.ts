import { type Code, join } from '../../kit/edits.js';
import { withKey } from '../../kit/js/rewrite/expressions.js';
import { indentLines, isMultiline, objectCode, removeItems, startsLine } from '../../kit/js/rewrite/lists.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { is, isNamed, keyOf, type Node, type NodeOf, parentOf, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { contextTypeName } from '../imports/homes.js';
import type { SdkQueries } from '../sdk.js';
import { MOVED } from './fields.js';
import { isTypedAsContext } from './holders.js';

/** Moves the fields of a destructured context, or of an object that stands in for one, under `mcpReq` and `http`. `added` join those under `mcpReq`. */
export function regroup(
  context: RuleContext,
  holder: NodeOf<'ObjectPattern' | 'ObjectExpression'>,
  sdk: SdkQueries,
  added: readonly string[] = [],
): void {
  const file = fileOf(holder);
  const properties: Node[] = holder.properties;
  const absorbed: Node[] = [];
  for (const group of ['mcpReq', 'http']) {
    const members = properties.filter((property) => MOVED.get(keyOf(property) ?? '')?.[0] === group);
    const [first, ...others] = members;
    if (!first) continue;
    const indent = file.indentAt(first);
    const items = [
      ...(group === 'mcpReq' ? fillerFor(holder, sdk) : []),
      ...members.map(renamed),
      ...(group === 'mcpReq' ? added : []),
    ];
    const block = startsLine(file, first) && (others.length > 0 || isMultiline(file, first));
    const inner = `\n${indent}${file.style.indent}`;
    const braces = block
      ? ['{', inner, join(items, `,${inner}`), file.style.trailingComma ? ',' : '', `\n${indent}}`]
      : objectCode(file, items);
    if (block) for (const member of members) indentLines(context, file, member);
    // There is no `http` on stdio.
    context.edit(first, [`${group}: `, braces, group === 'http' && is(holder, 'ObjectPattern') ? ' = {}' : '']);
    absorbed.push(...others);
  }
  removeItems(context, ...absorbed);
  if (is(holder, 'ObjectExpression')) buildRequest(context, valueAt(holder, 'requestInfo'));
}

/** A double's `requestInfo` has to be a real request now. */
function buildRequest(context: RuleContext, info: Node | undefined): void {
  if (is(info, 'ObjectExpression') && info.properties.every((property) => keyOf(property) === 'headers'))
    context.edit(info, [`new Request(${fileOf(info).quote('http://localhost/')}, `, info, ')']);
}

/** Stands for the fields of `mcpReq` that v1's type did not ask of a double. Its stubs are too narrow to assert it whole. */
function fillerFor(double: Node, sdk: SdkQueries): string[] {
  const file = fileOf(double);
  const cast = parentOf(double);
  const needed = is(cast, 'TSAsExpression')
    ? is(cast.typeAnnotation, 'TSTypeReference') && valueAt(double, 'sendRequest') !== undefined
    : is(double, 'ObjectExpression');
  if (!file.typed || !needed || !isTypedAsContext(double, sdk)) return [];
  return [`...({} as ${contextTypeName(file)}[${file.quote('mcpReq')}])`];
}

function renamed(property: Node): Code {
  const name = MOVED.get(keyOf(property) ?? '')?.[1] ?? '';
  const becomesShorthand = keyOf(property) !== name && is(property, 'ObjectProperty') && isNamed(property.value, name);
  return becomesShorthand ? name : withKey(property, name);
}
