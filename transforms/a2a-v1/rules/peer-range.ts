import { manifestLine } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { outdatedIn } from '../dependencies.js';
import { SDK } from '../targets.js';

const STILL_OLD =
  'Its own API still takes and gives 0.3 handlers and values, which 1.x does not make: export those that they need from `a2a-compat`. ';

export const peerRange = defineRule({
  id: 'a2a-v1/peer-range',
  title: 'The SDK is a peer dependency',
  why: "The package's users bring their own copy of the SDK, and 0.3 and 1.x values do not mix. They have to move with it.",
  before: '"peerDependencies": { "@a2a-js/sdk": "^0.3.10" }',
  after: '"peerDependencies": { "@a2a-js/sdk": "^1.3.0" }',
  runOnProject(project, context) {
    for (const member of outdatedIn(project)) {
      if (member.dependencies.some(({ name, section }) => name === SDK && section === 'peerDependencies'))
        context.report(
          { path: member.manifest, line: manifestLine(project, member, SDK, 'peerDependencies') },
          'check',
          `This package's users now need SDK 1.x too. ${project.plan === 'boundary' ? STILL_OLD : ''}Release it as a breaking change.`,
        );
    }
  },
});
