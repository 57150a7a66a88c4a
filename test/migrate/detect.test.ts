import { expect, test } from 'vitest';
import { detect as detectIn, detectProtocols, isManifest } from '../../src/migrate/detect.js';
import { treeOf } from '../../src/migrate/tree.js';
import { demoMigration, packageJson } from './demo-migration.js';

const migrations = [demoMigration('a', 'b')];
const detect = (files: Record<string, string>) => detectIn(treeOf(new Map(Object.entries(files))), { migrations });

test('manifests are told by their path', () => {
  const wanted = [
    'package.json',
    'a/b/composer.json',
    'pnpm-workspace.yaml',
    'py/pyproject.toml',
    'requirements-dev.txt',
    'requirements/base.txt',
  ];
  const others = [
    'node_modules/a/package.json',
    'vendor/a/b/composer.json',
    'package-lock.json',
    'my-package.json',
    'docs/requirements.md',
  ];
  expect([...wanted, ...others].filter(isManifest)).toEqual(wanted);
});

test.each([
  [{ a: '^1.2.0' }, [true]],
  [{ old: 'npm:a@1' }, [true]],
  [{ a: 'catalog:' }, [true]],
  [{ a: 'latest' }, [false]],
  [{ a: '*' }, [false]],
  [{ a: 'git+https://git.example/a.git' }, [false]],
  [{ a: '^2.0.0' }, []],
  [{ a: 'npm:z@1' }, []],
])('%j is outdated for certain, perhaps or not', async (dependencies, certain) => {
  const { outdated } = await detect({
    'package.json': packageJson(dependencies),
    'pnpm-workspace.yaml': 'catalog:\n  a: ^1.0.0\n',
  });
  expect(outdated.map((found) => found.certain)).toEqual(certain);
});

test('a lockfile settles a tag', async () => {
  const locked = (version: string) => ({
    'package.json': packageJson({ a: 'latest' }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { '': {}, 'node_modules/a': { version } } }),
  });
  expect((await detect(locked('1.4.0'))).outdated).toMatchObject([
    { migration: 'a-to-b', version: '1.4.0', certain: true },
  ]);
  expect((await detect(locked('2.0.0'))).outdated).toEqual([]);
});

test('one broken manifest does not hide the others', async () => {
  const detection = await detect({
    'package.json': '',
    'app/package.json': packageJson({ a: '1' }),
    'py/pyproject.toml': 'mcp = [',
  });
  expect(detection.outdated).toMatchObject([{ manifest: 'app/package.json' }]);
  expect(detection.unreadable.map(({ manifest }) => manifest)).toEqual(['package.json', 'py/pyproject.toml']);
});

test.each<[Record<string, string>, string[]]>([
  [
    { 'requirements.txt': '\uFEFFMCP[cli] >= 1.2 ; python_version > "3.9"\r\na2a_sdk==0.3.1 \\\r\n  --hash=x\r\n' },
    ['mcp', 'a2a-sdk'],
  ],
  [{ 'requirements.txt': 'mcp<2 # stay\n' }, ['mcp']],
  [{ 'requirements.txt': 'mcp>=2.0\na2a-sdk~=1.0\nfastmcp==1.0\nmcp-agent==0.1\n# mcp==1.0\n' }, []],
  [
    {
      'pyproject.toml':
        '[project]\ndependencies = [\n  "mcp>=1.9,<2",\n]\n[dependency-groups]\ndev = ["a2a-sdk (>=0.2)"]\n',
    },
    ['mcp', 'a2a-sdk'],
  ],
  [{ 'pyproject.toml': '[project]\nname = "mcp"\nkeywords = ["mcp==1"]\n' }, []],
  [{ 'pyproject.toml': '[tool.poetry.dependencies]\nmcp = { version = "^1.3", extras = ["cli"] }\n' }, ['mcp']],
  [{ Pipfile: '[packages]\nmcp = "==1.0"\n' }, ['mcp']],
  [{ 'setup.py': 'setup(keywords=["mcp"], install_requires=["a2a-sdk>=0.3"])' }, ['a2a-sdk']],
  [
    {
      'app/pyproject.toml': '[project]\ndependencies = ["mcp"]',
      'uv.lock': '[[package]]\nname = "mcp"\nversion = "1.9.0"\n',
    },
    ['mcp'],
  ],
  [
    {
      'pyproject.toml': '[project]\ndependencies = ["mcp>=1.0"]',
      'uv.lock': '[[package]]\nname = "mcp"\nversion = "2.1.0"\n',
    },
    [],
  ],
])('Python SDKs are named, with no migration: %j', async (files, names) => {
  const { outdated } = await detect(files);
  expect(outdated.map(({ name, migration }) => [name, migration])).toEqual(names.map((name) => [name, undefined]));
});

test('a migration can say which protocol a server speaks', async () => {
  const tree = treeOf(
    new Map([
      ['package.json', '{}'],
      ['old/package.json', '{}'],
    ]),
  );
  const surveying = demoMigration('a', 'b', {
    protocols: async (_, packages) => packages.map(({ manifest }) => ({ manifest, speaks: '2025' })),
  });
  const found = await detectProtocols(tree, {
    migrations: [...migrations, surveying],
    ignored: (path) => path.startsWith('old/'),
  });
  expect(found).toEqual([{ manifest: 'package.json', speaks: '2025' }]);
});

test.each([
  [{ fastmcp: '^4.20.0' }, [{ name: 'fastmcp', carrier: { release: undefined } }]],
  [{ 'mcp-handler': '^1.0.4' }, [{ name: 'mcp-handler', carrier: { release: '2.4.0' } }]],
  [{ 'mcp-handler': '^1.0.4', '@modelcontextprotocol/sdk': '^1.26.0' }, [{ name: '@modelcontextprotocol/sdk' }]],
  [{ 'mcp-handler': '^2.0.0' }, []],
  [{ '@google/genai': '^1.20.0' }, []],
])('%j is outdated only through a package that brings the old SDK', async (dependencies, expected) => {
  const { outdated } = await detectIn(treeOf(new Map([['package.json', packageJson(dependencies)]])));
  expect(outdated.filter(({ optIn }) => !optIn)).toMatchObject(expected);
});
