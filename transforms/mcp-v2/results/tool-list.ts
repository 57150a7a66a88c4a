import { endOf, startOf } from '../../kit/edits.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { assertType } from '../../kit/js/rewrite/expressions.js';
import type { RuleContext } from '../../kit/js/rule.js';
import {
  annotationOf,
  type FunctionNode,
  is,
  isCall,
  keyOf,
  type Node,
  type NodeOf,
  parentOf,
  returnsOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { sharedName } from '../imports/homes.js';
import { CONVERTER } from '../zod/versions.js';

type Tool = NodeOf<'ObjectExpression'>;

const TOOL_KEYS = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations', '_meta'];
const TEXT_KEYS = ['name', 'title', 'description'];

/** Makes the plain tool definitions that a `tools/list` handler returns compile, where they are written. */
export function typeToolList(context: RuleContext, handler: FunctionNode, isInline: boolean): void {
  for (const list of returnsOf(handler).flatMap((result) => valueAt(result, 'tools') ?? [])) {
    const array = onlyLiteral(list, 'ArrayExpression');
    const name = array && untypedNameOf(array);
    if (!array || (array !== list && !name)) continue;
    const tools = array.elements.map((element) => element && onlyLiteral(element, 'ObjectExpression'));
    const [inPlace, named] = [
      tools.filter((tool) => tool && parentOf(tool) === array),
      tools.filter((tool) => tool && untypedNameOf(tool)),
    ];
    if (inPlace.length + named.length < tools.length || !tools.every(isPlain)) continue;

    for (const tool of tools) {
      assertConverted(context, tool);
      annotate(context, untypedNameOf(tool), '');
    }
    if (inPlace.length === 0) continue;
    if (name) annotate(context, name, '[]');
    // An inferred result gives each tool the parameters of all the others, as `undefined`, which no schema may hold.
    else if (!isInline || new Set(tools.map((tool) => outlineOf(parametersOf(tool)))).size > 1)
      annotateResult(context, handler);
  }
}

function onlyLiteral<Type extends 'ArrayExpression' | 'ObjectExpression'>(
  node: Node,
  type: Type,
): NodeOf<Type> | undefined {
  const [literal, other] = fileOf(node).project.flow.written(node, type);
  return literal && !other && fileOf(literal).typed ? literal : undefined;
}

/** The variable that a literal is the first value of, unless it has a type or code depends on the inferred one. */
function untypedNameOf(literal: Node): Node | undefined {
  const declarator = parentOf(literal);
  const id = is(declarator, 'VariableDeclarator') ? declarator.id : undefined;
  if (!is(id, 'Identifier') || annotationOf(id)) return undefined;
  const depends = new RegExp(
    `typeof ${id.name.replaceAll('$', '\\$')}\\b|\\.inputSchema\\.(?:properties|required)[.[]`,
  );
  return fileOf(id).project.moving.some(({ text }) => text.includes(id.name) && depends.test(text)) ? undefined : id;
}

function annotate(context: RuleContext, name: Node | undefined, suffix: string): void {
  if (name) context.edit(fileOf(name).at(endOf(name)), `: ${sharedName(fileOf(name), 'Tool', 'type')}${suffix}`);
}

/** Only for a handler without parameters, whose list no other rule edits. */
function annotateResult(context: RuleContext, handler: FunctionNode): void {
  const file = fileOf(handler);
  const head = /^[^(]*\(\s*\)/.exec(file.textOf(handler))?.[0];
  if (head === undefined || handler.params.length > 0) return;
  const name = sharedName(file, 'ListToolsResult', 'type');
  context.edit(file.at(startOf(handler) + head.length), `: ${handler.async ? `Promise<${name}>` : name}`);
}

function assertConverted(context: RuleContext, tool: Tool): void {
  const file = fileOf(tool);
  for (const item of tool.properties) {
    if (is(item, 'ObjectProperty') && isConverted(item.value))
      assertType(context, item.value, `${sharedName(file, 'Tool', 'type')}[${file.quote(keyOf(item) ?? '')}]`);
  }
}

function isPlain(tool: Tool | null | undefined): tool is Tool {
  const isKnown = (item: Node): boolean =>
    is(item, 'ObjectProperty') &&
    TOOL_KEYS.includes(keyOf(item) ?? '') &&
    (isSpeltOut(item) || isConverted(item.value));
  return tool?.properties.every(isKnown) ?? false;
}

/** Literals alone, but for texts, which are strings however they are made. */
function isSpeltOut(node: Node | null): boolean {
  if (is(node, 'ArrayExpression')) return node.elements.every(isSpeltOut);
  if (is(node, 'ObjectExpression')) return node.properties.every(isSpeltOut);
  if (is(node, 'ObjectProperty')) return TEXT_KEYS.includes(keyOf(node) ?? '') || isSpeltOut(node.value);
  if (is(node, 'UnaryExpression')) return isSpeltOut(node.argument);
  return node?.type.endsWith('Literal') ?? false;
}

/** The output of a zod to JSON Schema converter, alone or spread. */
function isConverted(node: Node): boolean {
  if (is(node, 'ObjectExpression'))
    return node.properties.some((item) => is(item, 'SpreadElement') && isConverted(item.argument));
  const values = isCall(node) ? sourcesOf(node) : [];
  return values.some(
    (value) => value.kind === 'external' && (value.specifier === CONVERTER || value.path.endsWith('toJSONSchema()')),
  );
}

function parametersOf(tool: Tool): Node | undefined {
  const schema = valueAt(tool, 'inputSchema');
  return schema && valueAt(schema, 'properties');
}

/** The keys of an object and of those in it. */
function outlineOf(node: Node | undefined): string {
  if (!is(node, 'ObjectExpression')) return '';
  const keys = node.properties.map(
    (item) => `${keyOf(item)}(${is(item, 'ObjectProperty') ? outlineOf(item.value) : ''})`,
  );
  return keys.sort().join();
}
