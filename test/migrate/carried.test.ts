import { expect, test } from 'vitest';
import { carriedIn } from '../../src/migrate/carried.js';
import { treeOf } from '../../src/migrate/tree.js';

// `kit` reaches the old SDK through `@x/core`. `fresh` has a new one, and `loose` takes it as an optional peer.
const SDK = '@a2a-js/sdk';
const dependencies = { kit: '^1.0.0', fresh: '^1.0.0', loose: '^1.0.0' };
const optional = { peerDependencies: { [SDK]: '*' }, peerDependenciesMeta: { [SDK]: { optional: true } } };

const npm3 = {
  packages: {
    '': {},
    'node_modules/kit': { version: '1.2.0', dependencies: { '@x/core': '1' } },
    'node_modules/@x/core': { version: '1.0.0', dependencies: { kit: '1' }, peerDependencies: { [SDK]: '^0.3.0' } },
    'node_modules/fresh': { version: '1.0.0', dependencies: { [SDK]: '1' } },
    [`node_modules/fresh/node_modules/${SDK}`]: { version: '1.3.0' },
    'node_modules/loose': { version: '1.0.0', ...optional },
    [`node_modules/${SDK}`]: { version: '0.3.4' },
  },
};
const npm1 = {
  dependencies: {
    kit: { version: '1.2.0', requires: { '@x/core': '1' } },
    '@x/core': { version: '1.0.0', requires: { [SDK]: '^0.3.0' }, dependencies: { [SDK]: { version: '0.3.4' } } },
    fresh: { version: '1.0.0', requires: { [SDK]: '1' } },
    [SDK]: { version: '1.3.0' },
  },
};
const bun = {
  workspaces: { '': {} },
  packages: {
    kit: ['kit@1.2.0', '', { dependencies: { '@x/core': '1' } }],
    '@x/core': ['@x/core@1.0.0', '', { dependencies: { [SDK]: '^0.3.0' } }],
    fresh: ['fresh@1.0.0', '', { dependencies: { [SDK]: '1' } }],
    [`fresh/${SDK}`]: [`${SDK}@1.3.0`, '', {}],
    loose: ['loose@1.0.0', '', { peerDependencies: { [SDK]: '*' }, optionalPeers: [SDK] }],
    [SDK]: [`${SDK}@0.3.4`, '', {}],
  },
};
const pnpm = `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      kit:
        version: 1.2.0
      fresh:
        version: 1.0.0
      loose:
        version: 1.0.0(${SDK}@0.3.4)
packages:
  loose@1.0.0:
    peerDependencies:
      '${SDK}': '*'
    peerDependenciesMeta:
      '${SDK}':
        optional: true
snapshots:
  kit@1.2.0:
    dependencies:
      '@x/core': 1.0.0(zod@4.0.0)
  '@x/core@1.0.0(zod@4.0.0)':
    dependencies:
      '${SDK}': 0.3.4(express@5.0.0)
  fresh@1.0.0:
    dependencies:
      '${SDK}': 1.3.0
  loose@1.0.0(${SDK}@0.3.4):
    optionalDependencies:
      '${SDK}': 0.3.4
`;
const yarn = `kit@^1.0.0:
  version "1.2.0"
  dependencies:
    "@x/core" "1"
"@x/core@1":
  version "1.0.0"
  dependencies:
    "${SDK}" "^0.3.0"
fresh@^1.0.0:
  version "1.0.0"
  dependencies:
    "${SDK}" "1"
"${SDK}@^0.3.0", "${SDK}@^0.3.2":
  version "0.3.4"
"${SDK}@1":
  version "1.3.0"
`;
const berry = `"kit@npm:^1.0.0":
  version: 1.2.0
  dependencies:
    "${SDK}": "npm:^0.3.0"
"${SDK}@npm:^0.3.0":
  version: 0.3.4
`;

test.each([
  ['package-lock.json', JSON.stringify(npm3)],
  ['npm-shrinkwrap.json', JSON.stringify(npm1)],
  ['bun.lock', JSON.stringify(bun)],
  ['pnpm-lock.yaml', pnpm.replaceAll('\n', '\r\n')],
  ['yarn.lock', yarn],
  ['yarn.lock', berry],
])('%s tells which dependency brings the old SDK', (path, text) => {
  const tree = treeOf(
    new Map([
      ['package.json', JSON.stringify({ dependencies })],
      [path, text],
    ]),
  );
  expect(carriedIn(tree)).toEqual([
    { migration: 'a2a-v1', manifest: 'package.json', name: 'kit', range: '^1.0.0', version: '1.2.0', dev: false },
  ]);
});

test('so does composer.lock', () => {
  const packages = [
    { name: 'acme/kit', version: 'v1.2.0', require: { php: '>=8.1', 'logiscape/mcp-sdk-php': '^1.0' } },
    { name: 'logiscape/mcp-sdk-php', version: 'v1.4.0' },
  ];
  const files = { 'composer.json': { require: { 'acme/kit': '^1.0' } }, 'composer.lock': { packages } };
  const tree = treeOf(new Map(Object.entries(files).map(([path, value]) => [path, JSON.stringify(value)])));
  expect(carriedIn(tree)).toMatchObject([{ migration: 'mcp-php-v2', name: 'acme/kit' }]);
});
