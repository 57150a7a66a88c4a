import { readFileSync } from 'node:fs';
import { afterAll, it as anywhere, beforeAll, describe, expect } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { hasSandbox } from '../machine.js';
import { useRegistry } from '../packages/managers.js';
import { startRegistry } from '../packages/registry.js';
import { demoMigration, options, packageJson } from './demo-migration.js';
import { folder } from './folders.js';

const it = anywhere.runIf(hasSandbox);

const registry = await startRegistry();
beforeAll(() => useRegistry(registry.url));
afterAll(registry.stop);
for (const name of ['a', 'b', 'b-types']) registry.publish({ name, version: '1.0.0' });
/** Does to each file what the repository's `.prettierrc.js` says. */
const cli = `#!/usr/bin/env node
const fs = require('fs'), rewrite = require(process.cwd() + '/.prettierrc.js');
for (const file of process.argv.slice(3)) fs.writeFileSync(file, rewrite(fs.readFileSync(file, 'utf8'), file));`;
registry.publish({ name: 'prettier', version: '1.0.0', bin: 'cli.js' }, { 'cli.js': cli });
registry.publish({ name: 'oxfmt', version: '1.0.0', bin: 'cli.js' }, { 'cli.js': cli });
const sweeper = `#!/usr/bin/env node
const fs = require('fs');
if (!['exports', 'types'].every((type) => process.argv.includes(type))) process.exit(0);
for (const file of ['clean.js', 'other.js']) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('moved', 'swept'));`;
registry.publish({ name: 'knip', version: '1.0.0', bin: 'cli.js' }, { 'cli.js': sweeper });
/** Fixes one thing, and exits as a linter does that has found another. */
const linter = `${cli.replace('.prettierrc', 'eslint.config')}process.exitCode = 1;`;
registry.publish({ name: 'eslint', version: '1.0.0', bin: 'cli.js' }, { 'cli.js': linter });
const wantsFlat = "if (process.env.ESLINT_USE_FLAT_CONFIG !== 'false') process.exit(2);\nconst fs";
const strictLinter = cli.replace('.prettierrc', '.eslintrc').replace('const fs', wantsFlat);
registry.publish({ name: 'eslint', version: '9.0.0', bin: 'cli.js' }, { 'cli.js': strictLinter });

/** `seen` is what a check finds at `path` in the shared install and in the working copy, and what git says there. */
async function migrated(files, path, more = {}) {
  const seen = [];
  const inProject = async (project) => {
    seen.push(await project.withInstalled('after', async (root) => readFileSync(`${root}/${path}`, 'utf8')));
    await project.withWorkingCopy('after', async (copy) => {
      seen.push(copy.read(path), (await copy.run(`git status --short ${path}`, { dir: '', timeoutMs: 60_000 })).output);
    });
    return [];
  };
  const lists = {
    migrations: [demoMigration('a', 'b', { replacedBy: ['b'] })],
    checks: [{ name: 'look', whenNothingToCheck: '', whySkipped() {}, load: async () => ({ inProject }) }],
  };
  const { report, changes } = await prepareMigration(
    folder(files),
    { ...options, verify: {}, ...more },
    undefined,
    lists,
  );
  return { report, seen, after: Object.fromEntries(changes.map(({ path, after }) => [path, after])) };
}

describe('their formatter', () => {
  const project = (rewrite) => ({
    'package.json': packageJson({ a: '^1.0.0' }, { devDependencies: { prettier: '1.0.0' } }),
    '.prettierrc.js': `const fs = require('fs'); module.exports = ${rewrite};`,
    'clean.js': "import 'a';\nrun(); // HAZARD a\n",
    'unclean.js': "import 'a';\n// moved here\n",
    'other.js': '// moved\n',
  });
  const unformatted = "// moved\nimport 'b';\nrun(); // HAZARD a\n";

  it.each([
    ['in the sandbox', {}],
    ['with --no-sandbox', { noSandbox: 'chosen' }],
  ])('formats the changed files that it found clean, before the checks, %s', async (_, more) => {
    const rewrite =
      "(text) => { fs.writeFileSync('other.js', ''); return text.replace('// moved', '/*\\n Moved\\n*/ //'); }";
    const { report, after, seen } = await migrated(project(rewrite), 'clean.js', more);
    const formatted = "/*\n Moved\n*/ //\nimport 'b';\nrun(); // HAZARD a\n";
    expect(after).toEqual({
      'clean.js': formatted,
      'unclean.js': "// moved\nimport 'b';\n// moved here\n",
      'package.json': expect.stringContaining('"b"'),
    });
    expect(seen).toEqual([formatted, formatted, '']);
    expect(report.followUps).toMatchObject([{ file: 'clean.js', line: 5 }]);
    expect(report.migrations[0].notes).toEqual(["Changed files were formatted with the repository's own Prettier."]);
  });

  it('may be Oxfmt, which a script calls', async () => {
    const files = {
      ...project("(text) => text.replace('moved', 'laid out')"),
      'package.json': packageJson({ a: '^1.0.0' }, { devDependencies: { oxfmt: '1.0.0' }, scripts: { fmt: 'oxfmt' } }),
    };
    expect((await migrated(files, 'clean.js')).after['clean.js']).toBe(unformatted.replace('moved', 'laid out'));
  });

  it('still formats the code when it would change the data of a manifest that was not clean before', async () => {
    const files = project(
      `(text) => text.replace('"devDependencies"', '"keywords": [], $&').replace('moved', 'laid out')`,
    );
    const { after } = await migrated(files, 'clean.js');
    expect(after['clean.js']).toBe(unformatted.replace('moved', 'laid out'));
    expect(after['package.json']).not.toContain('keywords');
  });

  it('may be Knip, whose edits to other files are undone before the checks', async () => {
    const files = {
      ...project(''),
      'package.json': packageJson({ a: '^1.0.0' }, { devDependencies: { knip: '1.0.0' }, knip: {} }),
    };
    const { after, seen } = await migrated(files, 'other.js');
    expect(after['clean.js']).toBe(unformatted.replace('moved', 'swept'));
    expect(seen).toEqual(['// moved\n', '// moved\n', '']);
  });

  it("lays out a linter's fixes, which count although it has other findings", async () => {
    const files = {
      ...project("(text) => text.replace('fixed;', 'laid out')"),
      'package.json': packageJson({ a: '^1.0.0' }, { devDependencies: { prettier: '1.0.0', eslint: '1.0.0' } }),
      'eslint.config.js': "module.exports = (text) => text.replace('// moved', '// fixed;');",
    };
    expect((await migrated(files, 'clean.js')).after['clean.js']).toBe(unformatted.replace('moved', 'laid out'));
  });

  it('may be ESLint 9 with a config in the older format', async () => {
    const files = {
      ...project(''),
      'package.json': packageJson({ a: '^1.0.0' }, { devDependencies: { eslint: '9.0.0' } }),
      '.eslintrc.js': "module.exports = (text) => text.replace('moved', 'fixed');",
    };
    expect((await migrated(files, 'clean.js')).after['clean.js']).toBe(unformatted.replace('moved', 'fixed'));
  });

  it.each([
    ['fails', "(text, file) => { fs.writeFileSync(file, '1;'); process.exit(2); }"],
    ['writes what does not parse', "(text) => text.replace('// moved', '(')"],
    ['changes a dependency', `(text) => text.replace('"b-types"', '"other"').replace('// moved', '')`],
    ['leaves a link', "(_, file) => { fs.rmSync(file); fs.symlinkSync('other.js', file); process.exit(0); }"],
  ])('changes nothing when it %s', async (_, rewrite) => {
    const { report, after, seen } = await migrated(project(rewrite), 'clean.js');
    expect([after['clean.js'], ...seen]).toEqual([unformatted, unformatted, unformatted, '']);
    expect(after['package.json']).toContain('"b-types"');
    expect(report.migrations[0].notes).toEqual([expect.stringContaining('Prettier failed')]);
  });
});

describe('committed build output', () => {
  const source = "import 'a';\n";
  /** Makes the migration report the old output. */
  const mark = '// HAZARD a\n';
  const project = (build, files = {}) => ({
    'package.json': packageJson({ a: '^1.0.0' }, { main: 'dist/main.js', scripts: { build } }),
    'src/main.js': source,
    'src/helper.js': '',
    'dist/main.js': source + mark,
    ...files,
  });
  const build = "cp src/main.js dist/; grep -q \"'b'\" src/main.js || echo // HAZARD' a' >> dist/main.js";
  const addImport = (name) =>
    `${build}; if grep -q "'b'" src/main.js; then echo "import './${name}';" >> dist/main.js; echo '1;' > dist/${name}; fi`;
  const rebuilt = "// moved\nimport 'b';\n";

  it('is built again, with the new modules that it imports and nothing else that the build writes', async () => {
    const script = `${addImport('helper.js')}; echo x > dist/extra.js; echo '2;' > src/helper.js`;
    const { report, after, seen } = await migrated(project(script), 'dist/main.js');
    const text = `${rebuilt}import './helper.js';\n`;
    expect(report.followUps).toEqual([]);
    expect(report.migrations[0].changedFiles).toEqual([
      'dist/helper.js',
      'dist/main.js',
      'package.json',
      'src/main.js',
    ]);
    expect(Object.keys(after)).toEqual(report.migrations[0].changedFiles);
    expect([after['dist/main.js'], ...seen]).toEqual([text, text, text, '']);
  });

  it('asks for a look when it was behind its sources', async () => {
    const { report, after } = await migrated(
      project(build, { 'dist/main.js': `${source}older();${mark}` }),
      'dist/main.js',
    );
    expect(after['dist/main.js']).toBe(rebuilt);
    expect(report.followUps).toMatchObject([{ rule: 'a-to-b/stale-build', severity: 'check', file: 'dist/main.js' }]);
  });

  it.each([
    ['fails', `${build}; exit 1`],
    ['names a file by its hash', addImport('chunk-4f2a.js')],
    ['would also publish', `${build} && npm publish --help`],
    ['leaves a link', 'ln -s ../src/main.js dist/main.js'],
  ])('stays, as a blocker, when the build %s', async (_, script) => {
    const { report, after } = await migrated(project(script), 'dist/main.js');
    expect(Object.keys(after)).toEqual(['package.json', 'src/main.js']);
    expect(report.followUps).toMatchObject([{ rule: 'a-to-b/hazard', severity: 'blocker', file: 'dist/main.js' }]);
  });
});
