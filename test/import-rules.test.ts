import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { migrations } from '../transforms/index.js';
import { folder } from './migrate/folders.js';

// The table of folders in docs/architecture.md, against what the linter refuses.

const inside = (...dirs: string[]) => dirs.map((dir) => `${dir}/some.js`);
const migrationDirs = migrations.map(({ id }) => `transforms/${id}`);
const contracts = ['transforms/kit/migration.js', 'transforms/kit/wire.js'];
const kitRoot = [...contracts, ...inside('transforms/kit')];
const kit = [...kitRoot, ...inside('transforms/kit/js', 'transforms/kit/php')];
const transforms = [...kit, ...inside('transforms/mcp', ...migrationDirs)];
const list = 'transforms/index.js';
const report = ['src/report/report.js', 'src/report/plain-text.js'];
const middle = [
  ...transforms,
  list,
  ...report,
  ...inside('src/config', 'src/sandbox', 'src/packages'),
  ...inside('src/verify', 'src/migrate', 'src/report'),
];
const ours = [...middle, ...inside('src/github', 'src/bot', 'src/commands')];
const processes = ['execa', 'node:child_process'];
const github = ['@octokit/rest', 'simple-git'];

const mayImport: Record<string, string[]> = {
  'transforms/kit': [],
  'transforms/kit/js': kitRoot,
  'transforms/kit/php': kitRoot,
  'transforms/mcp': kit,
  ...Object.fromEntries(migrationDirs.map((dir) => [dir, [...kit, ...inside('transforms/mcp')]])),
  'src/config': contracts,
  'src/sandbox': processes,
  'src/packages': [...contracts, ...inside('src/sandbox')],
  'src/verify': [...contracts, ...report, ...inside('src/packages', 'src/sandbox')],
  'src/migrate': middle,
  'src/jscodeshift': middle,
  'src/report': contracts,
  'src/github': github,
  'src/bot': [...middle, ...inside('src/github')],
  'src/commands': ours,
};

test('the linter refuses each import that the architecture forbids, and no other', () => {
  const cases = Object.entries(mayImport).flatMap(([dir, allowed]) =>
    [dir, `${dir}/deep`].flatMap((from) =>
      [...ours, ...processes, ...github]
        .filter((target) => !target.startsWith(`${dir}/`))
        // From inside a migration, the list's path reads like that of the migration's own index.
        .filter((target) => !(target === list && ['transforms/mcp', ...migrationDirs].includes(dir)))
        .map((target, index) => ({
          file: `${from}/case${index}.ts`,
          specifier: ours.includes(target) ? posix.relative(from, target) : target,
          forbidden: !allowed.includes(target),
        })),
    ),
  );
  const { overrides } = JSON.parse(readFileSync('biome.json', 'utf8'));
  const cwd = folder({
    'biome.json': JSON.stringify({ overrides }),
    ...Object.fromEntries(cases.map(({ file, specifier }) => [file, `export { a } from '${specifier}';\n`])),
  });

  const flags = ['lint', '--reporter=github', '--max-diagnostics=none'];
  const { stdout, status } = spawnSync(resolve('node_modules/.bin/biome'), flags, { cwd, encoding: 'utf8' });
  const refusals = stdout.split('\n').filter((line) => line.startsWith('::error title=lint/style/noRestrictedImports'));
  expect(status).toBe(1);
  expect(cases.filter(({ file, forbidden }) => forbidden !== refusals.some((line) => line.includes(file)))).toEqual([]);
});
