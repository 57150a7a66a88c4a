import { describe, expect, test } from 'vitest';
import { packageJson } from './demo-migration.js';
import { review, savedStyles } from './old-code.js';

describe.each(savedStyles)('old code saved %s', (_name, files, under) => {
  test('is found in each file, with a suggestion only where one is right alone', async () => {
    const findings = await review(files);
    const filesOf = (some) => [...new Set(some.map(({ file }) => file))].sort();
    expect(filesOf(findings)).toEqual([...under('suggested/'), ...under('withheld/')]);
    expect(filesOf(findings.filter(({ suggestion }) => suggestion))).toEqual(under('suggested/'));
    expect(findings.find(({ file }) => file === 'withheld/undeclared.ts').message).toContain(
      '`@modelcontextprotocol/node@^2',
    );
    expect(findings.find(({ file }) => file === 'withheld/make.ts').message).toContain('`withheld/use.ts`');
  });
});

test('the closest package with either SDK decides whether a file has moved', async () => {
  const old = "export type { Tool } from '@modelcontextprotocol/sdk/types.js';\n";
  const [v1, v2] = [{ '@modelcontextprotocol/sdk': '^1.25.0' }, { '@modelcontextprotocol/server': '^2.6.0' }];
  const members = { '': v1, 'moved/': v2, 'moved/inner/': {}, 'both/': { ...v1, ...v2 }, 'neither/': {} };
  const files = Object.entries(members).flatMap(([dir, dependencies]) => [
    [`${dir}package.json`, packageJson(dependencies)],
    [`${dir}a.ts`, old],
  ]);
  expect((await review(Object.fromEntries(files))).map(({ file }) => file)).toEqual([
    'moved/a.ts',
    'moved/inner/a.ts',
    'both/package.json',
  ]);
});
