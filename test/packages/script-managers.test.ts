import { expect, test } from 'vitest';
import { managersOfScripts } from '../../src/packages/npm/install/managers.js';
import { projectsOf } from '../../src/packages/npm/projects.js';
import { treeOf } from './tree.js';

test.each([
  [{ test: 'tsc && bun test', lint: 'pnpm exec xo' }, ['pnpm', 'bun']],
  [{ build: 'yarn tsc', docs: 'bunx typedoc' }, ['pnpm', 'yarn', 'bun']],
  [{ build: 'node bundle-bun out', test: 'npm run unit' }, ['pnpm']],
])('scripts %j get the managers that they call', (scripts, families) => {
  const tree = treeOf({ 'package.json': { scripts }, 'pnpm-lock.yaml': "lockfileVersion: '9.0'\n" });
  expect(managersOfScripts(tree, projectsOf(tree)[0]).map(({ family }) => family)).toEqual(families);
});
