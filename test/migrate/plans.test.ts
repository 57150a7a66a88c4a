import picocolors from 'picocolors';
import { expect, test } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { pullRequestBody } from '../../src/report/pull-request.js';
import { terminalReport } from '../../src/report/terminal.js';
import { demoMigration, options, packageJson } from './demo-migration.js';
import { folder } from './folders.js';

/** A plan is what its rules report, what the check then finds, and the text that it writes (its id by default). */
function planned(from: string, plans, log: string[], output = {}) {
  const demo = demoMigration(from, `${from}2`);
  const findingsOf = (severities: string[] = [], rule: string) =>
    severities.map((severity, line) => ({
      rule: `${demo.id}/${rule}`,
      severity,
      file: `${from}.js`,
      line,
      message: '',
    }));
  return {
    ...demo,
    plans: () => Object.keys(plans).map((id) => ({ id, does: `does it the ${id} way` })),
    load: async () => {
      const transform = await demo.load();
      const migrate = async (input) => {
        log.push(`rules ${input.plan}`);
        const { rules, writes = input.plan } = plans[input.plan];
        const files = new Map([[`${from}.js`, writes]]);
        return { ...(await transform.migrate(input)), files, findings: findingsOf(rules, 'import'), ...output };
      };
      return { ...transform, migrate };
    },
    outcomeOf(text: string) {
      const { found, status = found?.includes('blocker') ? 'failed' : 'passed' } = plans[text];
      return { status, detail: text, findings: findingsOf(found, 'trial') };
    },
  };
}

async function migrate(byPackage, changed = {}, output = {}) {
  const log: string[] = [];
  const names = Object.keys(byPackage);
  const migrations = names.map((name) => planned(name, byPackage[name], log, output));
  const inRepository = async ({ after }) => {
    const texts = names.map((name) => after.read(`${name}.js`));
    log.push(`checks ${texts.join(' ')}`);
    return { outcomes: migrations.map((migration, index) => migration.outcomeOf(texts[index])) };
  };
  const trial = { name: 'trial', heading: 'Trial', noun: 'trial', whySkipped: () => undefined };
  const checks = [{ ...trial, whenNothingToCheck: '', rules: () => [], load: async () => ({ inRepository }) }];
  const dir = folder({ 'package.json': packageJson(Object.fromEntries(names.map((name) => [name, '^1.0.0']))) });
  const { report, changes } = await prepareMigration(dir, { ...options, ...changed }, undefined, {
    migrations,
    checks,
  });
  const kept = changes.filter(({ path }) => path.endsWith('.js')).map(({ after }) => after);
  return { report, log, kept, body: pullRequestBody(report, checks, { link: () => 'https://example.com' }) };
}

test('a first plan that leaves nothing to do is kept, and no other is run', async () => {
  const { log, kept, body, report } = await migrate({ a: { bold: { rules: ['info'] }, safe: {} } });
  expect(log).toEqual(['rules bold', 'checks bold']);
  expect(kept).toEqual(['bold']);
  expect(report.migrations[0].plan).toEqual({ id: 'bold', does: 'does it the bold way', only: false, passedOver: [] });
  expect(body).toContain('Plan `bold` does it the bold way. No other plan would leave less to do.');
});

test('a failed check leads to the next plan, and the views say why', async () => {
  const { kept, body, report } = await migrate({ a: { bold: { found: ['blocker', 'blocker'] }, safe: {} } });
  expect(kept).toEqual(['safe']);
  expect(report.followUps).toEqual([]);
  const sentences = 'Plan `safe` does it the safe way. Plan `bold` would leave 2 blockers (`a-to-a2/trial`).';
  expect(body).toContain(sentences);
  expect(terminalReport(report, [], picocolors.createColors(false), { written: true })).toContain(sentences);
});

test('a check that fails without a finding counts too', async () => {
  const { kept, body } = await migrate({ a: { bold: { status: 'failed' }, safe: {} } });
  expect(kept).toEqual(['safe']);
  expect(body).toContain('Plan `bold` would fail `trial`.');
});

test.each(['blocker', 'check'])('a plan whose rules leave a %s is passed over before any check', async (severity) => {
  const { log, kept } = await migrate({ a: { bold: { rules: [severity] }, safe: {} } });
  expect(log).toEqual(['rules bold', 'rules safe', 'checks safe']);
  expect(kept).toEqual(['safe']);
});

test('where every plan leaves something, the least is kept, and the earlier of equals', async () => {
  const keptOf = async (bold, safe) => (await migrate({ a: { bold, safe } })).kept[0];
  expect(await keptOf({ found: ['blocker'] }, { found: ['blocker', 'blocker'] })).toBe('bold');
  expect(await keptOf({ found: ['blocker'] }, { found: ['blocker'] })).toBe('bold');
  expect(await keptOf({ found: ['blocker'] }, { rules: ['check', 'check', 'check'] })).toBe('safe');
  expect(await keptOf({ rules: ['check'] }, { found: ['blocker'] })).toBe('bold');
});

test('the checks do not run again for a plan that cannot do better, or that changes the same', async () => {
  const checksOf = async (bold, safe) =>
    (await migrate({ a: { bold, safe } })).log.filter((line) => /^checks/.test(line));
  expect(await checksOf({ rules: ['check'] }, { rules: ['check'] })).toEqual(['checks bold']);
  expect(await checksOf({ found: ['blocker'] }, { writes: 'bold' })).toEqual(['checks bold']);
});

test('a plan is no better because the check that failed could not run on it', async () => {
  const { kept, body } = await migrate({ a: { bold: { found: ['blocker'] }, safe: { status: 'skipped' } } });
  expect(kept).toEqual(['bold']);
  expect(body).toContain('Plan `safe` could not be checked.');
});

test('a follow-up that the user has silenced does not count against a plan', async () => {
  const plans = { a: { bold: { rules: ['check'] }, safe: {} } };
  expect((await migrate(plans, { ignoreRules: ['a-to-a2/import'] })).kept).toEqual(['bold']);
});

test('each migration falls back by itself', async () => {
  const { kept, report } = await migrate({ a: { bold: {}, safe: {} }, b: { quick: { found: ['blocker'] }, slow: {} } });
  expect(kept).toEqual(['bold', 'slow']);
  expect(report.migrations.map(({ plan }) => plan?.id)).toEqual(['bold', 'slow']);
});

test('the only plan that the settings allow is said to be so', async () => {
  expect((await migrate({ a: { safe: {} } })).body).toContain('does it the safe way. The config asks for it.');
});

test('where the plans make no difference, none is named and no other is run', async () => {
  const { log, body } = await migrate({ a: { bold: { found: ['blocker'] }, safe: {} } }, {}, { sameInEveryPlan: true });
  expect(log).toEqual(['rules bold', 'checks bold']);
  expect(body).not.toContain('Plan');
});
