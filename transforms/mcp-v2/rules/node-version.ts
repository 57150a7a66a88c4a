import { nodeVersionsBelow } from '../../kit/node-version.js';
import { defineRule } from '../../kit/rule.js';
import { migratingPackages } from '../migrating.js';

export const nodeVersion = defineRule({
  id: 'mcp-v2/node-version',
  title: 'v2 needs Node 20',
  why: 'v1 ran on Node 18. Which Node versions a project supports is for its owners to say, and a GitHub App may not edit workflows.',
  before: '"engines": { "node": ">=18" }',
  after: '"engines": { "node": ">=20" }',
  runOnProject(project) {
    const dirs = migratingPackages(project).map(({ dir }) => dir);
    const places = dirs.length > 0 ? nodeVersionsBelow(project, 20, dirs) : [];
    for (const { path, line, major } of new Map(places.toReversed().map((place) => [place.path, place])).values()) {
      project.followUpAt(path, line, 'check', `This allows Node ${major}, and v2 needs Node 20 or later. Raise it.`);
    }
  },
});
