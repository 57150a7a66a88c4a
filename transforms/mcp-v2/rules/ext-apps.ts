import { declares } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { defineRule } from '../../kit/js/rule.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import type { Package } from '../../kit/migration.js';
import { CAME_WITH_V1, EXT_APPS, SCOPE, TARGETS } from '../../mcp/targets.js';
import { frameworkUses } from '../frameworks/uses.js';
import { appUsersIn, packagesOnOldApps, removedAppNames } from '../packages/ext-apps.js';
import { holdTogether } from '../packages/hold-together.js';

const RANGE = '^2.2.0';

export const extApps = defineRule({
  id: 'mcp-v2/ext-apps',
  title: 'ext-apps moves to 2.x',
  why: 'ext-apps 1.x works only with SDK v1, so the two move together. 2.x has the same entry points and expects `client`, `core` and zod 4 beside it, even in a server. It stays on 1.x while any file that uses it stays on v1.',
  before: '"@modelcontextprotocol/ext-apps": "^1.7.5"',
  after: `"@modelcontextprotocol/ext-apps": "${RANGE}"`,
  runOnProject(project) {
    for (const node of removedAppNames(project)) project.hold(fileOf(node).path);
    const outdated = packagesOnOldApps(project);
    const usersOf = (member: Package): string[] => appUsersIn(project, member).map(({ path }) => path);
    // This is the last rule to hold files, so it settles the frameworks too.
    const tied = frameworkUses(project).map(({ ties }) => ties.map(({ path }) => path));
    holdTogether(project, [...outdated.map(usersOf), ...tied]);
    for (const member of outdated)
      if (!usersOf(member).some((path) => project.held.has(path))) raiseExtApps(project, member);
  },
});

function raiseExtApps(project: Project, member: Package): void {
  const serves = appUsersIn(project, member).some(({ path }) =>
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
