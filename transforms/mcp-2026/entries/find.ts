import type * as t from '@babel/types';
import { ownerOf, shippedFiles } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { receiverIfCalled } from '../../kit/js/syntax/chains.js';
import { type Call, isCall, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject } from '../../kit/js/syntax/source-file.js';
import { isConnect } from '../factory/uses.js';
import { forwardedBy } from '../factory/wrapper.js';
import { constructs, isSdk } from '../sdk.js';

/** A server transport that the repository constructs, and the calls that use it. */
export interface Entry {
  readonly kind: 'stdio' | 'node' | 'web';
  readonly transport: t.NewExpression;
  readonly connects: readonly Call[];
  readonly handles: readonly Call[];
}

const KINDS = [
  ['stdio', /^StdioServerTransport$/],
  ['node', /^NodeStreamableHTTPServerTransport$/],
  ['web', /^WebStandardStreamableHTTPServerTransport$/],
] as const;

export const shippedCalls = perProject((project): Call[] => shippedFiles(project).flatMap((file) => file.calls));

/** Whether a node may hold what a `new` made. */
export function mayHold(node: Node | undefined, made: t.NewExpression): boolean {
  const { flow } = fileOf(made).project;
  return node !== undefined && flow.sources(node).some((value) => flow.sources(made).includes(value));
}

export const entriesOf = perProject((project): Entry[] => {
  const named = (name: RegExp): Call[] => shippedCalls(project).filter((call) => receiverIfCalled(call, name));
  const [connects, handles] = [named(/^connect$/), named(/^handleRequest$/)];
  // A wrapper's own `connect()` passes the transport on to the SDK's. One that does nothing else stands in for it.
  const forwarded = connects.flatMap((call) => forwardedBy(call) ?? []);
  const isOutermostConnect = (call: Call): boolean =>
    project.flow.functions(call.callee).length > 0 ? forwardedBy(call) !== undefined : !forwarded.includes(call);
  return shippedFiles(project)
    .flatMap((file) => file.find('NewExpression'))
    .flatMap((transport) => {
      const kind = KINDS.find(([, path]) => constructs(transport, path))?.[0];
      if (!kind) return [];
      return {
        kind,
        transport,
        connects: connects.filter((call) => mayHold(call.arguments[0], transport) && isOutermostConnect(call)),
        handles: handles.filter((call) => mayHold(receiverOf(call), transport)),
      };
    })
    .filter((entry) => entry.connects.length + entry.handles.length > 0);
});

/** Servers that are connected to HTTP+SSE, or to a transport that is not the SDK's. */
export const connectsToOtherTransports = perProject((project): Call[] =>
  shippedCalls(project).filter((call) => {
    const [transport] = call.arguments;
    if (!transport || !isConnect(call)) return false;
    const connects = entriesOf(project).flatMap((entry) => entry.connects);
    if (connects.some((connect) => connect === call || forwardedBy(connect) === call)) return false;
    const traced = project.flow
      .sources(transport)
      .some((value) => value.kind === 'instance' || (value.kind === 'external' && isCall(value.origin)));
    return traced && !isSdk(transport, /^InMemoryTransport#$/);
  }),
);

/** Calls to the SDK's 2026 entries and their helpers. */
export const callsToSdk = (project: Project, name: RegExp): Call[] =>
  shippedCalls(project).filter((call) => isSdk(call.callee, name));

/** Whether a file's code may run behind HTTP. With no entry in sight, as in a library, it may. */
export function mayServeHttp(node: Node): boolean {
  const { project, path } = fileOf(node);
  const serves = (entry: Node): boolean =>
    ownerOf(project, fileOf(entry).path) === ownerOf(project, path) ||
    project.graph.withImports([fileOf(entry).path]).has(path);
  const isServedOver = (stdio: boolean): boolean =>
    entriesOf(project).some(({ kind, transport }) => (kind === 'stdio') === stdio && serves(transport)) ||
    callsToSdk(project, stdio ? /^serveStdio$/ : /^createMcpHandler$/).some(serves);
  return isServedOver(false) || !isServedOver(true);
}
