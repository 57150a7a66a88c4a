import { returnedBy } from '../../kit/js/analysis/flow/calls.js';
import { basesOf } from '../../kit/js/analysis/flow/members.js';
import type { Value } from '../../kit/js/analysis/flow/values.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { declares, importersByPackage, manifestLine } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { packageNameOf } from '../../kit/js/project/resolve.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { CLASSES, is, isFunction, type Node } from '../../kit/js/syntax/nodes.js';
import { perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Dependency } from '../../kit/migration.js';
import { MCP } from '../../mcp/library.js';
import { EXT_APPS, TARGETS, V1 } from '../../mcp/targets.js';
import { v1PathOf } from '../sdk.js';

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
  runOnProject(project, context) {
    const crossed = new Set<string>();
    for (const file of project.files) {
      for (const [node, name] of sdkObjectsHandedOut(file)) {
        const dependency = project.dependencyOf(file.path, name);
        if (dependency && peersOnV1(dependency)) {
          project.hold(file.path);
          crossed.add(name);
          context.report(
            node,
            'blocker',
            `\`${name}\` peers on v1 and is given an SDK object here, so this file and those linked to it stay on v1. Upgrade it to a release for v2, then run the migration again.`,
          );
        } else if (
          dependency &&
          /mcp|modelcontext|agent|langchain|genai|sentry/i.test(name) &&
          !peersOnV2(dependency)
        ) {
          context.report(
            node,
            'check',
            `\`${name}\` is given an SDK object that is now a v2 one. Make sure that this release of it supports v2.`,
          );
        }
      }
    }
    reportPeers(context, project, crossed);
  },
});

/** Where an SDK object is given to an outside package, or held by a subclass of one of its classes. */
function sdkObjectsHandedOut(file: SourceFile): [Node, string][] {
  const { flow } = file.project;
  const packagesOf = (node: Node): string[] =>
    sourcesOf(node).flatMap((value) =>
      value.kind === 'external' && ![MCP, 'global'].includes(value.library) ? packageNameOf(value.specifier) : [],
    );
  const carries = (values: readonly Value[], depth: number): boolean =>
    values.some((value) => {
      if (value.kind === 'external') return OBJECTS.test(v1PathOf(value));
      if (value.kind === 'instance') return carries(basesOf(flow, value.node), 0);
      if (value.kind !== 'written' || depth === 0) return false;
      return carries(isFunction(value.node) ? returnedBy(flow, value.node) : flow.elements([value]), depth - 1);
    });
  const handedTo = (owner: Node, nodes: readonly Node[]): [Node, string][] => {
    const [name] = packagesOf(owner);
    return name ? nodes.filter((node) => carries(sourcesOf(node), 2)).map((node) => [node, name]) : [];
  };

  const handed = file.calls.flatMap((call) => handedTo(call.callee, call.arguments));
  const inherited = file.find(...CLASSES).flatMap(({ superClass, body }) => {
    const fields = body.body.flatMap((member) => (is(member, 'ClassProperty') && member.value) || []);
    return superClass ? handedTo(superClass, fields) : [];
  });
  return [...handed, ...inherited];
}

const importersIn = perProject((project) => importersByPackage(project, new Map()));

/** A package that is not given our objects may still hand us its own, and needs its peer installed either way. */
function reportPeers(context: RuleContext, project: Project, crossed: ReadonlySet<string>): void {
  for (const member of project.packages.filter((candidate) => declares(candidate, V1))) {
    for (const { name } of member.dependencies
      .filter(peersOnV1)
      .filter((peer) => !crossed.has(peer.name) && importersIn(project).has(peer.name))) {
      context.report(
        { path: member.manifest, line: manifestLine(project, member, name) },
        'check',
        `\`${name}\` peers on v1, so \`${V1}\` stays declared. Remove it once that package has a release for v2.`,
      );
    }
  }
}
