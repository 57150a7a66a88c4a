import { expect, it } from 'vitest';
import { dateLimitOf, harmlessBunfig } from '../../src/packages/npm/install/release-age.js';

it('gives an npm that does not know the release age a date', () => {
  const date = Date.parse(dateLimitOf('min-release-age=7', false).replace('before=', '').trim());
  expect(Math.round((Date.now() - date) / 86_400_000)).toBe(7);
  expect(dateLimitOf('min-release-age=7', true)).toBe('');
  expect(dateLimitOf('before=soon\nmin-release-age=x', false)).toBe('');
});

it("takes only the release age from Bun's settings", () => {
  const text = `preload = ["./a.js"]\n[install]\n# minimumReleaseAge = 1\nminimumReleaseAge = 60\nminimumReleaseAgeExcludes = [\n  '@a/b', # ours\n]\n`;
  expect(harmlessBunfig(text)).toBe('[install]\nminimumReleaseAge = 60\nminimumReleaseAgeExcludes = ["@a/b"]\n');
});
