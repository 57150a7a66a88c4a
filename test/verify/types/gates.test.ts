import { expect, it } from 'vitest';
import { treeOf } from '../../../src/migrate/tree.js';
import { projectsOf } from '../../../src/packages/npm/projects.js';
import { findTypeGates } from '../../../src/verify/checks/types/gates.js';

it.each([
  [{ build: 'rm -rf dist && tsc -p tsconfig.build.json' }, {}, ['listed -p tsconfig.build.json']],
  [{ build: 'tsc --noCheck' }, {}, []],
  [{ build: 'esbuild src/a.ts --bundle', dev: 'tsc --watch' }, {}, []],
  [{ build: 'tsup src/a.ts --dts' }, {}, ['sources']],
  [{ build: 'tsup' }, { 'tsup.config.ts': 'export default { dts: true };' }, ['sources']],
  [{ build: 'tsup' }, { 'tsup.config.ts': 'export default { dts: false };\n// dts: true' }, []],
  [{ build: 'node build.js' }, { 'build.js': "execSync('npx tsc --declaration');" }, ['listed']],
  [{ test: 'vitest run' }, {}, []],
  [{ test: 'vitest run --typecheck' }, {}, ['listed']],
  [
    { test: 'jest' },
    { 'jest.config.js': "['ts-jest', { tsconfig: '<rootDir>/tsconfig.spec.json' }]", 'tsconfig.spec.json': '{}' },
    ['tests -p tsconfig.spec.json'],
  ],
  [{ test: 'jest' }, { 'jest.config.js': "['ts-jest', { diagnostics: false }]" }, []],
  [{ test: 'mocha -r ts-node/register' }, {}, ['tests']],
])('the type gates of %j with %j', (scripts, files, expected) => {
  const after = treeOf(new Map(Object.entries({ 'package.json': JSON.stringify({ scripts }), ...files })));
  const { gates, hasGates } = findTypeGates({
    after,
    options: { verify: {} },
    project: projectsOf(after)[0],
    members: [],
  });
  expect([hasGates, gates.map(({ roots, args }) => [roots, ...args].join(' '))]).toEqual([true, expected]);
});
