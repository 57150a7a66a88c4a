import { describe, expect, it, vi } from 'vitest';
import { ensureDashboard } from '../../../src/bot/organisation/dashboard/publish.js';
import { signIn } from '../../../src/github/access.js';
import { branch, markerOf, migrated, opened, outdated, quickBot } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));
vi.mock('node:timers/promises', () => import('../support/short-waits.js'));

const app = (code) => ({ ...outdated, 'app.js': code });
const mine = { branch, files: { 'mine.txt': 'My work\n' } };
const everywhere = (body) =>
  `TOP\n\n${body.replace('\n\n', '\n\nMIDDLE\n\n').replace('<!-- sdkshift:v1', 'LOW\n\n$&')} END`;
const allNotes = /^TOP\n.*MIDDLE.*LOW.*END$/s;

describe('a commit', () => {
  it.each([
    ['forced update', app('oldMcp(2);\n')],
    ['deletion', migrated],
  ])('that arrives just before our %s stays', async (_, files) => {
    const { github, repo, run } = await opened();
    repo.push({ files });
    github.before(/updateRefs/, () => repo.push(mine));
    await run();
    expect(repo.files(branch)).toMatchObject(mine.files);
  });

  it('that was made before recreate and pushed after it stays', async () => {
    const { repo, run } = await opened();
    const local = repo.push({ ...mine, branch: 'laptop', from: branch });
    repo.comment(1, '/sdkshift recreate');
    repo.git('update-ref', `refs/heads/${branch}`, local);
    repo.deleteBranch('laptop');
    await run();
    expect(repo.head(branch)).toBe(local);
    expect(repo.pull(1).comments.at(-1).body).toContain('left as it is');
  });

  it('of ours that a person has reworded is theirs', async () => {
    const { repo, run } = await opened();
    const message = repo.commit(branch).message.replace('Migrate', 'JIRA-1 migrate');
    repo.push({ branch, from: 'main', files: repo.files(branch), message });
    expect((await run()).migrations).toMatchObject([{ action: 'freeze' }]);
  });

  it("of a formatting bot stops no update, but a person's beneath it does", async () => {
    const { repo, run, writesOfRun } = await opened();
    const formatted = () => repo.push({ branch, files: { 'style.txt': repo.head() }, by: 'autofix-ci[bot]' });
    const head = formatted();
    await run();
    expect(markerOf(repo.pull(1))).toMatchObject({ rechecked: head });
    expect(await writesOfRun()).toEqual([]);
    expect([repo.head(branch), repo.pull(1).comments]).toEqual([head, []]);

    const base = repo.push({ files: app('oldMcp(2);\n') });
    await run();
    expect(repo.commit(branch).parents).toEqual([base]);

    repo.push(mine);
    formatted();
    expect((await run()).migrations).toMatchObject([{ action: 'freeze' }]);
  });

  it('of a bot that the config does not name stays', async () => {
    const { repo, run } = await opened({ ...outdated, '.github/sdkshift.yml': 'dropCommitsBy: []' });
    repo.push({ ...mine, by: 'autofix-ci[bot]' });
    expect((await run()).migrations).toMatchObject([{ action: 'freeze' }]);
  });
});

describe('typed words', () => {
  it.each([
    ['a refresh', outdated, { files: app('oldMcp(); // BLOCKER\n') }],
    ['a freeze', outdated, mine],
    ['our close', outdated, { files: migrated }],
    ['an update of the issue', app('oldMcp(); // STUCK\n'), { files: app('\noldMcp(); // STUCK\n') }],
    [
      'another fault of the config',
      { '.github/sdkshift.yml': 'draft: 3', ...outdated },
      { files: { '.github/sdkshift.yml': 'forks: 3' } },
    ],
  ])('outlast %s', async (_, files, push) => {
    const { repo, run, writesOfRun } = await opened(files);
    repo.editBody(1, everywhere);
    expect(await writesOfRun()).toEqual([]);
    const { body } = repo.issue(1);
    repo.push(push);
    await run();
    expect(repo.issue(1).body).not.toBe(body);
    expect(repo.issue(1).body).toMatch(allNotes);
    expect(await writesOfRun()).toEqual([]);
  });

  it('stay in the dashboard', async () => {
    const { github, repo, runAll } = await opened();
    const publish = async () =>
      ensureDashboard(quickBot(), await signIn(github.env, 'acme'), 'acme', 'app', await runAll());
    await publish();
    repo.editBody(2, everywhere);
    repo.merge(1);
    await publish();
    expect(repo.issue(2).body).toMatch(allNotes);
    expect(repo.issue(2).body).toContain('1 of 1 migrated');
    expect(repo.issue(2).body).not.toContain('0 of 1');
  });

  it.each(['goes on', 'is killed'])('and a tick that our write replaced come back when the run %s', async (fate) => {
    const { github, repo, run, writesOfRun } = await opened(app('oldMcp(); // CHECK\n'));
    repo.push({ files: app('\noldMcp(); // CHECK\n') });
    let isDead = false;
    github.before(/^PATCH .*\/pulls\/1/, () => repo.editBody(1, (body) => everywhere(body.replace('[ ] [', '[x] ['))));
    github.after(/^PATCH .*\/pulls\/1/, () => {
      isDead = fate === 'is killed';
      github.before(
        () => isDead,
        () => ({ status: 401 }),
      );
    });
    const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.env.GITHUB_TOKEN };
    await run({ env }).catch(() => {});
    expect(repo.pull(1).body.includes('TOP')).toBe(!isDead);
    if (isDead) await run({ env });
    expect(repo.pull(1).body).toMatch(allNotes);
    expect(repo.pull(1).body).toContain('- [x] [`app.js:2`');
    expect(await writesOfRun({ env })).toEqual([]);
  });

  it('in the title, and a tick of the refresh box, are not undone by a run that had looked before', async () => {
    const { github, repo, run } = await opened();
    repo.push({ files: app('oldMcp(2);\n') });
    github.before(/^PATCH .*\/pulls\/1/, () => Object.assign(repo.pull(1), { title: 'Mine' }));
    await run();
    expect(repo.pull(1).title).toBe('Mine');

    repo.push({ branch: 'renovate/sdk', files: { a: 'b' } });
    repo.openPull({ head: 'renovate/sdk', title: 'Update @modelcontextprotocol/sdk' });
    github.after(/matching-refs/, () => repo.editBody(1, (body) => body.replace('[ ] <!--', '[x] <!--')));
    await run();
    expect(repo.pull(1).body).toMatch(/bump in #2.*\[x\] <!-- sdkshift:refresh/s);
  });

  it('that fill the body push ours out, and the verdict stays true', async () => {
    const lines = (word) => Array.from({ length: 300 }, (_, index) => `${word}(${index}); // BLOCKER\n`).join('');
    const { repo, run, writesOfRun } = await opened(app(lines('oldMcp')));
    let theirs = '';
    repo.editBody(1, (body) => {
      theirs = 'x'.repeat(65_534 - body.length);
      return `${body}\n\n${theirs}`;
    });
    repo.push({ branch, files: { 'app.js': 'newMcp();\n' } });
    await run();
    expect(repo.pull(1).body).toMatch(/^🟡/);
    expect(repo.pull(1).body).toContain(theirs);
    expect(await writesOfRun()).toEqual([]);
  });
});
