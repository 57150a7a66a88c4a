import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { defaultConfig, migrateOptions } from '../../src/bot/config/config.js';
import { reviewFolder } from '../../src/migrate/review/review.js';
import { readFolder } from '../github/seed.js';
import { errorsOnDisk } from '../transforms/kit/type-check.js';
import { packageJson } from './demo-migration.js';
import { folder } from './folders.js';

const fixtures = Object.entries(readFolder(resolve('test/migrate/fixtures/old-code'))).map(([path, bytes]) => [
  path,
  String(bytes),
]);
const review = async (files) => (await reviewFolder(folder(files), migrateOptions(defaultConfig))).findings;
const styles = {
  clean: (text) => text,
  'BOM, CRLF and no last line end': (text) => `\uFEFF${text.trimEnd().replaceAll('\n', '\r\n')}`,
};

describe.each(Object.entries(styles))('old code saved %s', (_name, style) => {
  const files = Object.fromEntries(fixtures.map(([path, text]) => [path, style(text)]));
  const under = (start) =>
    Object.keys(files)
      .filter((path) => path.startsWith(start))
      .sort();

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

  test('type-checks once a suggestion is accepted', async () => {
    // Each goes into a copy of its file, so that no suggestion can lean on another.
    const accepted = (await review(files)).flatMap(({ file, suggestion }) => {
      if (!suggestion) return [];
      const { startLine, endLine, lines } = suggestion;
      return [
        [
          file.replace('.ts', '.accepted.ts'),
          files[file]
            .split(/\r?\n/)
            .toSpliced(startLine - 1, endLine - startLine + 1, ...lines)
            .join('\n'),
        ],
      ];
    });
    const dir = folder({ ...files, ...Object.fromEntries(accepted) });
    symlinkSync(resolve('node_modules'), join(dir, 'node_modules'));
    const roots = accepted.map(([path]) => join(dir, path));
    const errors = errorsOnDisk(roots, { noUnusedLocals: true });
    expect(accepted).toHaveLength(under('suggested/').length);
    expect(errors).toEqual([]);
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
  expect((await review(Object.fromEntries(files))).map(({ file }) => file)).toEqual(['moved/a.ts', 'moved/inner/a.ts']);
});
