import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import type { Migration } from '../../../transforms/kit/migration.js';
import { testFixtures } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';

// The helper modules would repeat in every fixture. `compiles.test.ts` and `helpers.test.ts` cover them.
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
