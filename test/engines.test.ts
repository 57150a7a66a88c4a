import { readFileSync } from 'node:fs';
import semver from 'semver';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import lockfile from '../package-lock.json' with { type: 'json' };

test('engines admits no Node that an installed or bundled package refuses, but for two that the suite itself runs on Node 20', () => {
  const licences = readFileSync('dist/licences.txt', 'utf8');
  const stricter = Object.entries(lockfile.packages)
    .filter(
      ([path, { dev, version }]) => !dev || licences.includes(`== ${path.split('node_modules/').at(-1)}@${version} `),
    )
    .filter(([, { engines }]) => engines?.node && !semver.subset(manifest.engines.node, engines.node));
  expect(stricter.map(([path]) => path)).toEqual(['node_modules/content-type', 'node_modules/pg-boss']);
  for (const [, { engines }] of stricter) expect(semver.subset('>=22.12.0', engines.node)).toBe(true);
});
