import { basesOf } from '../kit/js/analysis/flow/members.js';
import {
  type Call,
  CLASSES,
  callOf,
  is,
  keyOf,
  MEMBERS,
  type Node,
  parentOf,
  stringOf,
} from '../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../kit/js/syntax/source-file.js';
import { MCP } from '../mcp/library.js';
import { SCOPE, V1 } from '../mcp/targets.js';

export const SERVER = `${SCOPE}server`;
export const STDIO = `${SERVER}/stdio`;
export const NODE = `${SCOPE}node`;

/** How a node's value is reached from the v2 packages' exports: `McpServer#`, `createMcpHandler().fetch`. */
export function pathsOf(node: Node): string[] {
  return fileOf(node)
    .project.flow.externals(node, MCP)
    .flatMap(({ specifier, path }) => (specifier.startsWith(V1) ? [] : path));
}

export const isSdk = (node: Node, path: RegExp): boolean => pathsOf(node).some((found) => path.test(found));

export const isServer = (node: Node): boolean => isSdk(node, /^(Mcp)?Server#$/);

/** Whether `new` makes an instance of an SDK class, or of a class that extends it. */
export function constructs(call: Call, path: RegExp): boolean {
  const { flow } = fileOf(call).project;
  const bases = flow.written(call.callee, ...CLASSES).flatMap((node) => basesOf(flow, node));
  return (
    isSdk(call.callee, path) ||
    bases.some((base) => base.kind === 'external' && base.library === MCP && path.test(base.path.slice(0, -1)))
  );
}

/** Where members with these names are read or destructured from an SDK value. */
export function readsOf(file: SourceFile, owner: RegExp, key: RegExp): Node[] {
  return file.find(...MEMBERS, 'ObjectProperty').filter((node) => {
    const from = is(node, 'ObjectProperty') ? parentOf(node) : node.object;
    return from && !is(from, 'ObjectExpression') && key.test(keyOf(node) ?? '') && isSdk(from, owner);
  });
}

/** The uses of `setRequestHandler` for these methods. */
export const requestHandlersIn = (file: SourceFile, method: RegExp): Node[] =>
  readsOf(file, /^Server#$/, /^setRequestHandler$/).filter((use) =>
    method.test(stringOf(callOf(use)?.arguments[0]) ?? ''),
  );
