import { existsSync, readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { checks } from '../../src/verify/checks/index.js';
import { demoMigration, options, packageJson } from '../migrate/demo-migration.js';
import { folder } from '../migrate/folders.js';
import { useRegistry } from '../packages/managers.js';
import { startRegistry } from '../packages/registry.js';

const registry = await startRegistry();
beforeAll(() => useRegistry(registry.url));
afterAll(registry.stop);
registry.publish({ name: 'a', version: '1.0.0' }, { 'index.d.ts': 'export const size: number;' });
registry.publish({ name: 'b', version: '1.0.0' }, { 'index.d.ts': 'export const length: number;' });
registry.publish({ name: 'b', version: '2.0.0' }, { 'index.d.ts': 'export const size: number;' });

const sourceOn = (name: string) => `import { size } from '${name}';\nexport const twice = size * 2;\n`;

/** Each plan takes the version of `b` that is its id, and adds a file of that name. */
const demo = demoMigration('a', 'b', { replacedBy: ['b'] });
const migration = {
  ...demo,
  plans: () => ['1.0.0', '2.0.0'].map((id) => ({ id, does: '' })),
  load: async () => ({
    ...(await demo.load()),
    migrate: async ({ plan }) => ({
      files: new Map([
        ['main.ts', sourceOn('b')],
        [`${plan}.txt`, ''],
      ]),
      dependencies: [{ name: 'a' }, { name: 'b', range: plan }].map((change) => ({
        ...change,
        manifest: 'package.json',
        section: 'dependencies',
      })),
      findings: [],
      rewrites: new Map(),
    }),
  }),
};

test("a second plan is checked in the first one's install and compiler, and sees nothing of it", async () => {
  const seen = [];
  const inProject = (project) =>
    project.withInstalled('after', async (root) => {
      seen.push({
        root,
        compiler: project.kept.compiler,
        added: readdirSync(root).filter((name) => /txt$/.test(name)),
      });
      return [];
    });
  const look = {
    name: 'look',
    whenNothingToCheck: '',
    whySkipped() {},
    rules: () => [],
    load: async () => ({ inProject }),
  };
  const dir = folder({
    'package.json': packageJson({ a: '1.0.0' }, { scripts: { build: 'tsc' } }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: {} }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, module: 'nodenext', lib: ['es5'] } }),
    'main.ts': sourceOn('a'),
  });
  const { report } = await prepareMigration(dir, { ...options, lockfile: true, verify: {} }, undefined, {
    migrations: [migration],
    checks: [...checks.filter(({ name }) => ['lockfile', 'types'].includes(name)), look],
  });

  expect(report.migrations[0].plan).toMatchObject({
    id: '2.0.0',
    passedOver: [{ id: '1.0.0', failedChecks: ['types'] }],
  });
  expect(report.verification.find(({ check }) => check === 'types').status).toBe('passed');
  const [first, second] = seen;
  expect([first.added, second.added]).toEqual([['1.0.0.txt'], ['2.0.0.txt']]);
  expect(second.root).toBe(first.root);
  expect(second.compiler).toBe(first.compiler ?? 'a compiler');
  expect(existsSync(first.root)).toBe(false);
});
