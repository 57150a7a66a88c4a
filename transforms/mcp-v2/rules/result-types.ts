import { endOf } from '../../kit/edits.js';
import { functionsOf, sourcesOf, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { assertType } from '../../kit/js/rewrite/expressions.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  ancestorsOf,
  annotationOf,
  calleeName,
  is,
  isCall,
  keyOf,
  type Node,
  parentOf,
  returnsOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { variableOf } from '../../kit/js/syntax/variables.js';
import { SCOPE } from '../../mcp/targets.js';
import { sharedName } from '../imports/homes.js';
import { PROTOCOLS, v1 } from '../sdk.js';
import { assertHandler, namesResult } from '../types/assert-handler.js';
import { CONVERTER } from '../zod/versions.js';

const RESULTS =
  /^(CallTool|ListTools|GetPrompt|ListPrompts|ReadResource|ListResources|ListResourceTemplates|Complete|CreateMessage|Elicit|ListRoots)RequestSchema$/;
const TOOL_KEYS = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations', '_meta'];

export const resultTypes = defineRule({
  id: 'mcp-v2/result-types',
  title: "Handler results get their method's type",
  why: "v1 let a low-level handler return any object. v2 types the result by method, so a `type: 'text'` that has widened to `string`, or a generated JSON Schema, no longer compiles. A tool table is annotated; otherwise the one value is asserted. Nothing changes at run time.",
  before: "const tools = [{ name: 'add', inputSchema: { type: 'object' } }];",
  after: "const tools: Tool[] = [{ name: 'add', inputSchema: { type: 'object' } }];",
  run(file, context) {
    for (const call of v1.callsTo(file, PROTOCOLS, 'setRequestHandler')) {
      const [schema, handler] = call.arguments;
      const stem = schema && RESULTS.exec(v1.exportNameOf(schema) ?? '')?.[1];
      if (!stem || !handler || !file.typed) continue;
      // A wrapper's result has the type of what it wraps, which an assertion inside it would break.
      const wraps = isCall(handler) && calleeName(handler) !== 'bind';
      const functions = functionsOf(handler).filter((fn) => fileOf(fn).typed);
      const declared = functions.flatMap((fn) => fn.returnType ?? []);
      const own = declared.some((type) => is(type, 'TSTypeAnnotation') && !namesResult(type.typeAnnotation, stem));
      if (wraps || own) assertHandler(context, handler, stem);
      for (const fn of wraps ? [] : functions.filter(({ returnType }) => !returnType))
        for (const result of returnsOf(fn)) typeResult(context, result, `${stem}Result`, fn === handler);
    }
  },
});

function typeResult(context: RuleContext, result: Node, type: string, inline: boolean): void {
  if (v1.mayBe(result, `${type}#`) || (inline && isSpeltOut(result))) return;
  const tools = type === 'ListToolsResult' ? valueAt(result, 'tools') : undefined;
  if (tools && (typeToolTable(context, tools, inline) || isTypedByTheSdk(tools))) return;

  const file = fileOf(result);
  const { typeChecker } = file.project;
  const { checker } = typeChecker.load();
  const [actual, expected] = [typeChecker.typeOf(result), typeChecker.exportedType(`${SCOPE}server`, type)];
  const awaited = actual && checker.getAwaitedType(actual);
  if (!awaited || !expected || checker.isTypeAssignableTo(awaited, expected)) return;
  if (tools) return assertTools(context, tools);
  const name = sharedName(file, type, 'type');
  assertType(context, result, awaited === actual ? name : `Promise<${name}>`);
}

/** The read-only arrays of an `as const` tool overlap with no `Tool`, so its own type has to stay in the assertion. */
function assertTools(context: RuleContext, tools: Node): void {
  const file = fileOf(tools);
  const { flow } = file.project;
  const tool = sharedName(file, 'Tool', 'type');
  const objects = flow.elements(sourcesOf(tools)).flatMap((value) => writtenNodeOf(value) ?? []);
  const isConst = (node: Node): boolean =>
    ancestorsOf(node).some((at) => is(at, 'TSAsExpression') && fileOf(at).textOf(at.typeAnnotation) === 'const');
  const frozen = objects.length > 0 && objects.every(isConst);
  const names = is(tools, 'ArrayExpression') ? tools.elements : [tools];
  if (!frozen || !names.every((name) => is(name, 'Identifier'))) return assertType(context, tools, `${tool}[]`);
  for (const name of names) assertType(context, name, `typeof ${name.name} & ${name === tools ? `${tool}[]` : tool}`);
}

/** Literals alone take their types from the handler's signature, so the checker need not be loaded. */
function isSpeltOut(node: Node): boolean {
  if (is(node, 'ParenthesizedExpression')) return isSpeltOut(node.expression);
  if (is(node, 'ArrayExpression')) return node.elements.every((item) => item !== null && isSpeltOut(item));
  if (is(node, 'ObjectExpression'))
    return node.properties.every((item) => is(item, 'ObjectProperty') && isSpeltOut(item.value));
  return node.type.endsWith('Literal') || (isCall(node) && calleeName(node) === 'stringify');
}

function isTypedByTheSdk(tools: Node): boolean {
  const declaration = is(tools, 'Identifier') ? listVariableOf(tools) : undefined;
  const annotation = declaration && annotationOf(declaration);
  return (
    is(annotation, 'TSArrayType') &&
    is(annotation.elementType, 'TSTypeReference') &&
    v1.exportNameOf(annotation.elementType.typeName) === 'Tool'
  );
}

/** The name of the variable that an expression's array is written in, in whatever file. */
function listVariableOf(node: Node): Node | undefined {
  const [array, other] = fileOf(node).project.flow.written(node, 'ArrayExpression');
  return array && !other ? variableOf(parentOf(array)) : undefined;
}

/** Makes a table of plain tool definitions compile, where it is written. False when it is not such a table. */
function typeToolTable(context: RuleContext, tools: Node, inline: boolean): boolean {
  const id = listVariableOf(tools);
  const array =
    is(tools, 'ArrayExpression') && inline ? tools : id && fileOf(id).project.flow.written(id, 'ArrayExpression')[0];
  if (!array || !fileOf(array).typed || (id && annotationOf(id))) return false;
  const isPlain = (tool: Node | null): boolean =>
    is(tool, 'ObjectExpression') &&
    tool.properties.every(
      (item) =>
        is(item, 'ObjectProperty') &&
        TOOL_KEYS.includes(keyOf(item) ?? '') &&
        (isSpeltOut(item.value) || /^(name|title|description)$/.test(keyOf(item) ?? '') || isConverted(item.value)),
    );
  if (!array.elements.every(isPlain)) return false;

  const file = fileOf(array);
  const generated = array.elements.flatMap((tool) => (is(tool, 'ObjectExpression') ? tool.properties : []));
  for (const item of generated) {
    if (is(item, 'ObjectProperty') && isConverted(item.value))
      assertType(context, item.value, `${sharedName(file, 'Tool', 'type')}[${file.quote(keyOf(item) ?? '')}]`);
  }
  if (id) context.edit(file.at(endOf(id)), `: ${sharedName(file, 'Tool', 'type')}[]`);
  return true;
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
