import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import picocolors from 'picocolors';
import { expect, test, vi } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { pullRequestBody } from '../../src/report/pull-request.js';
import { terminalReport } from '../../src/report/terminal.js';
import { verdictOf } from '../../src/report/verdict.js';
import type { Check, CheckRunner } from '../../src/verify/check.js';
import { checks as shipped } from '../../src/verify/checks/index.js';
import { demoMigration, options, packageJson } from '../migrate/demo-migration.js';
import { folder } from '../migrate/folders.js';
import { checked } from './checks.js';

function madeUp(runner: CheckRunner, fields: Partial<Check> = {}): Check {
  return {
    name: 'spellings',
    heading: 'Spellings',
    noun: 'spelling',
    asProof: 'the spelling check',
    whenNothingToCheck: 'no word changed',
    rules: () => [{ id: 'typo', title: 'A typo', why: 'It is misspelt.' }],
    whySkipped: () => undefined,
    load: async () => runner,
    ...fields,
  };
}

const spellings = madeUp({
  async inRepository({ after, changed, migrations }) {
    const rule = `${migrations[0].migration.id}/typo`;
    const findings = changed
      .filter((file) => after.read(file).includes('teh'))
      .map((file) => ({ rule, severity: 'blocker', file, line: 3, message: 'Write `the`.' }));
    return {
      outcomes: [
        { status: findings.length > 0 ? 'failed' : 'passed', detail: `${findings.length} misspelt`, findings },
      ],
    };
  },
});

async function reportOf(checks, word = 'the') {
  const dir = folder({ 'package.json': packageJson({ a: '^1.2.0' }), 'app.js': `import 'a';\n// ${word}\n` });
  return (await prepareMigration(dir, options, undefined, { migrations: [demoMigration('a', 'b')], checks })).report;
}
const link = () => 'https://example.com/line';

test('a check that is added to the list is in the report, the views and the verdict', async () => {
  const checks = [...shipped, spellings];
  const report = await reportOf(checks, 'teh');
  expect(report.verification.map(({ check }) => check)).toEqual(checks.map(({ name }) => name));
  expect(report.verification.at(-1)).toEqual({ check: 'spellings', status: 'failed', detail: '1 misspelt' });
  expect(report.followUps).toMatchObject([{ rule: 'a-to-b/typo', file: 'app.js', line: 3 }]);
  expect(verdictOf(report, checks).summary).toBe('1 blocker to resolve first; the spelling check failed.');
  expect(terminalReport(report, checks, picocolors.createColors(false), { written: true })).toContain(
    '  calls      skipped  this migration makes no calls\n  spellings  failed   1 misspelt\n',
  );
  const body = pullRequestBody(report, checks, { link });
  expect(body).toContain('| Spellings | ❌ failed | 1 misspelt |');

  const updated = pullRequestBody(await reportOf([spellings]), checks, { link: () => '' });
  expect(updated).toContain('**Ready to merge.** The spelling check passed.');
  expect(updated).toContain('| Spellings | ✅ passed | 0 misspelt |');
});

test('a check that is off is not loaded, and its row says why', async () => {
  const load = vi.fn();
  const checks = [...shipped, madeUp({}, { whySkipped: () => 'no dictionary', load })];
  const report = await reportOf(checks);
  expect(load).not.toHaveBeenCalled();
  expect(report.verification.at(-1)).toEqual({ check: 'spellings', status: 'skipped', detail: 'no dictionary' });
  expect(verdictOf(report, checks).summary).toMatch(/^The type, .*wire and spelling checks did not run\.$/);
});

test("a later check sees an earlier one's files, and findings move with their lines", async () => {
  const prefixing = madeUp(
    {
      inRepository: async ({ after }) => ({
        outcomes: [],
        files: new Map([['app.js', `// teh\n${after.read('app.js')}`]]),
      }),
    },
    { name: 'prefix' },
  );
  expect((await reportOf([prefixing, spellings])).verification).toEqual([
    { check: 'prefix', status: 'skipped', detail: 'no word changed', notApplicable: true },
    { check: 'spellings', status: 'failed', detail: '1 misspelt' },
  ]);
  expect((await reportOf([spellings, prefixing], 'teh')).followUps).toMatchObject([{ line: 4 }]);
});

test('checks share one install of each side, and a side stays until the slowest is done with it', async () => {
  const installs = new Set();
  const reading = (name, pauseMs) =>
    madeUp(
      {
        async inProject(project) {
          const read = (side) =>
            project.withInstalled(side, async (root) => {
              await new Promise((resolve) => setTimeout(resolve, pauseMs));
              installs.add(project.installs[side]);
              return readFileSync(join(root, 'a.js'), 'utf8');
            });
          return [{ status: 'passed', detail: `${await read('after')}, ${await read('before')}` }];
        },
      },
      { name },
    );
  const files = { 'package.json': {}, 'a.js': 'old' };
  const { verification } = await checked([reading('quick', 0), reading('slow', 200)], files, { 'a.js': 'new' });
  expect(verification.map(({ detail }) => detail)).toEqual(['new, old', 'new, old']);
  expect(installs.size).toBe(2);
});
