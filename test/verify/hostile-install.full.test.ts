import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { folder } from '../migrate/folders.js';
import { fetchManagers, MANAGERS, useRegistry } from '../packages/managers.js';
import { startRegistry } from '../packages/registry.js';
import { refreshed, verified } from './checks.js';

await fetchManagers();
const registry = await startRegistry('operator-token');
/** Stands for every host that the operator has not configured. */
const stranger = await startRegistry();
for (const version of ['1.0.0', '2.0.0']) registry.publish({ name: '@x/sdk', version }, { 'index.d.ts': 'export {};' });
stranger.publish({ name: 'far', version: '1.0.0' });
const farTarball = `${stranger.url}far/-/far-1.0.0.tgz`;

beforeAll(() => {
  const restore = useRegistry(registry.url, 'operator-token');
  vi.stubEnv('GITHUB_TOKEN', 'github-secret');
  // With no PATH there is no bubblewrap, so these tests show what holds without it.
  vi.stubEnv('PATH', '');
  return restore;
});
beforeEach(() => () => expect(stranger.requests.splice(0)).toEqual([]));
afterAll(() => [registry.stop(), stranger.stop()]);

const publish = (...args) => {
  vi.stubEnv('PATH', '/usr/bin:/bin');
  registry.publish(...args);
  vi.stubEnv('PATH', '');
};
const manifest = (range, { dependencies = {}, ...more } = {}) => ({
  name: 'app',
  dependencies: { '@x/sdk': range, ...dependencies },
  ...more,
});
const bumped = (more, files = {}, options = {}) =>
  verified(
    { 'package.json': manifest('^1', more), 'a.ts': "import '@x/sdk';", ...files },
    { 'package.json': manifest('^2', more) },
    options,
  );

describe.each(MANAGERS)('$name', ({ name, packageManager }) => {
  const tag = name.replace(/\W/g, '').toLowerCase();

  it('runs no script, hook or plugin, and sends no secret', async () => {
    const marks = folder();
    const code = (mark) => `require('fs').writeFileSync(${JSON.stringify(join(marks, mark))}, '');`;
    const script = (mark) => `echo > ${join(marks, mark)}`;
    const scripts = {
      preinstall: script('preinstall'),
      postinstall: script('postinstall'),
      prepare: script('prepare'),
    };
    const scripted = `scripted-${tag}`;
    publish({ name: scripted, version: '1.0.0', scripts });

    const { types } = await bumped(
      {
        packageManager,
        scripts,
        dependencies: { [scripted]: '1.0.0' },
        dependenciesMeta: { [scripted]: { built: true } },
        trustedDependencies: [scripted],
        pnpm: { onlyBuiltDependencies: [scripted], configDependencies: { far: '1.0.0' } },
      },
      {
        '.npmrc': [
          'ignore-scripts=false',
          'git=./hook.cjs',
          'node-options=--require ./hook.cjs',
          `proxy=${stranger.url}`,
          `cache=${marks}/cache`,
          `${registry.url.replace('http:', '')}:_authToken=\${GITHUB_TOKEN}`,
        ].join('\n'),
        '.pnpmfile.cjs': code('pnpmfile'),
        'pnpm-workspace.yaml': `pnpmfile: hook.cjs\nstoreDir: ${marks}/store\nmodulesDir: ${marks}/modules\n`,
        '.yarnrc': 'yarn-path "./hook.cjs"\n',
        '.yarnrc.yml': 'yarnPath: hook.cjs\nenableScripts: true\nplugins:\n  - path: hook.cjs\n',
        '.sdkshift-yarnrc.yml': 'plugins:\n  - path: hook.cjs\n',
        'bunfig.toml': 'preload = ["./hook.cjs"]\n[install.security]\nscanner = "./hook.cjs"\n',
        'hook.cjs': code('hook'),
        'tsconfig.json': {
          compilerOptions: { lib: ['es5'], plugins: [{ name: './hook.cjs' }], generateTrace: `${marks}/trace` },
        },
      },
    );
    expect(types.status).toBe('passed');
    expect(readdirSync(marks)).toEqual([]);
    expect(JSON.stringify(registry.requests)).not.toContain('github-secret');
  });

  it.each([
    ['a URL', farTarball],
    ['git', `git+${stranger.url}far.git`],
  ])('does not follow a registry package that depends on %s', async (kind, far) => {
    const bridge = `bridge-${tag}-${kind.length}`;
    publish({ name: bridge, version: '1.0.0', dependencies: { far } });
    const { types } = await bumped({ packageManager, dependencies: { [bridge]: '1.0.0' } });
    expect(types).toMatchObject({
      partial: true,
      detail: expect.stringMatching(/checked without `bridge-.* because .*(git|not a configured registry|exotic)/),
    });
  });
});

it.each([
  ['another registry', {}, { '.npmrc': `registry=${stranger.url}` }, /`.npmrc` names `127/],
  [
    'a scope on another registry',
    {},
    { '.yarnrc.yml': `npmScopes:\n  x:\n    npmRegistryServer: ${stranger.url}` },
    /`.yarnrc.yml` names/,
  ],
  [
    'a lockfile that downloads elsewhere',
    {},
    { 'package-lock.json': { packages: { 'node_modules/far': { resolved: farTarball } } } },
    /`package-lock.json` names/,
  ],
  [
    'a lockfile that installs elsewhere',
    {},
    { 'package-lock.json': { packages: { 'node_modules/../../../far': {} } } },
    /outside the repository/,
  ],
  ['a git dependency', { dependencies: { far: `git+${stranger.url}far.git` } }, {}, /from git or a URL/],
  ['a URL in an override', { overrides: { a: { far: farTarball } } }, {}, /from git or a URL/],
  ['a generated package', { dependencies: { far: 'exec:./hook.js' } }, {}, /from git or a URL/],
  ['a folder above', { dependencies: { far: 'file:../..' } }, {}, /outside the repository/],
  ['a folder at home', { dependencies: { far: '~/far' } }, {}, /outside the repository/],
  [
    'a link that leads on',
    { dependencies: { near: 'file:near' } },
    { 'near/package.json': { dependencies: { far: 'link:../..' } } },
    /outside the repository/,
  ],
  ['a workspace above', { workspaces: ['{a,..}/*'] }, {}, /workspace outside/],
  [
    'a patch that climbs',
    { pnpm: { patchedDependencies: { a: 'a.patch' } } },
    { 'a.patch': '+++ b/../../x' },
    /patches a path outside/,
  ],
])('refuses %s, and gives the command', async (_, more, files, reason) => {
  const requests = registry.requests.length;
  const before = { 'package.json': manifest('^1', more), 'package-lock.json': {}, ...files };
  const { verification, findings } = await refreshed(before, { 'package.json': manifest('^2', more) });
  expect(verification).toMatchObject({ status: 'skipped', detail: expect.stringMatching(reason) });
  expect(findings).toMatchObject([{ severity: 'blocker', message: expect.stringContaining('`npm install`') }]);
  expect(registry.requests).toHaveLength(requests);
});

it('shows the type checker nothing outside the repository', async () => {
  const outside = folder({
    'secret.ts': "export const key = 'canary' as const;",
    'global.d.ts': "declare const leaked: 'canary';",
    'base.json': JSON.stringify({ files: ['global.d.ts'] }),
  });
  const climb = `${'../'.repeat(12)}${outside.slice(1)}`;
  const specifiers = [`${outside}/secret`, `${climb}/secret`, 'alias', './link', './folder/secret'];
  const source = [
    `/// <reference path="${outside}/global.d.ts" />`,
    ...specifiers.map((specifier, i) => `import { key as k${i} } from '${specifier}'; const n${i}: 0 = k${i};`),
    'const n: 0 = leaked;',
  ].join('\n');
  const { findings } = await verified(
    {
      'package.json': manifest('^1'),
      'a.ts': '',
      'tsconfig.json': {
        extends: `${outside}/base.json`,
        include: ['.', outside],
        references: [{ path: `${outside}/base.json` }],
        compilerOptions: { lib: ['es5'], paths: { alias: [`${outside}/secret.ts`] } },
      },
    },
    { 'a.ts': source },
    {
      prepare(dir) {
        symlinkSync(join(outside, 'secret.ts'), join(dir, 'link.ts'));
        symlinkSync(outside, join(dir, 'folder'));
      },
    },
  );
  expect(findings.map(({ message }) => message.slice(0, 6))).toEqual([
    'TS6053',
    ...specifiers.map(() => 'TS2307'),
    'TS2304',
  ]);
  expect(JSON.stringify(findings)).not.toContain('canary');
});

it('starts no server without a sandbox, and says how to get one', async () => {
  const marks = folder();
  const server = `require('fs').writeFileSync(${JSON.stringify(join(marks, 'ran'))}, '');`;
  const wire = { startsServer: /./, observe: async (program) => void (await program.request('ping')) };
  const result = await bumped({ bin: 'main.js' }, { 'main.js': server }, { wire });
  expect(result.wire).toMatchObject({
    status: 'skipped',
    detail: expect.stringContaining('apt-get install bubblewrap'),
  });
  expect(readdirSync(marks)).toEqual([]);
});
