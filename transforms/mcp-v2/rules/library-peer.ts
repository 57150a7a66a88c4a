import { returnedBy } from '../../kit/js/analysis/flow/calls.js';
import { basesOf } from '../../kit/js/analysis/flow/members.js';
import type { Value } from '../../kit/js/analysis/flow/values.js';
import { sourcesOf, writtenNodeOf } from '../../kit/js/analysis/origins.js';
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
  why: 'A published package that peers on the SDK, or whose entry point takes SDK objects, now works only with v2 objects. One that only hands out a server or a client of its own can be merged as it is.',
  before: '"version": "3.4.0", "peerDependencies": { "@modelcontextprotocol/sdk": "^1" }',
  after: '"version": "4.0.0", "peerDependencies": { "@modelcontextprotocol/server": "^2.6.0" }',
  changesApi: true,
  runOnProject(project, context) {
    for (const member of migratingPackages(project).filter((candidate) => !candidate.private)) {
      const peer = member.dependencies.some(({ name, section }) => name === V1 && section === 'peerDependencies');
      const { taken, given } = surfaceOf(project, member);
      const place = {
        path: member.manifest,
        line: manifestLine(project, member, V1, peer ? 'peerDependencies' : undefined),
      };
      if (peer || taken.some(isSdkObject)) {
        const message = `This published package ${peer ? 'peers on the SDK' : 'takes SDK objects from its users'}, so they have to move to v2 with it. Release it as a new major version.`;
        context.report(place, 'check', message);
      } else if (given.some(isSdkObject)) {
        const message =
          'This published package exports a server or a client, which is now one of v2. If others build on it, release it as a new major version.';
        context.report(place, 'info', message);
      }
    }
  },
});

/** Only a package that declares `exports` or `types` counts: a server's `main` is seldom meant to be imported. */
function surfaceOf(project: Project, { manifest, name }: Package): { taken: Value[]; given: Value[] } {
  const path =
    name && /^\s*"(exports|types|typings)"\s*:/m.test(project.tree.read(manifest) ?? '')
      ? project.resolver.resolve(manifest, name)
      : undefined;
  const entry = path ? project.file(path) : undefined;
  const { flow } = project;
  const exported = entry ? flow.elements([flow.values.module(entry)]) : [];
  const functions = exported.map(writtenNodeOf).filter(isFunction);
  const classes = exported.map(writtenNodeOf).filter(isClass);
  return {
    taken: functions.flatMap(({ params }) => params.flatMap(sourcesOf)),
    given: [
      ...exported,
      ...functions.flatMap((fn) => returnedBy(flow, fn)),
      ...classes.flatMap((node) => basesOf(flow, node)),
    ],
  };
}

const isSdkObject = (value: Value): boolean => /^(McpServer|Server|Client)#$/.test(v1PathOf(value));
