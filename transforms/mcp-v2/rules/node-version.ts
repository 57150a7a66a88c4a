import { raiseNodeVersions } from '../../kit/js/project/node-versions/raise.js';
import { NODE_20 } from '../../kit/js/project/node-versions/releases.js';
import { defineRule } from '../../kit/js/rule.js';
import { migratingPackages } from '../packages/migrating.js';

export const nodeVersion = defineRule({
  id: 'mcp-v2/node-version',
  title: 'v2 needs Node 20',
  why: 'v1 ran on Node 18. `engines`, version files and Dockerfiles are raised. CI and Compose files are yours to change, and so is an image that is pinned by its digest or has no tag for Node 20.',
  before: '"engines": { "node": ">=18" }',
  after: '"engines": { "node": ">=20" }',
  runOnProject(project, context) {
    raiseNodeVersions(project, context, { sdk: 'v2', line: NODE_20, members: migratingPackages(project) });
  },
});
