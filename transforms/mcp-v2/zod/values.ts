import type { External, Value } from '../../kit/js/analysis/flow/values.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import {
  type Call,
  calleeName,
  is,
  isCall,
  isFunction,
  type Node,
  propertyOf,
  receiverOf,
  returnsOf,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perFile } from '../../kit/js/syntax/source-file.js';
import { MCP } from '../../mcp/library.js';
import { isZod } from '../../mcp/registration.js';
import { type Major, majorOf } from './versions.js';

/** The calls whose arguments are schemas, or shapes or lists of them. */
const NESTS =
  /^((strict|loose)?[oO]bject|array|tuple|rest|(discriminatedU|u)nion|intersection|record|map|set|lazy|optional|nullable|preprocess|extend|merge|catchall|and|or|pipe)$/;

/** A schema that the SDK exports, or one made from it. */
export const isSdkSchema = (value: Value): boolean =>
  value.kind === 'external' && value.library === MCP && /^\w+Schema\b(?!.*[pP]arse(Async)?\(\))/.test(value.path);

/** An object that speaks Standard Schema itself, as the adapter's result does. */
export const isAdapted = (value: Value): boolean =>
  value.kind === 'written' && propertyOf(value.node, '~standard') !== undefined;

/** The same for `z.string()` and for an imported `string()`. */
export const pathOf = (value: External): string => value.path.replace(/^z(\.|$)/, '');

export const zodValues = (node: Node): External[] => sourcesOf(node).filter(isZod);

/** How a node's values are reached from zod: `string().optional()`, `ZodError`, `object().safeParse().error`. */
export const zodPaths = (node: Node): string[] => zodValues(node).map(pathOf);

/** Whether a node may hold a zod value whose path matches. */
export const isZodAt = (node: Node | undefined, path: RegExp): boolean =>
  node !== undefined && zodPaths(node).some((candidate) => path.test(candidate));

export function majorOfValue(value: External, seenAt: Node): Major {
  const { project, path } = fileOf(value.origin ?? seenAt);
  return majorOf(project, path, value.specifier);
}

/** A file's calls of zod 3 functions and of methods of its schemas. */
export const zod3Calls = perFile((file): Call[] =>
  file
    .find('CallExpression', 'OptionalCallExpression')
    .filter((call) => zodValues(call.callee).some((value) => majorOfValue(value, call) === 3)),
);

export const nestedIn = (call: Call): Node[] =>
  NESTS.test(calleeName(call) ?? '') ? call.arguments.slice(calleeName(call) === 'preprocess' ? 1 : 0) : [];

const isContainer = (value: Value): boolean =>
  value.kind === 'collection' || (value.kind === 'written' && is(value.node, 'ObjectExpression', 'ArrayExpression'));

/** All that a schema, a shape or a list of them is made of. */
export interface Parts {
  readonly values: Set<External>;
  /** The calls that built it. */
  readonly calls: Set<Call>;
  /** Packages other than zod and the SDK that supply a part. */
  readonly suppliers: Set<string>;
  /** False where a part is known only by its type, or not at all. */
  complete: boolean;
  /** True where a part is not known at all. */
  lost: boolean;
}

/** With `io` of `input`, what a pipe leads into is left out, as it is from the advertised schema. */
export function partsOf(node: Node, io?: 'input' | 'output', start?: readonly Value[]): Parts {
  const { flow } = fileOf(node).project;
  const parts: Parts = { values: new Set(), calls: new Set(), suppliers: new Set(), complete: true, lost: false };
  const pending = new Set(start ?? sourcesOf(node));
  const add = (values: readonly Value[]): void => {
    for (const value of values) pending.add(value);
  };
  const visit = (part: Node): void => add(sourcesOf(is(part, 'SpreadElement') ? part.argument : part));

  for (const value of pending) {
    if (isZod(value) || (value.kind === 'external' && isSdkSchema(value))) {
      if (isZod(value)) parts.values.add(value);
      const call = value.origin;
      if (call && !isCall(call)) parts.complete = false;
      if (!isCall(call)) continue;
      parts.calls.add(call);
      const receiver = receiverOf(call);
      if (receiver) visit(receiver);
      if (io !== 'input' || calleeName(call) !== 'pipe') nestedIn(call).forEach(visit);
    } else if (value.kind === 'external') {
      if (value.path === 'completable()' && isCall(value.origin)) value.origin.arguments.slice(0, 1).forEach(visit);
      else if (/^completable\(\)\./.test(value.path) && isCall(value.origin)) visit(receiverOf(value.origin) ?? node);
      else if (value.library === MCP) parts.complete = false;
      else if (value.library === 'global') parts.lost = true;
      else parts.suppliers.add(value.library);
    } else if (value.kind === 'written' && isFunction(value.node)) returnsOf(value.node).forEach(visit);
    else if (isContainer(value)) add(flow.elements([value]));
    else if (value.kind === 'unknown') parts.lost = true;
  }
  return { ...parts, complete: parts.complete && !parts.lost };
}

/** The zod 3 values that a node holds, or that the objects and arrays it holds do. */
export function zod3Within(node: Node): External[] {
  const { flow } = fileOf(node).project;
  const reached = new Set(sourcesOf(node));
  for (const value of reached) if (isContainer(value)) for (const item of flow.elements([value])) reached.add(item);
  return [...reached].filter(isZod).filter((value) => !isData(value) && majorOfValue(value, node) === 3);
}

/** What a schema has parsed is the same under both majors. */
export const isData = (value: External): boolean =>
  /\bparse(Async)?\(\)|\.data\b|\.success$|^(infer|input|output|TypeOf)#/.test(pathOf(value));
