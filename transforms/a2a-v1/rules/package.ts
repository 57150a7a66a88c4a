import { nodeVersionsBelow } from '../../kit/node-version.js';
import { manifestLine } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { outdatedIn } from '../dependencies.js';
import { LOWEST_NODE, SDK } from '../targets.js';

export const nodeVersion = defineRule({
  id: 'a2a-v1/node-version',
  title: '1.x needs Node 20',
  why: '0.3 ran on Node 18. `engines` is raised; images, version files and CI are yours to change.',
  before: 'FROM node:18',
  after: 'FROM node:20',
  runOnProject(project) {
    for (const { path, line, major } of nodeVersionsBelow(
      project,
      LOWEST_NODE,
      outdatedIn(project).map(({ dir }) => dir),
    )) {
      if (path.endsWith('package.json'))
        project.dependencyChanges.push({ manifest: path, section: 'engines', name: 'node', range: `>=${LOWEST_NODE}` });
      else
        project.followUpAt(
          path,
          line,
          'check',
          `The A2A SDK now needs Node ${LOWEST_NODE} or later, and this names Node ${major}.`,
        );
    }
  },
});

export const peerRange = defineRule({
  id: 'a2a-v1/peer-range',
  title: 'The SDK is a peer dependency',
  why: "The package's users bring their own copy of the SDK, and 0.3 and 1.x values do not mix. They have to move with it.",
  before: '"peerDependencies": { "@a2a-js/sdk": "^0.3.10" }',
  after: '"peerDependencies": { "@a2a-js/sdk": "^1.3.0" }',
  runOnProject(project) {
    for (const member of outdatedIn(project)) {
      if (member.dependencies.some(({ name, section }) => name === SDK && section === 'peerDependencies'))
        project.followUpAt(
          member.manifest,
          manifestLine(project, member, SDK, 'peerDependencies'),
          'check',
          "This package's users now need SDK 1.x too. Release it as a breaking change.",
        );
    }
  },
});
