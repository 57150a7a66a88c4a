import { describe, expect, test } from 'vitest';
import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import type { Migration } from '../../../transforms/kit/migration.js';
import { readFixtures, testFixtures } from '../kit/fixture-runner.js';
import { inStyle, manifest } from './manifest.js';

// The added modules would repeat in every fixture. `compiles.full.test.ts`, `boundary/` and `interop/` cover them.
const withoutModules = (migration: Migration): Migration => ({
  ...migration,
  async load() {
    const transform = await migration.load();
    return {
      ...transform,
      async migrate(input) {
        const output = await transform.migrate(input);
        return { ...output, files: new Map([...output.files].filter(([path]) => input.tree.paths.includes(path))) };
      },
    };
  },
});

describe('native', () =>
  testFixtures(withoutModules(inStyle('native')), new URL('fixtures', import.meta.url), manifest));
describe('boundary', () =>
  testFixtures(withoutModules(inStyle('boundary')), new URL('boundary/fixtures', import.meta.url), manifest));

test('every rule has a fixture of its own', async () => {
  const names = ['fixtures', 'boundary/fixtures'].flatMap((folder) =>
    readFixtures(new URL(folder, import.meta.url), manifest),
  );
  const { rules } = await a2aV1.load();
  expect(rules.map(({ id }) => id).filter((id) => !names.some(({ name }) => id === `a2a-v1/${name}`))).toEqual([
    'a2a-v1/old-shape',
  ]);
});
