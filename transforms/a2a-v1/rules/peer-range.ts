import { keepOwnVersions } from '../../kit/js/project/optional-peers.js';
import { manifestLine } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { outdatedIn } from '../dependencies.js';
import { SDK, STORE_PEERS } from '../targets.js';

const STILL_OLD =
  'Its own API still takes and gives 0.3 handlers and values, which 1.x does not make: export those that they need from `a2a-compat`. ';

export const peerRange = defineRule({
  id: 'a2a-v1/peer-range',
  title: 'Peer dependencies',
  why: "Where the SDK is a peer, the package's users bring their own copy, and 0.3 and 1.x values do not mix. They have to move with it. 1.x also has database drivers as optional peers, so with npm a driver of another version gets an override.",
  before: '"peerDependencies": { "@a2a-js/sdk": "^0.3.10" }',
  after: '"peerDependencies": { "@a2a-js/sdk": "^1.3.0" }',
  runOnProject(project, context) {
    for (const member of outdatedIn(project)) {
      keepOwnVersions(project, context, member, SDK, STORE_PEERS);
      if (member.dependencies.some(({ name, section }) => name === SDK && section === 'peerDependencies'))
        context.report(
          { path: member.manifest, line: manifestLine(project, member, SDK, 'peerDependencies') },
          'check',
          `This package's users now need SDK 1.x too. ${project.plan === 'boundary' ? STILL_OLD : ''}Release it as a breaking change.`,
        );
    }
  },
});
