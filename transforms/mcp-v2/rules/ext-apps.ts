import { namesTakenBy } from '../../kit/imports/picks.js';
import { moduleUsesOf } from '../../kit/imports/statements.js';
import type { Package } from '../../kit/migration.js';
import { declarerOf, declares } from '../../kit/packages.js';
import type { Project } from '../../kit/project.js';
import { packageNameOf } from '../../kit/resolve.js';
import { defineRule } from '../../kit/rule.js';
import type { SourceFile } from '../../kit/source-file.js';
import { CAME_WITH_V1, EXT_APPS, SCOPE, TARGETS } from '../../mcp/targets.js';
import { removedExport } from './removed-export.js';

const RANGE = '^2.2.0';

export const extApps = defineRule({
  id: 'mcp-v2/ext-apps',
  title: 'ext-apps moves to 2.x',
  why: 'ext-apps 1.x works only with SDK v1, so the two move together. 2.x has the same entry points and expects `client`, `core` and zod 4 beside it, even in a server. It stays on 1.x while any file that uses it stays on v1.',
  before: '"@modelcontextprotocol/ext-apps": "^1.7.5"',
  after: `"@modelcontextprotocol/ext-apps": "${RANGE}"`,
  runOnProject(project) {
    const outdated = project.packages.filter((member) =>
      member.dependencies.some(({ name, version }) => name === EXT_APPS && /^[01]\./.test(version ?? '')),
    );
    for (const member of outdated) usersIn(project, member).forEach(holdIfRemoved);
    // One package has one ext-apps, and holding its users can reach those of another package.
    const moving = new Set(outdated);
    const isHeld = (member: Package): boolean => usersIn(project, member).some(({ path }) => project.held.has(path));
    for (let member = outdated.find(isHeld); member; member = [...moving].find(isHeld)) {
      moving.delete(member);
      for (const { path } of usersIn(project, member)) project.hold(path);
    }
    for (const member of moving) raise(project, member);
  },
});

function usersIn(project: Project, member: Package): SourceFile[] {
  return project.files.filter(
    ({ path }) =>
      project.graph.specifiersOf(path).some((specifier) => packageNameOf(specifier) === EXT_APPS) &&
      declarerOf(project, path, EXT_APPS) === member,
  );
}

function holdIfRemoved(file: SourceFile): void {
  const picks = moduleUsesOf(file).flatMap(
    (use) => (packageNameOf(use.specifier) === EXT_APPS && namesTakenBy(use)) || [],
  );
  for (const { node } of picks.filter(({ name }) => name === 'ProtocolWithEvents')) {
    const message =
      "ext-apps 2.x has no `ProtocolWithEvents`, so this code stays on ext-apps 1.x and SDK v1. Use `App`, `AppBridge` or the SDK's `Protocol`, then run the migration again.";
    file.followUp(node, 'blocker', message, removedExport);
    file.project.hold(file.path);
  }
}

function raise(project: Project, member: Package): void {
  const serves = usersIn(project, member).some(({ path }) =>
    project.graph.specifiersOf(path).includes(`${EXT_APPS}/server`),
  );
  const peers = [`${SCOPE}client`, `${SCOPE}core`, ...(serves ? [`${SCOPE}server`] : []), 'zod'];
  const { manifest } = member;
  for (const { section } of member.dependencies.filter(({ name }) => name === EXT_APPS)) {
    project.dependencyChanges.push({ manifest, section, name: EXT_APPS, range: RANGE });
    for (const name of peers.filter((peer) => !declares(member, peer)))
      project.dependencyChanges.push({ manifest, section, name, range: TARGETS[name] ?? CAME_WITH_V1[name] });
  }
}
