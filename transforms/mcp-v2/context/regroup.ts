import { type Code, code, join } from '../../kit/edits.js';
import { importsOf } from '../../kit/imports/editor.js';
import { indentLines, isMultiline, objectCode, removeItems, startsLine } from '../../kit/lists.js';
import { fileOf } from '../../kit/source-file.js';
import { is, isNamed, keyOf, type Node, type NodeOf, parentOf, valueAt } from '../../kit/syntax.js';
import { V1 } from '../../mcp/targets.js';
import { homeOf } from '../routing.js';
import { MOVED } from './fields.js';
import { isTypedAsContext } from './holders.js';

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
    const items = [...(group === 'mcpReq' ? fillerFor(holder) : []), ...members.map(renamed)];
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
  if (is(holder, 'ObjectExpression')) buildRequest(valueAt(holder, 'requestInfo'));
}

/** A double's `requestInfo` has to be a real request now. */
function buildRequest(info: Node | undefined): void {
  if (is(info, 'ObjectExpression') && info.properties.every((property) => keyOf(property) === 'headers'))
    fileOf(info).wrap(info, `new Request(${fileOf(info).quote('http://localhost/')}, `, ')');
}

/** Stands for the fields of `mcpReq` that v1's type did not ask of a double. Its stubs are too narrow to assert it whole. */
function fillerFor(double: Node): string[] {
  const file = fileOf(double);
  const cast = parentOf(double);
  const needed = is(cast, 'TSAsExpression')
    ? is(cast.typeAnnotation, 'TSTypeReference') && valueAt(double, 'sendRequest') !== undefined
    : is(double, 'ObjectExpression');
  const home = file.typed && needed && isTypedAsContext(double) && homeOf(file, V1, 'RequestHandlerExtra');
  if (!home) return [];
  const type = `${importsOf(file).name(home.specifier, home.name, 'type')}[${file.quote('mcpReq')}]`;
  return [`...({} as ${type})`];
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
