import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { MigrateOptions } from '../../src/migrate/options.js';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { writeChanges } from '../../src/migrate/write/write.js';
import { UsageError, UserError } from '../../src/user-error.js';
import { demoMigration, options, packageJson } from './demo-migration.js';
import { type Files, folder, repository, snapshot } from './folders.js';

const migrations = [demoMigration('a', 'b'), demoMigration('b', 'c', { optIn: true })];
const manifest = { 'package.json': packageJson({ a: '^1.2.0' }) };
const plan = (files: Files, changed: Partial<MigrateOptions> = {}) =>
  prepareMigration(folder(files), { ...options, ...changed }, undefined, { migrations });
const places = async (planned: ReturnType<typeof plan>) =>
  (await planned).report.followUps.map(({ rule, file, line }) => `${rule} ${file}:${line}`);

test('a plan holds the changes and the report, writes nothing, and leaves nothing for a second run', async () => {
  const dir = folder({ ...manifest, 'app.js': "import 'a';\n", 'other.js': '' });
  const before = snapshot(dir);
  const stages: string[] = [];
  const { report, changes } = await prepareMigration(dir, options, (stage) => stages.push(stage), { migrations });

  expect(snapshot(dir)).toEqual(before);
  expect(stages).toContain('Migrating a to b');
  expect(changes).toEqual([
    { path: 'app.js', before: "import 'a';\n", after: "// moved\nimport 'b';\n" },
    {
      path: 'package.json',
      before: manifest['package.json'],
      after: packageJson({ b: '^1.0.0', 'b-types': '^1.0.0' }),
    },
  ]);
  expect(report.migrations).toMatchObject([
    { id: 'a-to-b', changedFiles: ['app.js', 'package.json'], rewrites: [{ rule: 'a-to-b/import', count: 1 }] },
  ]);
  expect(report.migrations[0]?.dependencies).toContainEqual({ manifest: 'package.json', name: 'a', from: '^1.2.0' });

  await writeChanges(dir, changes);
  expect(await prepareMigration(dir, options, undefined, { migrations })).toEqual({
    report: { migrations: [], followUps: [], verification: [] },
    changes: [],
  });
});

test('a later migration sees what an earlier one wrote, and findings move with their lines', async () => {
  const files = {
    'package.json': packageJson({ a: '^1.2.0' }, { note: 'HAZARD a' }),
    'app.js': "import 'a';\nrun('HAZARD a');\n",
  };
  const planned = plan(files, { only: ['b-to-c', 'a-to-b'] });
  const { report, changes } = await planned;
  expect(report.migrations.map(({ id }) => id)).toEqual(['a-to-b', 'b-to-c']);
  expect(changes[0]).toEqual({
    path: 'app.js',
    before: files['app.js'],
    after: "// moved\n// moved\nimport 'c';\nrun('HAZARD a');\n",
  });
  expect(await places(planned)).toEqual(['a-to-b/hazard app.js:4', 'a-to-b/hazard package.json:7']);
  expect(changes[1]?.after.split('\n')[6]).toContain('HAZARD a');
});

test('an opt-in migration runs only when named, and an unknown id is wrong use', async () => {
  const files = { 'package.json': packageJson({ b: '1.0.0' }) };
  expect((await plan(files)).changes).toEqual([]);
  expect((await plan(files, { only: ['b-to-c'] })).changes).toHaveLength(1);
  await expect(plan(files, { only: ['z'] })).rejects.toThrow(UsageError);
});

test('a version that cannot be told is reported by a migration that changes no file', async () => {
  const planned = plan({ 'package.json': packageJson({ a: 'latest' }) });
  expect((await planned).report.migrations).toMatchObject([{ id: 'a-to-b', changedFiles: [] }]);
  expect(await places(planned)).toEqual(['a-to-b/constraint package.json:3']);
});

test('a vendored package is left alone and named', async () => {
  const planned = plan({
    ...manifest,
    'vendor/x/package.json': manifest['package.json'],
    'vendor/x/index.js': "import 'a';",
  });
  expect((await planned).changes.map(({ path }) => path)).toEqual(['package.json']);
  expect(await places(planned)).toEqual(['a-to-b/vendored-copy vendor/x/package.json:3']);
});

test.each([
  ['package-lock.json', '{ "packages": { "apps/one": {} } }', true],
  ['pnpm-lock.yaml', 'importers:\n\n  apps/one:\n    dependencies: {}\n', true],
  ['yarn.lock', '# yarn lockfile v1\n', true],
  ['package-lock.json', '{ "packages": { "apps/one-more": {} } }', false],
])('a member of a workspace is told of the %s that it leaves stale', async (name, lock, stale) => {
  const dir = repository({
    'package.json': '{ "workspaces": ["apps/*"] }',
    [name]: lock,
    'apps/one/package.json': manifest['package.json'],
  });
  const { report } = await prepareMigration(join(dir, 'apps/one'), { ...options, lockfile: true }, undefined, {
    migrations,
  });
  const blocker = {
    rule: 'a-to-b/lockfile',
    severity: 'blocker',
    line: 3,
    message: expect.stringContaining(`../../${name}`),
  };
  expect(report.followUps).toMatchObject(stale ? [blocker] : []);
});

describe('what the user has silenced', () => {
  test('by path is neither edited nor reported', async () => {
    const files = {
      ...manifest,
      'old/package.json': manifest['package.json'],
      'old/app.js': "import 'a'; // HAZARD a",
      'old/x/package.json': '{"a"',
    };
    const { changes, report } = await plan(files, { ignorePaths: ['old/**'] });
    expect(changes.map(({ path }) => path)).toEqual(['package.json']);
    expect(report.followUps).toEqual([]);
    expect(report.migrations[0]?.dependencies.map((change) => change.manifest)).not.toContain('old/package.json');
  });

  test('by rule or by comment is not reported', async () => {
    const source = [
      "run('HAZARD a'); // sdkshift-ignore a-to-b/hazard",
      "run('HAZARD a');",
      '/* sdkshift-ignore other/rule, a-to-b/hazard */',
      "run('HAZARD a');",
      "run('HAZARD a'); // sdkshift-ignore a-to-b/hazard-two",
    ];
    const files = { ...manifest, 'app.js': source.join('\r\n') };
    expect(await places(plan(files))).toEqual(['a-to-b/hazard app.js:2', 'a-to-b/hazard app.js:5']);
    expect(await places(plan(files, { ignoreRules: ['a-to-b/hazard'] }))).toEqual([]);
  });
});

describe('fingerprints', () => {
  const followUpsOf = async (source: string) => (await plan({ ...manifest, 'app.js': source })).report.followUps;
  const fingerprints = async (source: string) => (await followUpsOf(source)).map(({ fingerprint }) => fingerprint);

  test('survive moved and reformatted lines, and tell twins apart', async () => {
    const first = await fingerprints("run('HAZARD a');\nrun('HAZARD a');\n");
    expect(new Set(first).size).toBe(2);
    expect(await fingerprints('// new\r\n\trun("HAZARD a")\r\n\r\n\trun("HAZARD a")\r\n')).toEqual(first);
    expect(first).not.toContain((await fingerprints("stop('HAZARD a');\n"))[0]);
  });

  test('stay as open pull requests hold them', async () => {
    expect(await followUpsOf("run('HAZARD a');\n")).toMatchInlineSnapshot(`
      [
        {
          "code": {
            "firstLine": 1,
            "lines": [
              "run('HAZARD a');",
            ],
          },
          "file": "app.js",
          "fingerprint": "fb8ba16e4de5b202",
          "line": 1,
          "message": "Look.",
          "rule": "a-to-b/hazard",
          "security": true,
          "severity": "check",
        },
      ]
    `);
  });
});

describe('a manifest that cannot be used', () => {
  test.each<[string, Files, RegExp]>([
    ['at the root', { 'package.json': '{\n  "name": "x",\n}' }, /^package\.json does not parse \(line 3/],
    [
      'that names the SDK',
      { ...manifest, 'x/package.json': '{ "dependencies": { "a": ' },
      /^x\/package\.json does not parse.*ignorePaths/,
    ],
    ['in UTF-16', { 'package.json': Buffer.from(`\uFEFF${manifest['package.json']}`, 'utf16le') }, /not UTF-8/],
    [
      'in Latin-1',
      { 'package.json': Buffer.from(packageJson({ a: '1.0.0' }, { author: 'é' }), 'latin1') },
      /Save it as UTF-8/,
    ],
  ])('%s stops the plan with its cause', async (_, files, cause) => {
    const planned = plan(files);
    await expect(planned).rejects.toThrow(cause);
    await expect(planned).rejects.toThrow(UserError);
  });

  test('in a template that does not name the SDK is passed over', async () => {
    expect((await plan({ ...manifest, 'skeleton/package.json': '{ <%= body %> }' })).changes).toHaveLength(1);
  });
});
