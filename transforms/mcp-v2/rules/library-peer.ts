import { returnedBy } from '../../kit/js/analysis/flow/calls.js';
import { basesOf } from '../../kit/js/analysis/flow/members.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { manifestLine } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { defineRule } from '../../kit/js/rule.js';
import { isClass, isFunction } from '../../kit/js/syntax/nodes.js';
import type { Package } from '../../kit/migration.js';
import { V1 } from '../../mcp/targets.js';
import { migratingPackages } from '../packages/migrating.js';
import { v1PathOf } from '../sdk.js';

export const libraryPeer = defineRule({
  id: 'mcp-v2/library-peer',
  title: "A library's users have to move too",
  why: 'A published package that peers on the SDK, or whose entry point exports code that takes or returns SDK objects, now works only with v2 objects.',
  before: '"version": "3.4.0", "peerDependencies": { "@modelcontextprotocol/sdk": "^1" }',
  after: '"version": "4.0.0", "peerDependencies": { "@modelcontextprotocol/server": "^2.6.0" }',
  runOnProject(project, context) {
    for (const member of migratingPackages(project).filter((candidate) => !candidate.private)) {
      const peer = member.dependencies.some(({ name, section }) => name === V1 && section === 'peerDependencies');
      if (!peer && !exportsSdkObjects(project, member)) continue;
      const message = `This published package ${peer ? 'peers on the SDK' : 'has SDK objects in its API'}, so its users have to move to v2 with it. Release it as a new major version.`;
      context.report(
        { path: member.manifest, line: manifestLine(project, member, V1, peer ? 'peerDependencies' : undefined) },
        'check',
        message,
      );
    }
  },
});

/** Only a package that declares `exports` or `types` counts: a server's `main` is seldom meant to be imported. */
function exportsSdkObjects(project: Project, { manifest, name }: Package): boolean {
  const path =
    name && /^\s*"(exports|types|typings)"\s*:/m.test(project.tree.read(manifest) ?? '')
      ? project.resolver.resolve(manifest, name)
      : undefined;
  const entry = path ? project.file(path) : undefined;
  if (!entry) return false;
  const { flow } = project;
  const surface = flow.elements([flow.values.module(entry)]).flatMap((value) => {
    if (value.kind !== 'written') return [value];
    if (isClass(value.node)) return basesOf(flow, value.node);
    return isFunction(value.node) ? [...returnedBy(flow, value.node), ...value.node.params.flatMap(sourcesOf)] : [];
  });
  return surface.some((value) => /^(McpServer|Server|Client)#$/.test(v1PathOf(value)));
}
