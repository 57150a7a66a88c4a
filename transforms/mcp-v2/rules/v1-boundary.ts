import type { Project } from '../../kit/js/project/project.js';
import { defineRule } from '../../kit/js/rule.js';
import { V1 } from '../../mcp/targets.js';
import { dependencyChanges } from '../dependencies.js';
import { crossingsIn } from '../frameworks/crossings.js';
import { majorOf, pinsOtherV2 } from '../frameworks/needs.js';
import { type FrameworkUse, frameworkUses, isRaised, keepsV1, placeOf } from '../frameworks/uses.js';
import { stillOnV1 } from '../imports/leftovers.js';

export const v1Boundary = defineRule({
  id: 'mcp-v2/v1-boundary',
  title: 'A dependency that needs v1 objects',
  why: 'v1 and v2 can be installed together and talk over the wire, but their servers, clients and transports must not meet in one process. Code that shares one with a package on v1 stays on v1, and the rest moves. What a package needs comes from a table of frameworks, or else from the lockfile.',
  before: "import { serve } from 'built-on-v1';\nserve(new McpServer(info));",
  after: "import { serve } from 'built-on-v2';\nserve(new McpServer(info));",
  runOnProject(project) {
    for (const { ties } of frameworkUses(project).filter(({ raise }) => !raise))
      for (const { path } of ties) project.hold(path);
  },
  run(file, context) {
    for (const { node, dependency } of crossingsIn(file).filter((found) => !majorOf(found.dependency))) {
      const message = `\`${dependency.name}\` meets an SDK object here that is now a v2 one. Make sure that this release of it supports v2.`;
      context.report(node, 'check', message);
    }
  },
  runOnResult(project, result, context) {
    const staying = frameworkUses(project).filter((use) => !isRaised(project, use) && isWorthSaying(use));
    if (staying.length === 0) return;
    // What does move can be merged as it is. Where nothing does, these are the reason.
    const moves = result.files.size + dependencyChanges(project, result.files, stillOnV1(project, result)).length > 0;
    for (const use of staying) {
      const holdsBack = use.ties.length > 0 || use.row?.carrier;
      context.report(placeOf(project, use), holdsBack && !moves ? 'check' : 'info', messageFor(project, use));
    }
  },
});

function isWorthSaying({ ties, row, importers, dependency }: FrameworkUse): boolean {
  if (ties.length > 0 || row?.carrier) return true;
  if (importers.length === 0 || majorOf(dependency) !== 1) return false;
  return row ? !row.optional : dependency.peers?.[V1] !== undefined;
}

function messageFor(project: Project, use: FrameworkUse): string {
  const { dependency, ties } = use;
  const name = `\`${dependency.name}\``;
  if (ties.length > 0 && pinsOtherV2(dependency))
    return `${name} pins the v2 packages at other versions than the migration needs, so this package stays on v1. ${use.row?.instead ?? 'Run the migration again once it allows them.'}`;
  if (ties.length > 0) return `${name} needs v1, so this file and those linked to it stay on v1. ${wayOn(use)}`;
  const state = keepsV1(project, use) ? 'needs v1 installed beside it' : 'runs on its own copy of v1';
  return `${name} ${state}. ${wayOn(use)}`;
}

function wayOn({ row, raise, obstacle }: FrameworkUse): string {
  if (!row) return 'If it has a release for v2, upgrade to that and run the migration again.';
  if (!row.v2)
    return row.instead ?? 'sdkshift knows of no release of it for v2: run the migration again once there is one.';
  const release = `Its release ${row.v2.release} is on v2`;
  if (obstacle) return `${release}, and was not taken because ${obstacle}.`;
  if (raise) return `${release}, and is taken once the code that uses it can move.`;
  return `${release}, but ${row.v2.cost}. Upgrade it yourself, then run the migration again.`;
}
