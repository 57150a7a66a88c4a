import { expect, test } from 'vitest';
import { treeOf } from '../../../src/migrate/tree.js';
import { readPackages } from '../../../src/packages/manifests.js';
import { transform } from '../../../transforms/mcp-v2/transform.js';
import { readFixtures } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';

function inputOf(files) {
  const tree = treeOf(files);
  return { tree, packages: readPackages(tree, 'npm'), settings: {} };
}

const runs = [
  (input) => transform.review(input),
  (input) => transform.migrate({ ...input, plan: 'move-proven' }),
  (input) => transform.migrate({ ...input, plan: 'keep-zod' }),
  (input) => transform.review(input),
];

test.each(readFixtures(new URL('fixtures', import.meta.url), manifest))(
  '$name: a run gives the same after others on its tree as alone',
  async ({ input }) => {
    const shared = inputOf(input);
    for (const run of runs) expect(await run(shared)).toEqual(await run(inputOf(input)));
  },
);
