import { describe, expect, it, vi } from 'vitest';
import { ownText } from '../../../src/bot/body/split.js';
import { branch, markerOf, migrated, opened, outdated, quickBot, single, unrelated } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

const withCheck = { ...outdated, 'app.js': 'oldMcp(); // CHECK\n' };
const stuck = { ...outdated, 'app.js': 'oldMcp(); // STUCK\n' };
const tickRefresh = (body) => body.replace('[ ] <!-- sdkshift:refresh', '[x] <!-- sdkshift:refresh');

describe('when the base moves', () => {
  it('writes nothing if the result is the same, and clones once', async () => {
    const { github, repo, writesOfRun } = await opened();
    repo.push({ files: { 'README.md': 'News\n' } });
    const bot = quickBot();
    expect(await writesOfRun({ bot })).toEqual([]);
    const clones = github.clones.length;
    expect(await writesOfRun({ bot })).toEqual([]);
    expect(github.clones).toHaveLength(clones);
  });

  it("regenerates on a conflict, keeping ticks, the title and others' additions", async () => {
    const { repo, run, writesOfRun } = await opened(withCheck);
    repo.editBody(1, (body) => `${body}\n\nSummary by another bot`.replaceAll('\n', '\r\n'));
    repo.pull(1).title = 'JIRA-1 migrate';
    expect(await writesOfRun()).toEqual([]);
    repo.editBody(1, (body) => body.replace('- [ ] [', '- [x] ['));

    const base = repo.push({ files: { 'app.js': 'first();\noldMcp(); // CHECK\n' } });
    expect((await run()).migrations).toMatchObject([{ action: 'refresh', number: 1 }]);
    expect(repo.commit(branch).parents).toEqual([base]);
    expect(repo.pull(1).body).toMatch(/- \[x\] \[`app.js:2`/);
    expect(repo.pull(1).body).toContain('Summary by another bot');
    expect(repo.pull(1).title).toBe('JIRA-1 migrate');
  });

  it('regenerates when the history was rewritten', async () => {
    const { repo, run } = await opened(outdated, { subjects: ['One', 'Two'] });
    const base = repo.push({ from: repo.commit().parents[0], files: { 'README.md': 'Rewritten\n' } });
    await run();
    expect(repo.commit(branch).parents).toEqual([base]);
  });

  it("follows blockers into and out of draft, and respects a person's choice between", async () => {
    const { repo, run } = await opened();
    const after = async (code) => {
      repo.push({ files: { 'app.js': code } });
      await run();
      return repo.pull(1).pull.draft;
    };
    expect(await after('oldMcp(); // BLOCKER\n')).toBe(true);
    expect(await after('oldMcp(1);\n')).toBe(false);
    repo.pull(1).pull.draft = true;
    expect(await after('oldMcp(2);\n')).toBe(true);
  });
});

describe("a person's work", () => {
  it('freezes the branch, says so once, and never closes it', async () => {
    const { repo, run, writesOfRun } = await opened();
    const theirs = repo.push({ branch, files: { 'fix.js': 'fix();\n' } });
    expect((await run()).migrations).toMatchObject([{ action: 'freeze' }]);
    expect(repo.pull(1).comments).toHaveLength(1);

    for (const files of [{ 'app.js': 'oldMcp(2);\n' }, migrated]) {
      repo.push({ files });
      expect(await writesOfRun()).toMatchObject([{ method: 'PATCH', path: '/repos/acme/app/pulls/1' }]);
    }
    expect(repo.head(branch)).toBe(theirs);
  });

  it('freezes on an amended commit that still has our trailer and our name', async () => {
    const { repo, run } = await opened();
    repo.push({
      branch,
      from: 'main',
      files: { 'app.js': 'mine();\n' },
      message: repo.commit(branch).message,
      by: 'sdkshift[bot]',
    });
    expect((await run()).migrations).toMatchObject([{ action: 'freeze' }]);
  });

  it('freezes a pull request that was pointed at another branch', async () => {
    const { repo, run } = await opened();
    repo.push({ branch: 'develop', files: { 'a.txt': 'a' } });
    repo.pull(1).pull.base.ref = 'develop';
    expect((await run()).migrations).toMatchObject([{ action: 'freeze' }]);
  });

  it.each(['the migration runs', 'our commit is made'])('survives a push while %s', async (when) => {
    const { github, repo, run } = await opened();
    repo.push({ files: { 'app.js': 'oldMcp(2);\n' } });
    const push = vi.fn(() => repo.push({ branch, files: { 'fix.js': 'fix();\n' } }));
    if (when === 'our commit is made') github.after(/^POST .*\/git\/commits$/, push);
    await run(when === 'the migration runs' ? { bot: quickBot(push) } : {});
    expect(repo.head(branch)).toBe(push.mock.results.at(-1).value);
    expect(markerOf(repo.pull(1)).frozen).toBe(true);
  });

  it('takes a close as a refusal, even one during a refresh, until it is reopened', async () => {
    const { github, repo, run, writesOfRun } = await opened();
    repo.push({ files: { 'app.js': 'oldMcp(2);\n' } });
    expect(await writesOfRun({ bot: quickBot(() => repo.close(1)) })).toEqual([]);
    const clones = github.clones.length;
    expect((await run()).state).toBe('refused');
    expect(github.clones).toHaveLength(clones);

    repo.reopen(1);
    expect((await run()).migrations).toMatchObject([{ action: 'refresh', number: 1 }]);
  });
});

describe('our own close', () => {
  it.each([
    ['migrated by hand', migrated],
    ['rid of the SDK', unrelated],
  ])('comes when the base is %s, and is no refusal', async (_, files) => {
    const { repo, run } = await opened();
    repo.push({ files });
    expect((await run()).migrations).toMatchObject([{ action: 'close' }]);
    expect(repo.pull(1)).toMatchObject({ state: 'closed', title: expect.stringContaining('no longer needed') });
    expect(repo.branches()).toEqual(['main']);

    repo.push({ files: outdated });
    expect((await run()).migrations).toMatchObject([{ action: 'open', number: 2 }]);
  });

  it('never comes from a manifest that cannot be read', async () => {
    const { repo, writesOfRun } = await opened();
    repo.push({ files: { 'package.json': '<<<<<<< HEAD\n' } });
    expect(await writesOfRun()).toEqual([]);
  });

  it('opens anew when a merged migration is reverted', async () => {
    const { repo, run } = await opened();
    repo.push({ branch, files: { 'fix.js': 'fix();\n' } });
    repo.merge(1, 'squash');
    repo.push({ files: outdated });
    expect((await run()).migrations).toMatchObject([{ action: 'open', number: 2 }]);
  });
});

describe('the body', () => {
  it('regenerates on a tick of the refresh box, and unticks it', async () => {
    const { repo, run, writesOfRun } = await opened();
    const base = repo.push({ files: { 'README.md': 'News\n' } });
    repo.editBody(1, tickRefresh);
    await run();
    expect(repo.commit(branch).parents).toEqual([base]);
    expect(repo.pull(1).body).toContain('- [ ] <!-- sdkshift:refresh -->');
    expect(await writesOfRun()).toEqual([]);
  });

  it('mentions a bare bump for as long as it is open, with no clone', async () => {
    const { github, repo, run } = await opened({ ...outdated, '.github/sdkshift.yml': 'reviewComments: false\n' });
    const clones = github.clones.length;
    repo.push({ branch: 'renovate/sdk-2.x', files: { 'package.json': migrated['package.json'] } });
    repo.openPull({ head: 'renovate/sdk-2.x', title: 'Update dependency @modelcontextprotocol/sdk to v2' });
    await run({ bot: quickBot(() => expect.unreachable()) });
    expect(repo.pull(1).body).toContain('bump in #2');
    repo.close(2);
    await run();
    expect(repo.pull(1).body).not.toContain('#2');
    expect(github.clones).toHaveLength(clones);
  });

  it('is written again when it has been wiped', async () => {
    const { repo, run } = await opened();
    const { body } = repo.pull(1);
    repo.editBody(1, () => '');
    await run();
    expect(ownText(repo.pull(1).body)).toBe(ownText(body));
  });

  it('is left alone when a newer release wrote it', async () => {
    const { repo, writesOfRun } = await opened();
    repo.editBody(1, (body) => body.replace('sdkshift:v1 ', 'sdkshift:v2 '));
    repo.push({ files: migrated });
    expect(await writesOfRun()).toEqual([]);
  });
});

describe('when nothing can be rewritten', () => {
  it('keeps one issue, is not cloned again, and gives way to a pull request', async () => {
    const { github, repo, run, writesOfRun } = await opened(stuck);
    expect(repo.issues()).toMatchObject([{ state: 'open', body: expect.stringContaining('Mend the stuck') }]);
    const clones = github.clones.length;
    expect(await writesOfRun()).toEqual([]);
    expect(github.clones).toHaveLength(clones);

    repo.push({ files: { 'app.js': '\noldMcp(); // STUCK\n' } });
    expect(await run()).toMatchObject({ state: 'blocked', migrations: [{ blockers: { 'mcp-v2/stuck': 1 } }] });
    expect(repo.issues()).toMatchObject([{ body: expect.stringContaining('app.js:2') }]);

    repo.push({ files: outdated });
    await run();
    expect([repo.issue(1).state, repo.pull(2).state]).toEqual(['closed', 'open']);
  });

  it('does not reopen an issue that a person closed, but still opens a pull request', async () => {
    const { repo, run, writesOfRun } = await opened(stuck);
    repo.close(1);
    repo.push({ files: { 'README.md': 'News\n' } });
    expect(await writesOfRun()).toEqual([]);
    repo.push({ files: outdated });
    expect((await run()).migrations).toMatchObject([{ action: 'open' }]);
  });

  it('closes a pull request that has become wrong', async () => {
    const { repo, run } = await opened();
    repo.push({ files: stuck });
    await run();
    expect([repo.pull(1).state, repo.issue(2).state]).toEqual(['closed', 'open']);
  });

  it("is not silenced by a stranger's copy of our marker", async () => {
    const { github, repo, run } = await opened(stuck);
    repo.issue(1).user = github.state.accounts.get('maintainer');
    await run();
    expect(repo.issues()).toHaveLength(2);
  });

  it('copes with issues being switched off', async () => {
    const { github, run } = await single(stuck, { hasIssues: false });
    expect((await run()).migrations).toMatchObject([{ state: 'blocked', detail: expect.stringContaining('Issues') }]);
    expect(github.writes()).toEqual([]);
  });
});

it('leaves the pull request as it is when the migration fails, and runs it again only when asked', async () => {
  const { repo, run, writesOfRun } = await opened();
  repo.push({ files: { 'app.js': 'oldMcp(2);\n' } });
  const during = vi.fn().mockImplementationOnce(() => {
    throw new Error('Out of time');
  });
  const bot = quickBot(during);
  expect(await writesOfRun({ bot })).toEqual([]);
  expect((await run({ bot })).migrations).toMatchObject([{ state: 'failed', detail: 'Out of time' }]);
  expect(during).toHaveBeenCalledOnce();

  repo.comment(1, '/sdkshift refresh');
  expect((await run({ bot })).migrations).toMatchObject([{ action: 'refresh' }]);
});
