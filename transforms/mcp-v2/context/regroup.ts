import { type Code, code, join } from '../../kit/edits.js';
import { indentLines, isMultiline, objectCode, removeItems, startsLine } from '../../kit/lists.js';
import { fileOf } from '../../kit/source-file.js';
import { is, isNamed, keyOf, type Node, type NodeOf } from '../../kit/syntax.js';
import { MOVED } from './fields.js';

/** Moves the fields of a destructured context, or of an object that stands in for one, under `mcpReq` and `http`. */
export function regroup(holder: NodeOf<'ObjectPattern' | 'ObjectExpression'>): void {
  const file = fileOf(holder);
  const properties: Node[] = holder.properties;
  const absorbed: Node[] = [];
  for (const group of ['mcpReq', 'http']) {
    const members = properties.filter((property) => MOVED.get(keyOf(property) ?? '')?.[0] === group);
    const [first, ...others] = members;
    if (!first) continue;
    const indent = file.indentAt(first);
    const items = members.map(renamed);
    const block = startsLine(file, first) && (others.length > 0 || isMultiline(file, first));
    const inner = `\n${indent}${file.style.indent}`;
    const braces = block
      ? ['{', inner, join(items, `,${inner}`), file.style.trailingComma ? ',' : '', `\n${indent}}`]
      : objectCode(file, items);
    if (block) for (const member of members) indentLines(file, member);
    // There is no `http` on stdio.
    file.replace(first, [`${group}: `, braces, group === 'http' && is(holder, 'ObjectPattern') ? ' = {}' : '']);
    absorbed.push(...others);
  }
  removeItems(...absorbed);
}

function renamed(property: Node): Code {
  const key = keyOf(property) ?? '';
  const name = MOVED.get(key)?.[1] ?? key;
  if (name === key) return property;
  if (is(property, 'ObjectMethod'))
    return [{ start: property.start, end: property.key.start }, name, { start: property.key.end, end: property.end }];
  if (!is(property, 'ObjectProperty')) return property;
  // The whole property is being replaced, so a shorthand's value is written out, not referred to.
  const value = property.shorthand ? fileOf(property).textOf(property) : property.value;
  return isNamed(property.value, name) ? name : code`${name}: ${value}`;
}
