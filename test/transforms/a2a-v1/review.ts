import { treeOf } from '../../../src/migrate/tree.js';
import { readPackages } from '../../../src/packages/manifests.js';
import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import type { Files } from '../kit/fixture-runner.js';

export async function review(files: Files) {
  const tree = treeOf(files);
  const input = { tree, packages: readPackages(tree, 'npm'), settings: { a2aLegacyCompat: true } };
  return (await (await a2aV1.load()).review?.(input)) ?? [];
}
