import { isTestFile } from '../../migration.js';
import type { Call, FunctionNode, Node } from '../syntax/nodes.js';
import { isCall, type NodeOf } from '../syntax/nodes.js';
import { fileOf } from '../syntax/source-file.js';
import { typeValues } from './flow/types.js';
import type { Value } from './flow/values.js';

// Where a node's value comes from, asked without naming its file or its project.

export const sourcesOf = (node: Node): readonly Value[] => fileOf(node).project.flow.sources(node);

/** The repository's functions that a node may hold. */
export const functionsOf = (node: Node): FunctionNode[] => fileOf(node).project.flow.functions(node);

/** The calls that lead to a function being run. */
export function callsOf(fn: FunctionNode): Call[] {
  const callers = fileOf(fn).project.flow.facts.callersOf(fn);
  return callers.map(({ site }) => site).filter(isCall);
}

/** The node behind a value that is written in the repository. */
export const writtenNodeOf = (value: Value): Node | undefined => (value.kind === 'written' ? value.node : undefined);

export const isInTest = (node: Node): boolean => isTestFile(fileOf(node).path);

/** The object literals that a node may hold. */
export const objectsOf = (node: Node | undefined): NodeOf<'ObjectExpression'>[] =>
  node ? fileOf(node).project.flow.written(node, 'ObjectExpression') : [];

/** The one string that a node always holds. */
export const stringHeldBy = (node: Node | undefined): string | undefined =>
  node && fileOf(node).project.flow.string(node);

/** What `node.a.b` may hold, for the keys `a` and `b`. */
export function valuesAt(node: Node | undefined, ...keys: string[]): readonly Value[] {
  return node ? keys.reduce((owners, key) => fileOf(node).project.flow.member(owners, key), sourcesOf(node)) : [];
}

/** How a value from outside the repository is reached from its module's exports. Empty for any other value. */
export const externalPathOf = (value: Value | undefined): string => (value?.kind === 'external' ? value.path : '');

/** The same for each value that a type stands for. */
export const typePathsOf = (type: Node): string[] => typeValues(fileOf(type).project.flow, type).map(externalPathOf);

/** The call that made what a node always holds, if that is a library's value whose path matches. */
export function makerOf(node: Node | undefined, path: RegExp): Call | undefined {
  const [value, other] = node ? sourcesOf(node) : [];
  return value?.kind === 'external' && !other && path.test(value.path) && isCall(value.origin)
    ? value.origin
    : undefined;
}
