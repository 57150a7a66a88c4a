import { afterAll, beforeAll, expect, it } from 'vitest';
import { fetchManagers, MANAGERS, useRegistry } from '../packages/managers.js';
import { startRegistry } from '../packages/registry.js';
import { verified } from './checks.js';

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
      message: 'TS2345: Argument of type `boolean` is not assignable to parameter of type `number`.',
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
  expect((await verified(files, bump)).types).toMatchObject({ status: 'passed', partial: true });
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

it('is skipped when the project did not install before either', async () => {
  const broken = (range) => ({ dependencies: { '@x/sdk': range, missing: '^1' } });
  const result = await verified({ 'package.json': broken('^1') }, { 'package.json': broken('^2') });
  expect(result.types).toMatchObject({ status: 'skipped', detail: expect.stringContaining('missing') });
  expect(JSON.stringify(result)).not.toContain('127.0.0.1');
});
