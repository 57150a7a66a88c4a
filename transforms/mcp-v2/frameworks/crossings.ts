import { returnedBy } from '../../kit/js/analysis/flow/calls.js';
import { basesOf } from '../../kit/js/analysis/flow/members.js';
import { exportOf } from '../../kit/js/analysis/flow/modules.js';
import type { External, Value } from '../../kit/js/analysis/flow/values.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { packageNameOf } from '../../kit/js/project/resolve.js';
import { annotationOf, CLASSES, is, isFunction, type Node, receiverOf } from '../../kit/js/syntax/nodes.js';
import { perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Dependency } from '../../kit/migration.js';
import { MCP } from '../../mcp/library.js';
import { v1PathOf } from '../sdk.js';
import { majorOf, peersOnV1, rowOf } from './needs.js';

const OBJECTS = /^(McpServer|Server|Client|\w*Transport)#$/;
/** As in `query({ options: { mcpServers: { name: { instance } } } })`. */
const DEEPEST = 5;
/** A package of which nothing is known is suspected by its name alone. */
const SUSPECT = /mcp|modelcontext|agent|langchain|genai/i;

/** A place where an object of v1 meets a package that is not known to work with v2. */
export interface Crossing {
  readonly node: Node;
  readonly dependency: Dependency;
}

export const crossingsIn = perFile((file): Crossing[] => {
  const meeting = (node: Node, values: readonly Value[]): Crossing[] =>
    values.flatMap((value) => {
      const dependency = value.kind === 'external' ? doubtfulSourceOf(file, value) : undefined;
      return dependency ? [{ node, dependency }] : [];
    });
  const given = (taker: Node, nodes: readonly Node[]): Crossing[] =>
    meeting(taker, sourcesOf(taker)).flatMap(({ dependency }) =>
      nodes
        .filter((node) => holds(file, sourcesOf(node), sharedWith(dependency)))
        .map((node) => ({ node, dependency })),
    );

  const handed = file.calls.flatMap((call) => given(call.callee, call.arguments));
  const inherited = file.find(...CLASSES).flatMap(({ superClass, body }) => {
    const fields = body.body.flatMap((member) => (is(member, 'ClassProperty') && member.value) || []);
    return superClass ? given(superClass, fields) : [];
  });
  const connected = file.calls.flatMap((call) => {
    const [receiver, [transport]] = [receiverOf(call), call.arguments];
    const connects = receiver && sourcesOf(call.callee).some((value) => /#\.connect$/.test(v1PathOf(value)));
    return connects && transport ? meeting(transport, withBases(file, sourcesOf(transport))) : [];
  });
  // `const server: McpServer = make()`, and `serve((server: McpServer) => …)`.
  const isTypedAsSdk = (node: Node): boolean =>
    annotationOf(node) !== undefined && sourcesOf(node).some((value) => OBJECTS.test(v1PathOf(value)));
  const received = [
    ...file
      .find('VariableDeclarator')
      .flatMap(({ id, init }) => (init && isTypedAsSdk(id) ? meeting(init, sourcesOf(init)) : [])),
    ...file.calls.flatMap((call) =>
      meeting(call, sourcesOf(call.callee)).filter(() =>
        call.arguments.flatMap((node) => file.project.flow.functions(node)).some((fn) => fn.params.some(isTypedAsSdk)),
      ),
    ),
  ];
  return [...handed, ...inherited, ...connected, ...received];
});

function doubtfulSourceOf({ project, path }: SourceFile, value: External): Dependency | undefined {
  if (value.library === MCP || value.library === 'global') return undefined;
  const dependency = project.dependencyOf(path, packageNameOf(value.specifier));
  if (!dependency || rowOf(dependency)?.takes?.test(value.path) === false) return undefined;
  const major = majorOf(dependency);
  return major === 1 || (major === undefined && SUSPECT.test(dependency.name)) ? dependency : undefined;
}

const withBases = ({ project }: SourceFile, values: readonly Value[]): readonly Value[] =>
  values.flatMap((value) => (value.kind === 'instance' ? basesOf(project.flow, value.node) : value));

/**
 * A package that peers on v1 shares all of its classes and types with the repository. To any other, data is data. One
 * that installs no SDK can only use a transport by its methods, which v2 keeps.
 */
function sharedWith(dependency: Dependency): RegExp {
  if (peersOnV1(dependency)) return /^(?!Arguments)\w+#$/;
  return dependency.requires && !majorOf(dependency) ? /^(McpServer|Server|Client)#$/ : OBJECTS;
}

/** Whether values are, hold or return a value of v1 whose path matches. */
function holds(file: SourceFile, values: readonly Value[], wanted: RegExp): boolean {
  const { flow } = file.project;
  const seen = new Set<Value>();
  for (let level = values, depth = 0; level.length > 0 && depth <= DEEPEST; depth++) {
    const fresh = withBases(file, level).filter((value) => !seen.has(value) && seen.add(value));
    if (fresh.some((value) => wanted.test(v1PathOf(value)))) return true;
    level = fresh.flatMap((value) => {
      if (value.kind === 'written' && isFunction(value.node)) return returnedBy(flow, value.node);
      return value.kind === 'written' || value.kind === 'collection' ? flow.elements([value]) : [];
    });
  }
  return false;
}

export const defaultExportsSdkObject = (file: SourceFile): boolean =>
  holds(file, exportOf(file.project.flow, file, 'default', 'value'), OBJECTS);
