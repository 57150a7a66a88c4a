import { readFileSync } from 'node:fs';
import semver from 'semver';
import { describe, expect, test } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { toNpmRange } from '../../src/packages/composer/constraint.js';
import { inStyleOf } from '../../src/packages/range-style.js';
import { EXT_APPS, RELEASES, TARGETS } from '../../transforms/mcp/targets.js';
import { demoMigration, options, packageJson } from './demo-migration.js';
import { folder, write } from './folders.js';

// What a maintainer would do beside the rewrite: ranges in their own style, and a changeset.

const V1 = '@modelcontextprotocol/sdk';
const SERVER = '@modelcontextprotocol/server';
const code = { 'a.js': "import 'old';\n" };

async function migrated(files, { dir = folder(files), fields = {}, ...given } = {}) {
  const migrations = [demoMigration('old', 'new', fields)];
  const { changes, report } = await prepareMigration(dir, { ...options, ...given }, undefined, { migrations });
  return { dir, report, files: Object.fromEntries(changes.map(({ path, after }) => [path, after])) };
}

describe('the style of a range', () => {
  const server = `import { McpServer } from '${V1}/server/mcp.js';
import { z } from 'zod';
new McpServer({ name: 'a', version: '1' }).tool('t', { a: z.string() }, () => ({ content: [] }));
`;
  async function withSdk(files) {
    const { changes, report } = await prepareMigration(folder({ 'a.js': server, ...files }), options);
    const text = (path) => changes.find((change) => change.path === path)?.after;
    return { report, text, manifest: JSON.parse(text('package.json')) };
  }

  test.each([
    ['1.2.3', '^2.6.0', '2.6.1'],
    ['=v1.0.0-beta.2', '^2.6.0', '=v2.6.1'],
    ['~1.2.3', '^2.6.0', '~2.6.1'],
    ['1.2.x', '^2.6.0', '2.6.x'],
    ['1.2', '^2.6.1', '~2.6.1'],
    ['1.x', '^2.6.0', '^2.6.0'],
    ['>=1.2.3', '^2.6.0', '^2.6.0'],
    ['latest', '^2.6.0', '^2.6.0'],
  ])('in npm, %s with %s needed becomes %s', (model, range, expected) => {
    expect(inStyleOf(model, range, '2.6.1', semver.validRange)).toBe(expected);
  });

  test.each([
    ['1.7.5', '2.0.1'],
    ['v1.7.5', 'v2.0.1'],
    ['~1.7', '~2.0'],
    ['~1.7.5', '~2.0.1'],
    ['1.7.*', '2.0.*'],
    ['1.*', '2.*'],
    ['^1.7.5', '^2.0'],
  ])('in Composer, %s becomes %s', (model, expected) => {
    expect(inStyleOf(model, '^2.0', '2.0.1', toNpmRange)).toBe(expected);
  });

  test("a replacement takes the SDK's style, zod keeps its own, and the report says what was written", async () => {
    const { manifest, report } = await withSdk({ 'package.json': packageJson({ [V1]: '1.20.0', zod: '~3.24.1' }) });
    expect(manifest.dependencies).toEqual({ [SERVER]: '2.6.0', zod: '~4.6.7' });
    expect(report.migrations[0].dependencies.map(({ to }) => to).sort()).toEqual(['2.6.0', '~4.6.7', undefined]);
  });

  test('a library that pins the SDK for development still gives its users ranges', async () => {
    const sections = { peerDependencies: { [V1]: '^1.20.0' }, devDependencies: { [V1]: '1.25.0' } };
    expect((await withSdk({ 'package.json': packageJson({}, sections) })).manifest).toEqual({
      dependencies: { zod: '^4.2.0' },
      peerDependencies: { [SERVER]: '^2.6.0' },
      devDependencies: { [SERVER]: '2.6.0' },
    });
  });

  test('a catalog and an override keep their pins', async () => {
    const { manifest, text } = await withSdk({
      'package.json': packageJson({ [V1]: 'catalog:', zod: '^3.24.0' }, { resolutions: { zod: '3.24.1' } }),
      'pnpm-workspace.yaml': `catalog:\n  '${V1}': 1.20.0\n`,
    });
    expect(manifest).toEqual({ dependencies: { [SERVER]: 'catalog:', zod: '^4.2.0' }, resolutions: { zod: '4.6.7' } });
    expect(text('pnpm-workspace.yaml')).toBe(`catalog:\n  '${SERVER}': 2.6.0\n`);
  });

  test.each([
    ['^1.2.0', '1.5.0'],
    ['<1.4.0', '1.0.0'],
    ['~1.2.0', '^1.0.0'],
  ])("a pin meets another package's peer range of %s", async (peer, expected) => {
    const plugin = { version: '1.0.0', peerDependencies: { new: peer } };
    const lock = JSON.stringify({ packages: { '': {}, 'node_modules/plugin': plugin } });
    const { files } = await migrated(
      { ...code, 'package.json': packageJson({ old: '1.0.0', plugin: '1.0.0' }), 'package-lock.json': lock },
      { fields: { releases: { new: '1.5.0' } } },
    );
    expect(JSON.parse(files['package.json']).dependencies.new).toBe(expected);
  });

  test("the v2 pins are published releases that meet each other's peers", () => {
    const pins = Object.entries(TARGETS).map(([name, range]) => [name, semver.minVersion(range).version]);
    const pinned = { ...RELEASES, ...Object.fromEntries(pins) };
    for (const name of [...Object.keys(TARGETS), EXT_APPS]) {
      const { version, peerDependencies = {} } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8'));
      if (name !== EXT_APPS) expect(version).toBe(pinned[name]);
      const peers = Object.keys(peerDependencies).filter((peer) => peer in pinned);
      expect(peers.filter((peer) => !semver.satisfies(pinned[peer], peerDependencies[peer]))).toEqual([]);
    }
  });
});

describe('a changeset', () => {
  const PATH = '.changeset/sdkshift-old-to-new.md';
  const member = (name, rest = {}) => packageJson({ old: '^1.0.0' }, { name, version: '1.2.0', ...rest });
  const single = { ...code, 'package.json': member('app'), '.changeset/config.json': '{}' };
  const workspace = (config, cli = '^2.29.0') => ({
    '.changeset/config.json': JSON.stringify(config),
    'package.json': member('root', { workspaces: ['packages/*'], devDependencies: { '@changesets/cli': cli } }),
    'packages/a/package.json': member('@acme/a'),
    'packages/b/package.json': member('@acme/b'),
    'packages/private/package.json': member('private', { private: true }),
    'packages/unversioned/package.json': member('unversioned', { version: undefined }),
    'packages/untouched/package.json': packageJson({}, { name: 'untouched', version: '1.0.0' }),
    'examples/outside/package.json': member('outside'),
  });

  test('is added once, and only where they are kept', async () => {
    const { dir, files, report } = await migrated(single);
    expect(files[PATH]).toBe('---\n"app": patch\n---\n\nMigrate old to new.\n');
    expect(report.migrations[0].changedFiles).toContain(PATH);
    write(dir, files);
    expect((await migrated({}, { dir })).files).toEqual({});
    expect((await migrated({ ...code, 'package.json': member('app') })).files).not.toHaveProperty([PATH]);
  });

  test('is left out, with its note, where the config ignores the folder', async () => {
    const { files, report } = await migrated(single, { ignorePaths: ['.changeset/**'] });
    expect([Object.keys(files), report.migrations[0].notes]).toEqual([['a.js', 'package.json'], []]);
  });

  test.each([
    [{}, '^2.29.0', ['@acme/a', '@acme/b', 'private']],
    [{}, '^3.0.0', ['@acme/a', '@acme/b']],
    [{ privatePackages: { version: true } }, '^3.0.0', ['@acme/a', '@acme/b', 'private']],
    [{ privatePackages: false, ignore: ['@acme/*', '!@acme/b'] }, '^2.29.0', ['@acme/b']],
  ])('names the changed packages that %j and Changesets %s would version', async (config, cli, names) => {
    const { files } = await migrated(workspace(config, cli));
    expect(files[PATH].match(/(?<=^").*(?=": patch$)/gm)).toEqual(names);
  });

  test('from an earlier, partial migration stays, and a second one names the rest', async () => {
    const { files } = await migrated({ ...workspace({}, '^3.0.0'), [PATH]: "---\r\n'@acme/a': major\r\n---\r\n" });
    expect(files).not.toHaveProperty([PATH]);
    expect(files['.changeset/sdkshift-old-to-new-2.md']).toMatch(/^---\n"@acme\/b": patch\n---/);
  });

  test.each([
    ['1.2.0', { engines: { node: '>=18' } }, 'major'],
    ['0.4.0', { engines: { node: '>=18' } }, 'minor'],
    ['1.2.0', { peerDependencies: { [V1]: '^1.20.0' } }, 'major'],
    ['1.2.0', { engines: { node: '>=22' } }, 'patch'],
  ])('for version %s with %j is a %s', async (version, rest, bump) => {
    const dir = folder({
      '.changeset/config.json': '{}',
      'a.js': `export { Client } from '${V1}/client/index.js';\n`,
      'package.json': packageJson({ [V1]: '^1.20.0' }, { name: 'app', version, ...rest }),
    });
    const { changes } = await prepareMigration(dir, options);
    expect(changes[0].after).toBe(`---\n"app": ${bump}\n---\n\nMigrate the MCP SDK to v2.\n`);
  });

  test('for a package whose API takes a server of the SDK is a major', async () => {
    const dir = folder({
      '.changeset/config.json': '{}',
      'a.ts': `import type { McpServer } from '${V1}/server/mcp.js';\nexport const stop = (server: McpServer) => server.close();\n`,
      'package.json': packageJson({ [V1]: '^1.20.0' }, { name: 'app', version: '1.2.0', exports: './a.ts' }),
    });
    expect((await prepareMigration(dir, options)).changes[0].after).toContain('"app": major');
  });
});
