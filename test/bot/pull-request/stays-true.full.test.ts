import { expect, it, vi } from 'vitest';
import { createBot } from '../../../src/bot/visit.js';
import { prepareMigration } from '../../../src/migrate/prepare.js';
import { recheckFollowUps } from '../../../src/migrate/review/recheck.js';
import { listCommits } from '../../github/git/history.js';
import { filler } from '../review/projects.js';
import { branch, manifest, markerOf, outdated, single } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));
vi.mock('../../../src/verify/checks/index.js', () => import('../support/checks.js'));

const config = '.github/sdkshift.yml';
const app = `oldMcp(1);\n${filler(10)}last();\n`;

/** An open pull request that is ready. */
async function ready(files = {}, settings = {}) {
  const made = await single({ ...outdated, 'app.js': app, ...files }, settings);
  const review = async () => ({ findings: [] });
  const bot = (prepare = (dir, options) => prepareMigration(dir, options)) =>
    createBot(prepare, { recheck: (checkouts, options) => recheckFollowUps(checkouts, options), review });
  const run = async (prepare?) => (await made.run({ bot: bot(prepare) })).migrations[0];
  const { repo, github } = made;
  await run();
  return {
    ...made,
    run,
    bot,
    verdict: () => repo.pull(1).body.split('\n')[0],
    edit: (from, to, on = branch) =>
      repo.push({ branch: on, files: { 'app.js': repo.files(on)['app.js'].replace(from, to) } }),
    async rebase() {
      const comment = repo.comment(1, '/sdkshift rebase');
      await run();
      return comment.reactions.length > 0 ? 'done' : repo.pull(1).comments.at(-1).body;
    },
    async expectQuiet() {
      const [writes, clones] = [github.writes().length, github.clones.length];
      await run();
      expect([github.writes().slice(writes), github.clones.length]).toEqual([[], clones]);
    },
  };
}

it('stays ready after a push of theirs, and after a push to the base that does not matter', async () => {
  const { repo, run, edit, verdict, expectQuiet } = await ready();
  edit('last()', 'mine()');
  await run();
  repo.push({ files: { 'plain.js': 'plain();\n' } });
  expect(await run()).toMatchObject({ state: 'ready' });
  expect(verdict()).toMatch(/^✅/);
  await expectQuiet();
});

it('ends "Ready" when the base gains old code, and `rebase` migrates that and keeps their commit', async () => {
  const { repo, run, edit, verdict, rebase, expectQuiet } = await ready();
  const theirs = edit('last()', 'mine()');
  await run();
  const base = repo.push({ files: { 'new tool.js': 'oldMcp(2);\n' } });
  expect(await run()).toMatchObject({ state: 'needs-work' });
  expect(verdict()).toContain('gained code for the old SDK, in `new tool.js`');
  expect(repo.pull(1).body).toContain('**To do:** Comment `/sdkshift rebase`');
  await expectQuiet();

  expect(await rebase()).toBe('done');
  expect(listCommits(repo.data.dir, repo.head(branch))).toEqual(expect.arrayContaining([theirs, base]));
  expect(repo.files(branch)).toMatchObject({
    'new tool.js': 'newMcp(2);\n',
    'app.js': `newMcp(1);\n${filler(10)}mine();\n`,
  });
  expect([verdict()[0], markerOf(repo.pull(1)).verdict]).toEqual(['✅', 'ready']);
  await expectQuiet();

  const head = repo.head(branch);
  expect([await rebase(), repo.head(branch)]).toEqual(['done', head]);
});

it('resolves what conflicts with our own edits alone, time after time', async () => {
  const { repo, run, edit, verdict, rebase } = await ready();
  edit('last()', 'mine()');
  for (const round of [1, 2]) {
    edit(`oldMcp(${round})`, `oldMcp(${round + 1})`, 'main');
    repo.push({ files: { 'package.json': manifest({ '@modelcontextprotocol/sdk': `^1.2${round}.0` }) } });
    await run();
    expect(verdict()).toContain('conflicts with its base, in `app.js`, `package.json`');
    expect(await rebase()).toBe('done');
    expect(repo.files(branch)['app.js']).toBe(`newMcp(${round + 1});\n${filler(10)}mine();\n`);
    expect(verdict()).toMatch(/^✅/);
  }
});

it('changes nothing on a real conflict, and names the files', async () => {
  const { repo, edit, verdict, rebase, expectQuiet } = await ready();
  const theirs = edit('last()', 'mine()');
  edit('last()', 'other()', 'main');
  expect(await rebase()).toMatch(/the same lines of `app\.js`, so nothing was changed/);
  expect([repo.head(branch), verdict()[0]]).toEqual([theirs, '⛔']);
  await expectQuiet();
});

it('finds the old code that "Update branch" brings in, and `rebase` migrates it', async () => {
  const { repo, run, verdict, rebase } = await ready();
  repo.push({ files: { 'tool.js': 'oldMcp(2);\n' } });
  repo.updateBranch(branch);
  await run();
  expect(verdict()).toMatch(/^⛔/);
  expect(repo.pull(1).body).toMatch(/\[ \] \[`tool\.js:1`.*still needs migrating/);
  expect(await rebase()).toBe('done');
  expect([repo.files(branch)['tool.js'], verdict()[0]]).toEqual(['newMcp(2);\n', '✅']);
});

it('carries over an amended commit, a deletion and a file that is not text', async () => {
  const { repo, edit, rebase } = await ready({ 'gone.txt': 'Old\n' });
  const { 'app.js': ours, 'package.json': moved } = repo.files(branch);
  const files = { 'package.json': moved, 'app.js': ours.replace('(1)', '(1, mine)'), 'gone.txt': null };
  repo.push({ branch, from: 'main', files: { ...files, 'logo.png': Buffer.from([0, 255, 254]) } });
  const logo = repo.git('rev-parse', `${branch}:logo.png`);
  edit('last()', 'oldMcp(2)', 'main');
  expect(await rebase()).toBe('done');
  expect(repo.files(branch)['app.js']).toBe(`newMcp(1, mine);\n${filler(10)}newMcp(2);\n`);
  expect([repo.files(branch)['gone.txt'], repo.git('rev-parse', `${branch}:logo.png`)]).toEqual([undefined, logo]);
});

it('keeps their edit to a workflow, and says why it cannot once the base has one too', async () => {
  const { repo, rebase } = await ready();
  repo.push({ branch, files: { '.github/workflows/mine.yml': 'on: push\n' } });
  repo.push({ files: { 'tool.js': 'oldMcp(2);\n' } });
  expect(await rebase()).toBe('done');
  expect(repo.files(branch)).toMatchObject({ '.github/workflows/mine.yml': 'on: push\n', 'tool.js': 'newMcp(2);\n' });
  repo.push({ files: { '.github/workflows/other.yml': 'on: push\n' } });
  expect(await rebase()).toContain('both changed files under `.github/workflows/`');
});

it('loses no push that comes during a rebase, and signs off where that is asked for', async () => {
  const { github, repo, run, edit } = await ready(
    { [config]: 'signOff: true' },
    { rules: { signOff: /./, noForcePush: /./ } },
  );
  edit('last()', 'mine()');
  repo.push({ files: { 'tool.js': 'oldMcp(2);\n' } });
  repo.comment(1, '/sdkshift rebase');
  github.before(/updateRefs/, () => void repo.push({ branch, files: { 'late.txt': 'Late\n' } }));
  await run();
  await run();
  expect(repo.files(branch)).toMatchObject({ 'late.txt': 'Late\n', 'tool.js': 'newMcp(2);\n' });
});

it('takes `rebase` for `refresh` on a branch that holds nothing of theirs', async () => {
  const { repo, rebase } = await ready();
  const base = repo.push({ files: { 'plain.js': 'plain();\n' } });
  expect([await rebase(), repo.commit(branch).parents]).toEqual(['done', [base]]);
});

it('does not say "Ready" while the new base cannot be migrated', async () => {
  const { repo, run, verdict } = await ready();
  repo.push({ files: { 'plain.js': 'plain();\n' } });
  expect(await run(() => Promise.reject(new Error('Too large')))).toMatchObject({ state: 'failed' });
  expect(verdict()).toMatch(/^🟡.*could not be checked against the latest commit/);
  expect([(await run()).state, verdict()[0]]).toEqual(['ready', '✅']);
});

it.each([
  ['verify: { command: node app.js }', '> The checks ran with the `verify` setting of this branch.'],
  ['ignoreRules: [mcp-v2/blocker]', '> `ignoreRules` is changed on this branch, and is not used'],
  ['verify: { comand: node app.js }', '> The config on this branch is not used, as it is invalid.'],
])('says what becomes of "%s" on the branch', async (text, notice) => {
  const { repo, run } = await ready();
  repo.push({ branch, files: { [config]: text } });
  await run();
  expect(repo.pull(1).body).toContain(notice);
});

it('counts a merge only once the default branch is free of old code', async () => {
  const { repo, run, edit, bot, ...made } = await ready();
  edit('last()', 'mine()');
  await run();
  repo.merge(1);
  const review = vi.fn(async () => ({ findings: [{ severity: 'blocker', file: 'tool.js' }] }));
  const [{ migrations }] = await made.runAll({ bot: { ...bot(), reviewer: { review } } });
  expect(migrations).toMatchObject([{ state: 'blocked', detail: expect.stringContaining('`tool.js`') }]);
  expect(await run()).toMatchObject({ state: 'merged' });
  await made.expectQuiet();
});

const automatic = [{ [config]: 'automerge: true' }, { allowAutoMerge: true, requiresApproval: true }];

it('has auto-merge on only while the verdict is ready and CI is green', async () => {
  const { repo, run, expectQuiet } = await ready(...automatic);
  const autoMerge = async () => (await run()) && repo.pull(1).pull.autoMerge;
  expect(await autoMerge()).toBeUndefined();
  repo.status(branch, 'test', 'success');
  repo.status(branch, 'lint', 'pending');
  expect(await autoMerge()).toBeUndefined();
  repo.status(branch, 'lint', 'success');
  expect(await autoMerge()).toMatchObject({ enabled_by: { login: 'sdkshift[bot]' }, merge_method: 'squash' });
  await expectQuiet();

  repo.status('main', 'lint', 'failure');
  repo.status(branch, 'lint', 'failure');
  expect([await autoMerge(), markerOf(repo.pull(1)).verdict]).toEqual([undefined, 'ready']);
  repo.status(branch, 'lint', 'success');
  expect(await autoMerge()).toBeDefined();
  repo.push({ files: { [config]: 'automerge: false' } });
  expect(await autoMerge()).toBeUndefined();
});

it.each(['ours', 'theirs'])(
  'withdraws auto-merge from a branch that is %s before it looks at a new base',
  async (whose) => {
    const { repo, run, edit } = await ready(...automatic);
    if (whose === 'theirs') edit('last()', 'mine()');
    repo.status(branch, 'test', 'success');
    await run();
    const seen = [repo.pull(1).pull.autoMerge !== undefined];
    repo.push({ files: { 'tool.js': 'oldMcp(); // BLOCKER\n' } });
    await run((dir, options) => seen.push(repo.pull(1).pull.autoMerge !== undefined) && prepareMigration(dir, options));
    expect([...seen, repo.pull(1).pull.autoMerge]).toEqual([true, false, undefined]);
  },
);

it("leaves a person's own choice of auto-merge alone, either way", async () => {
  const { repo, run } = await ready(...automatic);
  repo.status(branch, 'test', 'success');
  await run();
  repo.pull(1).pull.autoMerge = undefined;
  await run();
  expect(repo.pull(1).pull.autoMerge).toBeUndefined();
  repo.pull(1).pull.autoMerge = { enabled_by: { login: 'someone' }, merge_method: 'merge' };
  repo.status(branch, 'test', 'failure');
  await run();
  expect(repo.pull(1).pull.autoMerge).toBeDefined();
});

it.each([
  [{}, 'Auto merge is not allowed'],
  [{ allowAutoMerge: true }, 'clean status'],
])('says once why GitHub refuses auto-merge with %j, and merges nothing itself', async (settings, said) => {
  const { repo, run, expectQuiet } = await ready(automatic[0], settings);
  repo.status(branch, 'test', 'success');
  await run();
  expect(repo.pull(1)).toMatchObject({ state: 'open', body: expect.stringMatching(`Merge it by hand.*${said}`) });
  await expectQuiet();
});

it('never asks for auto-merge by default', async () => {
  const { repo, run } = await ready({}, automatic[1]);
  repo.status(branch, 'test', 'success');
  await run();
  expect(repo.pull(1).pull.autoMerge).toBeUndefined();
});
