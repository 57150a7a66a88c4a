import { describe, expect, it, vi } from 'vitest';
import { branch, manifest, markerOf, opened, outdated, single } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

const reactions = (comment) => comment.reactions.map(({ content }) => content);
const lastComment = (issue) => issue.comments.at(-1).body;

it('refresh regenerates from the latest base, once', async () => {
  const { repo, run, writesOfRun } = await opened();
  const base = repo.push({ files: { 'README.md': 'News\n' } });
  const comment = repo.comment(1, ' /SDKshift refresh\r\nplease');
  await run();
  expect(repo.commit(branch).parents).toEqual([base]);
  expect(reactions(comment)).toEqual(['+1']);
  expect(await writesOfRun()).toEqual([]);
});

it("only recreate overwrites a person's commits", async () => {
  const { repo, run, writesOfRun } = await opened();
  const theirs = repo.push({ branch, files: { 'fix.js': 'fix();\n' } });
  repo.comment(1, '/sdkshift refresh');
  await run();
  expect(repo.head(branch)).toBe(theirs);
  expect(lastComment(repo.pull(1))).toContain('left as it is');
  expect(await writesOfRun()).toEqual([]);

  repo.comment(1, '/sdkshift recreate');
  await run();
  expect(repo.files(branch)['fix.js']).toBeUndefined();
  expect(markerOf(repo.pull(1)).frozen).toBeUndefined();
});

it('recreate spares a commit that is newer than the command', async () => {
  const { repo, run } = await opened();
  repo.comment(1, '/sdkshift recreate').created_at = new Date(Date.now() - 60_000).toISOString();
  const theirs = repo.push({ branch, files: { 'fix.js': 'fix();\n' } });
  await run();
  expect(repo.head(branch)).toBe(theirs);
});

it('ignore closes as a refusal, and recreate takes it back', async () => {
  const { repo, run, writesOfRun } = await opened();
  repo.comment(1, '/sdkshift ignore');
  expect((await run()).state).toBe('refused');
  expect(repo.pull(1).state).toBe('closed');
  repo.push({ files: { 'app.js': 'oldMcp(2);\n' } });
  expect(await writesOfRun()).toEqual([]);

  repo.comment(1, '/sdkshift recreate');
  expect((await run()).migrations).toMatchObject([{ action: 'open', number: 2 }]);
});

it('ignore on a blocked issue also stops the pull request', async () => {
  const { repo, run, writesOfRun } = await opened({ ...outdated, 'app.js': 'oldMcp(); // STUCK\n' });
  repo.comment(1, '/sdkshift ignore');
  await run();
  repo.push({ files: outdated });
  expect(await writesOfRun()).toEqual([]);
});

it('does nothing for a stranger, a reader or a quotation', async () => {
  const { repo, writesOfRun } = await opened(outdated, { collaborators: { reader: 'triage' } });
  repo.comment(1, '/sdkshift ignore', 'stranger');
  repo.comment(1, '/sdkshift ignore', 'reader');
  repo.comment(1, '> /sdkshift ignore');
  repo.comment(1, 'Should we /sdkshift ignore this?');
  expect(await writesOfRun()).toEqual([]);
});

it('answers an unknown command with the list, once', async () => {
  const { repo, run, writesOfRun } = await opened();
  repo.comment(1, '/sdkshift squash @everyone');
  await run();
  expect(lastComment(repo.pull(1))).toMatch(/^The commands are `\/sdkshift refresh`/);
  expect(await writesOfRun()).toEqual([]);
});

describe('adopt-2026', () => {
  const onV2 = { 'package.json': manifest({ '@modelcontextprotocol/server': '^2.0.0' }), 'app.js': 'oldProtocol();\n' };

  async function asked(files) {
    const made = await single(files);
    made.repo.push({ branch: 'feature', files: { 'a.txt': 'a' } });
    made.repo.openPull({ head: 'feature' });
    return { ...made, ask: () => made.repo.comment(1, '/sdkshift adopt-2026') };
  }

  it("opens the pull request from anyone's pull request, and keeps it up to date", async () => {
    const { github, repo, run, ask } = await asked(onV2);
    expect(await run()).toMatchObject({ state: 'current', migrations: [{ id: 'mcp-2026', state: 'available' }] });
    expect(github.writes()).toEqual([]);

    const comment = ask();
    await run();
    expect(reactions(comment)).toEqual(['+1']);
    repo.push({ files: { 'app.js': 'oldProtocol(2);\n' } });
    await run();
    expect(repo.files('sdkshift/mcp-2026')['app.js']).toBe('newProtocol(2);\n');
    repo.merge(2);
    expect((await run()).state).toBe('merged');
  });

  it('also runs when the config asks', async () => {
    const { repo } = await opened({ ...onV2, '.github/sdkshift.yml': 'migrations: { mcp-2026: true }' });
    expect(repo.branches()).toContain('sdkshift/mcp-2026');
  });

  it.each([
    ['is still on v1', outdated, 'Merge that migration first'],
    ['has nothing to change', { ...onV2, 'app.js': 'client();\n' }, 'nothing to change'],
    ['has switched it off', { ...onV2, '.github/sdkshift.yml': 'migrations: { mcp-2026: false }' }, 'switched off'],
  ])('says why not where the repository %s', async (_, files, reason) => {
    const { repo, run, ask } = await asked(files);
    ask();
    await run();
    expect(lastComment(repo.pull(1))).toContain(reason);
    expect(repo.branches()).not.toContain('sdkshift/mcp-2026');
  });
});
