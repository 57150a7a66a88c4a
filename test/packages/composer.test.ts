import { expect, test } from 'vitest';
import { treeOf } from '../../src/migrate/tree.js';
import { isOldSdk, packageSystems, readPackages } from '../../src/packages/manifests.js';
import { mcpPhpV2 } from '../../transforms/mcp-php-v2/index.js';

const name = 'logiscape/mcp-sdk-php';

function detected(range: string, locked?: object) {
  const files = new Map([['composer.json', JSON.stringify({ 'require-dev': { [name]: range } })]]);
  if (locked) files.set('composer.lock', JSON.stringify({ packages: [], 'packages-dev': [{ name, ...locked }] }));
  const [dependency] = readPackages(treeOf(files), 'composer').flatMap(({ dependencies }) => dependencies);
  return dependency && [dependency.version, isOldSdk(dependency, mcpPhpV2)];
}

test.each([
  ['^1.7', '1.7.0', true],
  ['~1.7', '1.7.0', true],
  ['~1.2.3', '1.2.3', true],
  ['v1.2.0.0', '1.2.0', true],
  ['1.*', '1.0.0', true],
  ['1.x-dev', '1.0.0', true],
  ['>= 1.2, <2', '1.2.0', true],
  ['>1', '1.0.1', true],
  ['1.1 - 1.4', '1.1.0', true],
  ['^1.2@dev', '1.2.0', true],
  ['^2.0|^1.5', '1.5.0', true],
  ['1.7.5 as 2.0.0', '1.7.5', true],
  ['^2.0', '2.0.0', false],
  ['2.0.0-RC1', '2.0.0', false],
  ['>=2 !=2.0.1', '2.0.0', false],
  ['*', undefined, undefined],
  ['@dev', undefined, undefined],
  ['dev-main', undefined, undefined],
  ['dev-main#8a54f75', undefined, undefined],
  ['dev-fix as 1.2.0', undefined, undefined],
  ['one point two', undefined, undefined],
])('the constraint %s is read by the rules of Composer', (range, version, outdated) => {
  expect(detected(range)).toEqual([version, outdated]);
});

test.each([
  ['~1.2', { version: 'v1.7.5' }, ['1.7.5', true]],
  ['>=1.0', { version: 'v2.0.1' }, ['2.0.1', false]],
  ['*', { version: '1.4.0' }, ['1.4.0', true]],
  ['^2.0', { version: 'v1.7.5' }, ['2.0.0', false]],
  ['dev-main', { version: 'dev-main', extra: { 'branch-alias': { 'dev-main': '1.x-dev' } } }, ['1.0.0', true]],
  ['dev-main', { version: 'dev-main' }, [undefined, undefined]],
])('under %s the lock settles the version, unless it is stale', (range, locked, expected) => {
  expect(detected(range, locked)).toEqual(expected);
});

test('a bump changes the constraint and no other byte', async () => {
  const text =
    '\uFEFF{\r\n\t"homepage": "https://a.example/é",\r\n\t"require": {"Logiscape\\/MCP-sdk-php" : "~1.2", "php": ">=8.1"}\r\n}';
  const change = { manifest: 'composer.json', section: 'require', name, range: '^2.0' };
  const changed = await packageSystems.composer.apply(treeOf(new Map([['composer.json', text]])), [change]);
  expect(changed.get('composer.json')).toBe(text.replace('~1.2', '^2.0'));
});
