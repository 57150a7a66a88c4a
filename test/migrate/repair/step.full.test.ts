import { afterAll, beforeAll, expect, it } from 'vitest';
import { prepareMigration } from '../../../src/migrate/prepare.js';
import { types } from '../../../src/verify/checks/types/index.js';
import { hasSandbox } from '../../machine.js';
import { useRegistry } from '../../packages/managers.js';
import { startRegistry } from '../../packages/registry.js';
import { compilerOptions } from '../../verify/types/project.js';
import { demoMigration, options, packageJson } from '../demo-migration.js';
import { folder } from '../folders.js';

const registry = await startRegistry();
beforeAll(() => useRegistry(registry.url));
afterAll(registry.stop);
const library = (name, declarations) =>
  registry.publish({ name, version: '1.0.0', types: 'index.d.ts' }, { 'index.d.ts': declarations });
library('a', 'export function send(note: object): { stop(): void };');
library('b', "export type Note = { kind: 'note' }; export function send(note: Note): { end(): void };");
library('b-types', '');
const formatter = `#!/usr/bin/env node
const fs = require('fs');
for (const file of process.argv.slice(3)) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(' as const }', ' as const,\\n}'));`;
registry.publish({ name: 'prettier', version: '1.0.0', bin: 'cli.js' }, { 'cli.js': formatter });
/** A compiler of another release, which finds fault with one file only. */
const compiler = "console.log('src/seen.ts(2,1): error TS2345: No.'); process.exitCode = 2;";
registry.publish({ name: 'typescript', version: '9.0.0' }, { 'bin/tsc': compiler });

const head = "import { send } from 'a';\n";
const widened = `${head}const note = { kind: 'note' };\nsend(note);\n`;
const wrong = `${head}send({ kind: 'memo' });\n`;

const demo = demoMigration('a', 'b', { replacedBy: ['b'] });
const migration = {
  ...demo,
  async load() {
    const transform = await demo.load();
    const migrate = async (input) => {
      const users = input.tree.paths.filter((path) => input.tree.read(path).includes(head));
      const files = new Map(users.map((path) => [path, input.tree.read(path).replace("'a'", "'b'")]));
      const output = await transform.migrate(input);
      const blocked = users
        .filter((path) => path.endsWith('blocked.ts'))
        .map((file) => ({ rule: `${demo.id}/by-hand`, severity: 'blocker', file, line: 3, message: 'By hand.' }));
      return { ...output, files, findings: [...output.findings, ...blocked] };
    };
    return { ...transform, migrate };
  },
};

async function migrated(files, scripts, devDependencies = {}) {
  const dir = folder({
    'package.json': packageJson({ a: '^1.0.0' }, { scripts, devDependencies }),
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['src'] }),
    ...files,
  });
  const lists = { migrations: [migration], checks: [types] };
  const { report, changes } = await prepareMigration(dir, { ...options, verify: {} }, undefined, lists);
  return {
    report,
    after: Object.fromEntries(changes.map(({ path, after }) => [path, after])),
    left: report.followUps.map(({ severity, file, line }) => `${severity} ${file}:${line}`),
  };
}

it.runIf(hasSandbox)('repairs what a gate checks, formats it, and lists it under its rule', async () => {
  const files = {
    'src/a.ts': `\uFEFF${head}import { note } from './note.js';\nsend(note);\n`,
    'src/note.ts': "\uFEFFexport const note = { kind: 'note' };\nexport const old: string = 1;\n",
    '.prettierrc': '{}',
    'test/a.test.ts': widened,
    'test/b.test.ts': wrong,
  };
  const { report, after, left } = await migrated(files, { build: 'tsc' }, { prettier: '1.0.0' });
  expect(after['src/note.ts']).toBe(
    "\uFEFFexport const note = { kind: 'note' as const,\n};\nexport const old: string = 1;\n",
  );
  expect(after['test/a.test.ts']).not.toContain('const }');
  expect(report.migrations[0].changedFiles).toContain('src/note.ts');
  expect(report.migrations[0].rewrites.at(-1)).toMatchObject({
    rule: expect.stringMatching(/\/type-repair$/),
    count: 1,
  });
  expect(left).toEqual(['info test/a.test.ts:3']);
  expect(report.verification[0]).toMatchObject({
    status: 'passed',
    detail: expect.stringContaining('2 new errors in 2 files'),
  });
});

it('holds back code that no gate checks only for what may fail when it runs', async () => {
  const files = { 'src/a.ts': widened, 'src/b.ts': wrong, 'src/c.ts': `${head}send({ kind: 'note' }).stop();\n` };
  const { after, left } = await migrated(files, { build: 'esbuild src/a.ts' });
  expect(after['src/a.ts']).toContain("'note' as const");
  expect(left).toEqual(['blocker src/c.ts:2', 'check src/b.ts:2']);
});

it.runIf(hasSandbox)("lets the repository's own compiler overrule ours", async () => {
  const files = { 'src/seen.ts': wrong, 'src/unseen.ts': wrong, 'src/needless.ts': widened };
  const { after, left } = await migrated(files, { build: 'tsc' }, { typescript: '9.0.0' });
  expect(left).toEqual(['blocker src/seen.ts:2']);
  expect(after['src/needless.ts']).not.toContain('as const');
});

it('leaves an error on a line that has a blocker', async () => {
  const { after } = await migrated({ 'src/blocked.ts': widened, 'src/free.ts': widened }, { build: 'tsc' });
  expect([after['src/blocked.ts'].includes('as const'), after['src/free.ts'].includes('as const')]).toEqual([
    false,
    true,
  ]);
});
