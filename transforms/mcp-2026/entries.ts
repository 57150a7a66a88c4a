import type * as t from '@babel/types';
import { ownerOf } from '../kit/packages.js';
import type { Project } from '../kit/project.js';
import { fileOf, perProject } from '../kit/source-file.js';
import { CALLS, type Call, calleeName, isCall, type Node, receiverOf } from '../kit/syntax.js';
import { isConnect } from './factory/uses.js';
import { forwardedBy } from './factory/wrapper.js';
import { constructs, isSdk, shippedFiles } from './sdk.js';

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

export const callsIn = perProject((project): Call[] => shippedFiles(project).flatMap((file) => file.find(...CALLS)));

/** Whether a node may hold what a `new` made. */
export function mayHold(node: Node | undefined, made: t.NewExpression): boolean {
  if (!node) return false;
  const { flow } = fileOf(node).project;
  return flow.sources(node).some((value) => flow.sources(made).includes(value));
}

export const entriesOf = perProject((project): Entry[] => {
  const named = (name: string): Call[] =>
    callsIn(project).filter((call) => receiverOf(call) && calleeName(call) === name);
  const [connects, handles] = [named('connect'), named('handleRequest')];
  // A wrapper's own `connect()` passes the transport on to the SDK's. One that does nothing else stands in for it.
  const forwarded = connects.flatMap((call) => forwardedBy(call) ?? []);
  const counts = (call: Call): boolean =>
    project.flow.functions(call.callee).length > 0 ? forwardedBy(call) !== undefined : !forwarded.includes(call);
  return shippedFiles(project)
    .flatMap((file) => file.find('NewExpression'))
    .flatMap((transport) => {
      const kind = KINDS.find(([, path]) => constructs(transport, path))?.[0];
      if (!kind) return [];
      return {
        kind,
        transport,
        connects: connects.filter((call) => mayHold(call.arguments[0], transport) && counts(call)),
        handles: handles.filter((call) => mayHold(receiverOf(call), transport)),
      };
    })
    .filter((entry) => entry.connects.length + entry.handles.length > 0);
});

/** Servers that are connected to HTTP+SSE, or to a transport that is not the SDK's. */
export const otherConnects = perProject((project): Call[] =>
  callsIn(project).filter((call) => {
    const [transport] = call.arguments;
    if (
      !transport ||
      !isConnect(call) ||
      entriesOf(project).some(({ connects }) =>
        connects.some((connect) => connect === call || forwardedBy(connect) === call),
      )
    )
      return false;
    const traced = project.flow
      .sources(transport)
      .some((value) => value.kind === 'instance' || (value.kind === 'external' && isCall(value.origin)));
    return traced && !isSdk(transport, /^InMemoryTransport#$/);
  }),
);

/** Calls to the SDK's 2026 entries and their helpers. */
export const modernCalls = (project: Project, name: RegExp): Call[] =>
  callsIn(project).filter((call) => isSdk(call.callee, name));

/** Whether a file's code may run behind HTTP. With no entry in sight, as in a library, it may. */
export function mayServeHttp(node: Node): boolean {
  const { project, path } = fileOf(node);
  const entries = entriesOf(project);
  const http = [
    ...entries.filter(({ kind }) => kind !== 'stdio').map(({ transport }) => transport),
    ...modernCalls(project, /^createMcpHandler$/),
  ];
  const stdio = [
    ...entries.filter(({ kind }) => kind === 'stdio').map(({ transport }) => transport),
    ...modernCalls(project, /^serveStdio$/),
  ];
  const serves = (entry: Node): boolean =>
    ownerOf(project, fileOf(entry).path) === ownerOf(project, path) ||
    project.graph.withImports([fileOf(entry).path]).has(path);
  return http.some(serves) || !stdio.some(serves);
}
