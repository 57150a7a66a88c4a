import { expect, test } from 'vitest';
import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import type { Migration } from '../../../transforms/kit/migration.js';
import { readFixtures, testFixtures } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';

// The helper modules would repeat in every fixture. `compiles.full.test.ts` and `interop/` cover them.
const withoutHelpers: Migration = {
  ...a2aV1,
  async load() {
    const transform = await a2aV1.load();
    return {
      ...transform,
      async migrate(input) {
        const output = await transform.migrate(input);
        return { ...output, files: new Map([...output.files].filter(([path]) => input.tree.paths.includes(path))) };
      },
    };
  },
};

testFixtures(withoutHelpers, new URL('fixtures', import.meta.url), manifest);

test('every rule has a fixture of its own', async () => {
  const names = readFixtures(new URL('fixtures', import.meta.url), manifest).map(({ name }) => `a2a-v1/${name}`);
  const { rules } = await a2aV1.load();
  expect(rules.map(({ id }) => id).filter((id) => !names.includes(id))).toEqual(['a2a-v1/old-shape']);
});
