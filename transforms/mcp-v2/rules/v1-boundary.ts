import { returnedBy } from '../../kit/flow/calls.js';
import { basesOf } from '../../kit/flow/members.js';
import type { Value } from '../../kit/flow/values.js';
import type { Dependency } from '../../kit/migration.js';
import { declares, importersByPackage, manifestLine } from '../../kit/packages.js';
import type { Project } from '../../kit/project.js';
import { packageNameOf } from '../../kit/resolve.js';
import { defineRule } from '../../kit/rule.js';
import { perProject, type SourceFile } from '../../kit/source-file.js';
import { CALLS, CLASSES, is, isFunction, type Node } from '../../kit/syntax.js';
import { MCP } from '../../mcp/library.js';
import { EXT_APPS, TARGETS, V1 } from '../../mcp/targets.js';

const OBJECTS = /^(McpServer|Server|Client|\w*Transport)#$/;

const peersOnV2 = ({ peers = {} }: Dependency): boolean => Object.keys(peers).some((peer) => peer in TARGETS);

const peersOnV1 = (dependency: Dependency): boolean =>
  dependency.name !== EXT_APPS && dependency.peers?.[V1] !== undefined && !peersOnV2(dependency);

export const v1Boundary = defineRule({
  id: 'mcp-v2/v1-boundary',
  title: 'A dependency that needs v1 objects',
  why: 'v1 and v2 can be installed together and talk over the wire, but a v2 server, client or transport must not be given to code built on v1. A dependency with a private copy of v1, which is given nothing, is no obstacle. Peers are read from the lockfile.',
  before: "import { serve } from 'built-on-v1';\nserve(new McpServer(info));",
  after: "import { serve } from 'built-on-v2';\nserve(new McpServer(info));",
  runOnProject(project) {
    const crossed = new Set<string>();
    for (const file of project.files) {
      for (const [node, name] of crossings(file)) {
        const dependency = project.dependencyOf(file.path, name);
        if (dependency && peersOnV1(dependency)) {
          project.hold(file.path);
          crossed.add(name);
          file.followUp(
            node,
            'blocker',
            `\`${name}\` peers on v1 and is given an SDK object here, so this file and those linked to it stay on v1. Upgrade it to a release for v2, then run the migration again.`,
          );
        } else if (
          dependency &&
          /mcp|modelcontext|agent|langchain|genai|sentry/i.test(name) &&
          !peersOnV2(dependency)
        ) {
          file.followUp(
            node,
            'check',
            `\`${name}\` is given an SDK object that is now a v2 one. Make sure that this release of it supports v2.`,
          );
        }
      }
    }
    reportPeers(project, crossed);
  },
});

/** Where an SDK object is given to an outside package, or held by a subclass of one of its classes. */
function crossings(file: SourceFile): [Node, string][] {
  const { flow } = file.project;
  const packagesOf = (node: Node): string[] =>
    flow
      .sources(node)
      .flatMap((value) =>
        value.kind === 'external' && ![MCP, 'global'].includes(value.library) ? packageNameOf(value.specifier) : [],
      );
  const carries = (values: readonly Value[], depth: number): boolean =>
    values.some((value) => {
      if (value.kind === 'external') return value.specifier.startsWith(V1) && OBJECTS.test(value.path);
      if (value.kind === 'instance') return carries(basesOf(flow, value.node), 0);
      if (value.kind !== 'written' || depth === 0) return false;
      return carries(isFunction(value.node) ? returnedBy(flow, value.node) : flow.elements([value]), depth - 1);
    });
  const handed = file
    .find(...CALLS)
    .filter((call) => packagesOf(call.callee).length > 0)
    .flatMap((call) => call.arguments.map((node) => [node, call.callee] as const));
  const inherited = file
    .find(...CLASSES)
    .flatMap(({ superClass, body }) =>
      superClass
        ? body.body.flatMap((member) =>
            is(member, 'ClassProperty') && member.value ? [[member.value, superClass] as const] : [],
          )
        : [],
    );
  return [...handed, ...inherited].flatMap(([node, owner]) => {
    const [name] = packagesOf(owner);
    return name && carries(flow.sources(node), 2) ? [[node, name] satisfies [Node, string]] : [];
  });
}

const importersIn = perProject((project) => importersByPackage(project, new Map()));

/** A package that is not given our objects may still hand us its own, and needs its peer installed either way. */
function reportPeers(project: Project, crossed: ReadonlySet<string>): void {
  for (const member of project.packages.filter((candidate) => declares(candidate, V1))) {
    for (const { name } of member.dependencies
      .filter(peersOnV1)
      .filter((peer) => !crossed.has(peer.name) && importersIn(project).has(peer.name))) {
      project.followUpAt(
        member.manifest,
        manifestLine(project, member, name),
        'check',
        `\`${name}\` peers on v1, so \`${V1}\` stays declared. Remove it once that package has a release for v2.`,
      );
    }
  }
}
