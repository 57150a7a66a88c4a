import type { Flow } from '../analysis/flow/flow.js';
import type { Value } from '../analysis/flow/values.js';
import { callOf, closest, FUNCTIONS, is, isFunction, type Node } from '../syntax/nodes.js';
import { referencesTo, spaceOf } from '../syntax/scope.js';
import type { SourceFile } from '../syntax/source-file.js';

const PRIMITIVE =
  /^(String|Numeric|Boolean|Template)Literal$|^TS(String|Number|Boolean|Void)Keyword$|^(Binary|Unary)Expression$/;
const MAX_DEPTH = 4;

/** Whether a file trades only plain data with a module that it imports: it calls it with that, and gets primitives back. */
export function isPlainImport(file: SourceFile, path: string): boolean {
  const { flow, graph, resolver } = file.project;
  if (graph.importsOf(file.path).filter((other) => other === path).length > 1) return false;
  const isPlainUse = (use: Node): boolean => {
    const call = callOf(use);
    if (!call) return flow.sources(use).every(isPrimitive);
    const given = call.arguments.flatMap((node) => flow.sources(node));
    return given.every((value) => isPlainData(flow, value, 0)) && flow.sources(use).every(returnsPrimitive);
  };
  const statement = file
    .find('ImportDeclaration')
    .find(({ source }) => resolver.resolve(file.path, source.value) === path);
  const uses = statement?.specifiers.flatMap(({ local }) => referencesTo(local)) ?? [];
  return uses.length > 0 && uses.every((use) => spaceOf(use) === 'value' && isPlainUse(use));
}

const isPrimitive = (value: Value): boolean => 'node' in value && PRIMITIVE.test(value.node.type);

function returnsPrimitive(value: Value): boolean {
  const declared = value.kind === 'written' && isFunction(value.node) ? value.node.returnType : undefined;
  return is(declared, 'TSTypeAnnotation') && PRIMITIVE.test(declared.typeAnnotation.type);
}

function isPlainData(flow: Flow, value: Value, depth: number): boolean {
  if (value.kind === 'external') return flow.values.libraryOf(value)?.isData?.test(value.path) === true;
  if (value.kind !== 'written' || !is(value.node, 'ObjectExpression', 'ArrayExpression')) return isPrimitive(value);
  // A literal that has a name may be the SDK's elsewhere. One that is written in the call cannot be.
  const isInline = is(closest(value.node, 'CallExpression', 'VariableDeclarator', ...FUNCTIONS), 'CallExpression');
  return isInline && depth < MAX_DEPTH && flow.elements([value]).every((item) => isPlainData(flow, item, depth + 1));
}
