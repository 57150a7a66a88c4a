import { returnedBy } from '../../kit/flow/calls.js';
import { basesOf } from '../../kit/flow/members.js';
import type { Package } from '../../kit/migration.js';
import { manifestLine } from '../../kit/packages.js';
import type { Project } from '../../kit/project.js';
import { defineRule } from '../../kit/rule.js';
import { isClass, isFunction } from '../../kit/syntax.js';
import { V1 } from '../../mcp/targets.js';
import { migratingPackages } from '../migrating.js';

export const libraryPeer = defineRule({
  id: 'mcp-v2/library-peer',
  title: "A library's users have to move too",
  why: 'A published package that peers on the SDK, or whose entry point exports code that takes or returns SDK objects, now works only with v2 objects.',
  before: '"version": "3.4.0", "peerDependencies": { "@modelcontextprotocol/sdk": "^1" }',
  after: '"version": "4.0.0", "peerDependencies": { "@modelcontextprotocol/server": "^2.6.0" }',
  runOnProject(project) {
    for (const member of migratingPackages(project).filter((candidate) => !candidate.private)) {
      const peer = member.dependencies.some(({ name, section }) => name === V1 && section === 'peerDependencies');
      if (!peer && !exportsSdkObjects(project, member)) continue;
      const message = `This published package ${peer ? 'peers on the SDK' : 'has SDK objects in its API'}, so its users have to move to v2 with it. Release it as a new major version.`;
      project.followUpAt(
        member.manifest,
        manifestLine(project, member, V1, peer ? 'peerDependencies' : undefined),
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
    return isFunction(value.node)
      ? [...returnedBy(flow, value.node), ...value.node.params.flatMap((node) => flow.sources(node))]
      : [];
  });
  return surface.some(
    (value) =>
      value.kind === 'external' && value.specifier.startsWith(V1) && /^(McpServer|Server|Client)#$/.test(value.path),
  );
}
