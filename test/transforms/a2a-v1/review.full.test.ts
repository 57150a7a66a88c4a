import { expect, test } from 'vitest';
import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import { migrateFiles, readFixtures } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';
import { review } from './review.js';

test('what the migration writes passes its own review', { timeout: 240_000 }, async () => {
  for (const { name, input } of readFixtures(new URL('fixtures', import.meta.url), manifest)) {
    const { files, findings } = await migrateFiles(a2aV1, input);
    if (findings.every(({ severity }) => severity !== 'blocker')) expect(await review(files), name).toEqual([]);
  }
});
