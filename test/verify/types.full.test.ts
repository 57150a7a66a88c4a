import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { scripts } from '../../src/verify/checks/scripts/index.js';
import { fetchManagers, MANAGERS, useRegistry } from '../packages/managers.js';
import { startRegistry } from '../packages/registry.js';
import { checked, verified } from './checks.js';

await fetchManagers();
const registry = await startRegistry();
beforeAll(() => useRegistry(registry.url));
afterAll(registry.stop);

const library = (version, declarations) =>
  registry.publish(
    { name: '@x/sdk', version, type: 'module', exports: { '.': { types: './index.d.ts', default: './index.js' } } },
    { 'index.d.ts': declarations, 'index.js': '' },
  );
library('1.0.0', 'export function open(port: string): string; export function gone(): void;');
library('2.0.0', 'export function open(port: number): number; export interface gone {}');
registry.publish({ name: 'plugin', version: '1.0.0', peerDependencies: { '@x/sdk': '^1' } });

const manifest = (range, more = {}) => ({
  name: 'app',
  version: '1.0.0',
  type: 'module',
  dependencies: { '@x/sdk': range },
  ...more,
});
const options = '"module": "nodenext", "strict": true, "lib": ["es5"]';
const tsconfig = `\uFEFF{\r\n  // as people save it\r\n  "compilerOptions": { ${options}, },\r\n  "include": ["src"]\r\n}`;
const bump = { 'package.json': manifest('^2') };
const places = ({ findings }) => findings.map(({ file, line }) => `${file}:${line}`);

it('reports the error that a bad rewrite adds, and not an old one that moved', async () => {
  const old = 'const wrong: string = 1;\n';
  const files = {
    'package.json': manifest('^1'),
    'tsconfig.json': tsconfig,
    'src/a.ts': `import { open } from '@x/sdk';\n${old}open('80');\n`,
  };
  const rewrite = (call) => ({ ...bump, 'src/a.ts': `import { open } from '@x/sdk';\n\n${call}\n${old}` });

  const bad = await verified(files, rewrite('open(true);'));
  expect(bad.types).toEqual({ check: 'types', status: 'failed', detail: '1 new error in 1 file' });
  expect(bad.findings).toEqual([
    {
      rule: 'm/type-error',
      severity: 'blocker',
      file: 'src/a.ts',
      line: 3,
      message: 'TS2345: The value is `boolean`, where `number` is expected.',
    },
  ]);
  const good = await verified(files, rewrite('open(80);'));
  expect(good.types).toEqual({
    check: 'types',
    status: 'passed',
    detail: 'no new error in 1 file, 1 error was there before',
  });
});

it.each(MANAGERS)(
  'follows an unbuilt workspace member into its dependent with $name',
  async ({ name, packageManager }) => {
    const core = (range) =>
      manifest(range, { name: 'core', exports: { types: './dist/index.d.ts', import: './dist/index.js' } });
    const result = await verified(
      {
        'package.json': { private: true, packageManager, workspaces: ['packages/*'] },
        'tsconfig.base.json': `{ "compilerOptions": { ${options}, "composite": true } }`,
        'packages/core/package.json': core('^1'),
        'packages/core/tsconfig.json': { extends: '../../tsconfig.base.json' },
        'packages/core/src/index.ts': "export { open } from '@x/sdk';\n",
        'packages/cli/package.json': {
          name: 'cli',
          version: '1.0.0',
          type: 'module',
          dependencies: { core: name === 'pnpm' ? 'workspace:*' : '1.0.0' },
        },
        'packages/cli/tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
        'packages/cli/tsconfig.app.json': {
          extends: '../../tsconfig.base.json',
          include: ['src'],
          references: [{ path: '../core' }],
        },
        'packages/cli/src/main.ts': "import { open } from 'core';\nopen('80');\n",
      },
      { 'packages/core/package.json': core('^2') },
    );
    expect([result.types.detail, places(result)]).toEqual(['1 new error in 1 file', ['packages/cli/src/main.ts:2']]);
  },
);

it('checks TypeScript that no tsconfig lists', async () => {
  const result = await verified(
    { 'package.json': manifest('^1'), 'a.ts': "import { open } from '@x/sdk';\nopen('80');\n" },
    bump,
  );
  expect(places(result)).toEqual(['a.ts:2']);
});

it('resolves the imports of JavaScript, which is only a partial pass', async () => {
  const files = { 'package.json': manifest('^1'), 'fine.js': "import { open } from '@x/sdk';\nopen('80');\n" };
  expect((await verified(files, bump)).types).toMatchObject({ status: 'passed', partial: true, notApplicable: true });
  const result = await verified(
    {
      ...files,
      'a.js': "import { open,\n  gone } from '@x/sdk';\n",
      'b.cjs': "const sdk = require('@x/sdk');\nsdk.open();\nsdk.gone();\n((sdk) => sdk.other)();\n",
      'c.js': "const { gone } = await import('@x/sdk');\n",
    },
    { ...bump, 'fine.js': "import '@x/sdk/v2';\n" },
  );
  expect(places(result).sort()).toEqual(['a.js:2', 'b.cjs:3', 'c.js:1', 'fine.js:1']);
});

it('fails when the new dependencies no longer install', async () => {
  const both = (range) => ({ dependencies: { '@x/sdk': range, plugin: '^1' } });
  const result = await verified({ 'package.json': both('^1'), 'a.ts': '' }, { 'package.json': both('^2') });
  expect(result.types.status).toBe('failed');
  expect(result.findings).toMatchObject([
    { rule: 'm/lockfile', line: 3, message: expect.stringContaining('ERESOLVE') },
  ]);
});

describe('a project that does not install', () => {
  registry.publish(
    { name: 'ports', version: '1.0.0', types: 'index.d.ts' },
    { 'index.d.ts': 'export const port: string;' },
  );
  const source = "import { open } from '@x/sdk';\nimport { port } from 'ports';\n\nopen(port);\n";
  const project = (more, files = {}, changes = {}) => {
    const at = (range) => manifest(range, { dependencies: { '@x/sdk': range, ports: '^1', ...more } });
    return verified(
      { 'package.json': at('^1'), 'tsconfig.json': tsconfig, 'src/a.ts': source, ...files },
      { 'package.json': at('^2'), ...changes },
    );
  };

  it.each([
    ['a package that is gone', { missing: '^1' }],
    ['a git dependency', { missing: 'git+http://127.0.0.1:9/missing.git' }],
  ])('is checked without %s', async (_, more) => {
    const result = await project(more);
    expect(result.types).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('checked without `missing` because'),
    });
    expect(places(result)).toEqual(['src/a.ts:4']);
    expect(JSON.stringify(result)).not.toContain('127.0.0.1');
  });

  it('passes only in part, and blames the migration for nothing that the gap causes', async () => {
    const changes = {
      'src/a.ts': source.replace('open(port)', 'open(Number(port))'),
      'src/added.ts': "import { each } from 'missing';\neach((item) => item);\n",
    };
    const { types } = await project({ missing: '^1' }, {}, changes);
    expect(types).toMatchObject({ status: 'passed', partial: true });
    expect(types.notApplicable).toBeUndefined();
  });

  it.each([
    ['its settings', { '.npmrc': '@acme:registry=http://127.0.0.1:9/' }],
    [
      'its lockfile',
      {
        'package-lock.json': {
          packages: {
            'node_modules/@acme/secret': { resolved: 'http://127.0.0.1:9/@acme%2fsecret/-/secret-1.0.0.tgz' },
          },
        },
      },
    ],
  ])('does not ask our registry for a package that %s expect from another', async (_, files) => {
    const result = await project({ '@acme/secret': '^1' }, files);
    expect(places(result)).toEqual(['src/a.ts:4']);
    expect(JSON.stringify(registry.requests)).not.toContain('secret');
  });

  it('checks the members of a workspace against each other', async () => {
    const member = (range) =>
      manifest(range, { dependencies: { '@x/sdk': range, shared: 'workspace:*', missing: '^1' } });
    const result = await verified(
      {
        'package.json': { private: true },
        'pnpm-workspace.yaml': "packages: ['*']",
        'shared/package.json': { name: 'shared', type: 'module', main: 'index.ts', dependencies: { ports: '^1' } },
        'shared/index.ts': "export { port } from 'ports';",
        'app/package.json': member('^1'),
        'app/tsconfig.json': tsconfig,
        'app/src/a.ts': source.replace("'ports'", "'shared'"),
      },
      { 'app/package.json': member('^2') },
    );
    expect(places(result)).toEqual(['app/src/a.ts:4']);
  });

  describe('has its scripts run', () => {
    const at = (range) =>
      manifest(range, { scripts: { test: 'node --test' }, dependencies: { '@x/sdk': range, missing: '^1' } });
    const files = {
      'package.json': at('^1'),
      'port.js': "import '@x/sdk';\nexport const port = 80;\n",
      'port.test.js': `import assert from 'node:assert';
        import { test } from 'node:test';
        import { port } from './port.js';
        test('has its port', () => assert.equal(port, 80));`,
      'other.test.js': "import 'missing';",
    };
    const rowAfter = async (changes, options) =>
      (await checked([scripts], files, { 'package.json': at('^2'), ...changes }, options)).verification[0];

    it('and a test that turns red fails the check', async () => {
      expect(await rowAfter({ 'port.js': 'export const port = 81;' })).toMatchObject({
        status: 'failed',
        detail: '`test` has 1 new failure, checked without `missing`',
      });
    });

    it('and passes only in part', async () => {
      const row = await rowAfter({});
      expect(row).toMatchObject({ status: 'passed', partial: true });
      expect(row.notApplicable).toBeUndefined();
    });

    it('but not outside the sandbox', async () => {
      expect(await rowAfter({}, { noSandbox: 'chosen' })).toMatchObject({
        status: 'skipped',
        detail: expect.stringContaining('only in the sandbox'),
      });
    });
  });

  it('is skipped when not even the SDK can be had', async () => {
    const at = (range) => ({ dependencies: { '@x/sdk': range } });
    const result = await verified({ 'package.json': at('^8') }, { 'package.json': at('^9') });
    expect(result.types).toMatchObject({ status: 'skipped', detail: expect.stringContaining('not installed') });
  });
});
