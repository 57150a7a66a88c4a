import { describe, expect, it, vi } from 'vitest';
import { isOldSdk, packageSystems, readPackages } from '../../src/packages/manifests.js';
import { textOf, treeOf } from './tree.js';

const first = (files) => readPackages(treeOf(files), 'npm').at(-1).dependencies[0];
const old = { ecosystem: 'npm', detects: { name: '@x/sdk', versions: '<2' } } as const;

describe('readPackages', () => {
  it.each([
    [
      'package-lock.json',
      { packages: { '': {}, 'node_modules/@x/sdk': { version: '1.4.0', peerDependencies: { zod: '^3' } } } },
    ],
    [
      'pnpm-lock.yaml',
      "importers:\n\n  .:\n    dependencies:\n      '@x/sdk':\n        specifier: latest\n        version: 1.4.0(zod@3.1.0)\n\npackages:\n\n  '@x/sdk@1.4.0':\n    resolution: {integrity: sha512-a}\n    peerDependencies:\n      zod: ^3\n",
    ],
    [
      'pnpm-lock.yaml',
      "dependencies:\r\n  '@x/sdk':\r\n    specifier: latest\r\n    version: 1.4.0(zod@3.1.0)\r\npackages:\r\n  /@x/sdk@1.4.0(zod@3.1.0):\r\n    peerDependencies:\r\n      zod: ^3\r\n",
    ],
    [
      'yarn.lock',
      '__metadata:\n  version: 8\n\n"@x/sdk@npm:^1, @x/sdk@npm:latest":\n  version: 1.4.0\n  peerDependencies:\n    zod: ^3\n',
    ],
    [
      'yarn.lock',
      '# yarn lockfile v1\n\n"@x/sdk@^1", "@x/sdk@latest":\n  version "1.4.0"\n  peerDependencies:\n    zod "^3"\n',
    ],
    [
      'bun.lock',
      '{"workspaces":{"":{},},"packages":{"@x/sdk":["@x/sdk@1.4.0","",{"peerDependencies":{"zod":"^3"}},"sha"],}}',
    ],
  ])('resolves `latest` through %s', (name, lock) => {
    const dependency = first({ 'package.json': { dependencies: { '@x/sdk': 'latest' } }, [name]: lock });
    expect(dependency).toMatchObject({ version: '1.4.0', peers: { zod: '^3' } });
    expect(isOldSdk(dependency, old)).toBe(true);
  });

  it('does not guess a version, or trust a lockfile that the manifest has moved past', () => {
    expect(isOldSdk(first({ 'package.json': { dependencies: { '@x/sdk': '*' } } }), old)).toBeUndefined();
    const lock = { packages: { '': {}, 'node_modules/@x/sdk': { version: '1.4.0' } } };
    const moved = first({ 'package.json': { dependencies: { '@x/sdk': '^2.1.0' } }, 'package-lock.json': lock });
    expect([moved.version, isOldSdk(moved, old)]).toEqual(['2.1.0', false]);
  });

  it('looks through aliases, catalogs and a BOM', () => {
    expect(isOldSdk(first({ 'package.json': '\uFEFF{"dependencies":{"s":"npm:@x/sdk@^1.2"}}' }), old)).toBe(true);
    const member = { dependencies: { '@x/sdk': 'catalog:' } };
    const dependency = first({ 'pnpm-workspace.yaml': "catalog:\n  '@x/sdk': ^1.3.0\n", 'a/package.json': member });
    expect(dependency).toMatchObject({ range: '^1.3.0', version: '1.3.0' });
  });

  it('names a broken manifest and its line, and can go on with the others', () => {
    const tree = treeOf({ 'package.json': {}, 'template/package.json': '{\n  "a": 1,\n}' });
    const onUnreadable = vi.fn();
    expect(readPackages(tree, 'npm', onUnreadable)).toHaveLength(1);
    expect(onUnreadable.mock.calls).toEqual([['template/package.json', expect.stringMatching(/^line 3: /)]]);
  });
});

describe('applying dependency changes', () => {
  const swap = (manifest = 'package.json') => [
    { manifest, section: 'dependencies', name: '@x/sdk' },
    { manifest, section: 'dependencies', name: '@x/server', range: '^2.0.0' },
  ];
  const apply = async (files, changes) => Object.fromEntries(await packageSystems.npm.apply(treeOf(files), changes));

  it('keeps BOM, tabs, line ends and order, and creates a section', async () => {
    const before =
      '\uFEFF{\r\n\t"dependencies": {\r\n\t\t"@x/sdk": "1",\r\n\t\t"zod": "3"\r\n\t},\r\n\t"files": ["a"]\r\n}';
    const changes = [...swap(), { manifest: 'package.json', section: 'engines', name: 'node', range: '>=20' }];
    expect((await apply({ 'package.json': before }, changes))['package.json']).toBe(
      '\uFEFF{\r\n\t"dependencies": {\r\n\t\t"@x/server": "^2.0.0",\r\n\t\t"zod": "3"\r\n\t},\r\n\t"engines": {\r\n\t\t"node": ">=20"\r\n\t},\r\n\t"files": ["a"]\r\n}',
    );
  });

  it('keeps a section on one line', async () => {
    const files = await apply({ 'package.json': '{\n  "dependencies": { "@x/sdk": "1" }\n}' }, swap());
    expect(files['package.json']).toBe('{\n  "dependencies": { "@x/server": "^2.0.0" }\n}');
  });

  it('moves a catalog entry, and keeps it while a member still uses it', async () => {
    const member = { dependencies: { '@x/sdk': 'catalog:' } };
    const workspace = 'catalog:\n  "@x/sdk": ^1.3.0 # pinned\n  # schemas\n  zod: ^3\n';
    const files = { 'pnpm-workspace.yaml': workspace, 'a/package.json': member };
    expect(await apply(files, swap('a/package.json'))).toEqual({
      'a/package.json': textOf({ dependencies: { '@x/server': 'catalog:' } }),
      'pnpm-workspace.yaml': 'catalog:\n  "@x/server": ^2.0.0\n  # schemas\n  zod: ^3\n',
    });
    const shared = await apply({ ...files, 'b/package.json': member }, swap('a/package.json'));
    expect(shared['pnpm-workspace.yaml']).toContain('"@x/sdk": ^1.3.0 # pinned\n  "@x/server": ^2.0.0\n');
  });

  it('drops a pin of the removed package, unless another package still needs it', async () => {
    const manifest = { dependencies: { '@x/sdk': '^1.2.0' }, overrides: { '@x/sdk': '$@x/sdk' } };
    const alone = await apply({ 'package.json': manifest }, swap());
    expect(alone['package.json']).toBe(textOf({ dependencies: { '@x/server': '^2.0.0' } }));
    const lock = { packages: { 'node_modules/plugin': { dependencies: { '@x/sdk': '^1' } } } };
    const needed = await apply({ 'package.json': manifest, 'package-lock.json': lock }, swap());
    expect(JSON.parse(needed['package.json']).overrides).toEqual({ '@x/sdk': '^1.2.0' });
  });

  it('raises a pin that would undo an upgrade', async () => {
    const manifest = { dependencies: { zod: '^3' }, resolutions: { '**/zod': '3.25.0' } };
    const files = await apply({ 'package.json': manifest }, [
      { manifest: 'package.json', section: 'dependencies', name: 'zod', range: '^4.2.0' },
    ]);
    expect(JSON.parse(files['package.json']).resolutions).toEqual({ '**/zod': '^4.2.0' });
  });
});
