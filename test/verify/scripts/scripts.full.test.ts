import { expect, test } from 'vitest';
import { scripts } from '../../../src/verify/checks/scripts/index.js';
import { types } from '../../../src/verify/checks/types/index.js';
import { hasSandbox } from '../../machine.js';
import { checked } from '../checks.js';

const tests = `import assert from 'node:assert';
import { test } from 'node:test';
import { size } from './out/a.js';

test('was always red', () => assert.fail('old'));
test('knows its package', () => assert.equal(process.env.npm_package_name, 'app'));
test('has a size', () => {
  assert.ok(size === 1, 'the size changed');
});
`;
const files = {
  'package.json': {
    name: 'app',
    type: 'module',
    scripts: { build: 'mkdir -p out && cp a.js out', test: 'node --test' },
  },
  'a.js': 'export const size = 1;\n',
  'a.test.js': tests,
};

test.runIf(hasSandbox)('builds both sides, and blames the one test that the change turned red', async () => {
  const { verification, draft } = await checked([scripts], files, { 'a.js': 'export const size = 2;\n' });
  expect(verification).toEqual([
    { check: 'scripts', status: 'failed', detail: '`test` has 1 new failure; `build` passed' },
  ]);
  expect(draft.findings).toEqual([
    {
      rule: 'm/scripts',
      severity: 'blocker',
      file: 'a.test.js',
      line: 8,
      message: 'The test `has a size` now fails in `test`: `the size changed`',
    },
  ]);
});

test.runIf(hasSandbox)('a type error gets one blocker, though two checks see it', async () => {
  const project = {
    'package.json': { scripts: { build: 'node compile.js' } },
    'compile.js': `if (require('fs').readFileSync('a.ts', 'utf8').includes('text')) {
      console.log('a.ts(1,14): error TS2322: not a number');
      process.exit(2);
    }`,
    'a.ts': 'export const size: number = 1;\n',
  };
  const changes = { 'a.ts': "export const size: number = 'text';\n" };
  const { verification, draft } = await checked([types, scripts], project, changes);
  expect(verification.map(({ status }) => status)).toEqual(['failed', 'failed']);
  expect(draft.findings.map(({ rule }) => rule)).toEqual(['m/type-error']);
});

test('`verify.scripts: false` runs nothing', async () => {
  const { verification } = await checked([scripts], files, { 'a.js': '' }, { scripts: false });
  expect(verification).toEqual([{ check: 'scripts', status: 'skipped', detail: 'turned off' }]);
});

test.runIf(hasSandbox)(
  'blames the install script that the change broke, and not one that never passes here',
  async () => {
    const postinstall = 'grep -q old a.js || { echo "Error: the patch does not apply"; exit 1; }';
    const project = { 'package.json': { scripts: { preinstall: 'exit 1', postinstall } }, 'a.js': '// old\n' };
    const { verification, draft } = await checked([scripts], project, { 'a.js': '// new\n' });
    expect(verification).toEqual([{ check: 'scripts', status: 'failed', detail: '`postinstall` now fails' }]);
    expect(draft.findings).toMatchObject([
      {
        file: 'package.json',
        severity: 'blocker',
        message: '`postinstall` now fails, and with it every install: `Error: the patch does not apply`',
      },
    ]);
  },
);
