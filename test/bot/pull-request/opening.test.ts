import { expect, it, vi } from 'vitest';
import { branch, manifest, markerOf, opened, outdated, quickBot, single, unrelated } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

it('opens one pull request with a verified commit, and then writes and clones no more', async () => {
  const { github, repo, run, writesOfRun } = await single({ ...outdated, 'README.md': 'Hello\n' });
  expect(await run()).toMatchObject({ state: 'review', migrations: [{ id: 'mcp-v2', action: 'open', number: 1 }] });

  expect(repo.files(branch)).toMatchObject({ 'app.js': 'newMcp();\n', 'README.md': 'Hello\n' });
  expect(repo.data.verified).toContain(repo.head(branch));
  expect(repo.pull(1)).toMatchObject({ title: 'Migrate to mcp-v2', pull: { draft: false } });
  expect(markerOf(repo.pull(1))).toMatchObject({ kind: 'pull', head: repo.head(branch), base: repo.head() });

  const clones = github.clones.length;
  expect(await writesOfRun()).toEqual([]);
  expect(github.clones).toHaveLength(clones);
});

it('spends at most four calls and no clone on a repository without an SDK', async () => {
  const { github, repo, run } = await single(unrelated);
  repo.push({ branch: 'feature', files: { 'a.txt': 'a' } });
  repo.openPull({ head: 'feature' });
  expect(await run()).toMatchObject({ state: 'current', migrations: [] });
  const calls = github.requests.filter(({ path }) => /^\/repos\/(?!.*\/installation$)/.test(path));
  expect(calls.length).toBeLessThanOrEqual(4);
  expect(github.clones).toEqual([]);
});

it('keeps modes, links and stored line ends, whatever .gitattributes says', async () => {
  const { repo } = await opened({
    ...outdated,
    '.gitattributes': '*.js text eol=crlf\n',
    'bin/ünï code.js': { content: 'oldMcp();\n', mode: '100755' },
    'dos.js': '\uFEFFoldMcp();\r\n',
    'link.js': { content: 'app.js', mode: '120000' },
  });
  expect(repo.files(branch)).toMatchObject({
    'app.js': 'newMcp();\n',
    'dos.js': '\uFEFFnewMcp();\r\n',
    'link.js': 'app.js',
  });
  expect(repo.git('diff', '--summary', 'main', branch).toString().trim()).toBe('');
});

it('follows the config and the style of the history', async () => {
  const config = 'labels: [deps]\nreviewers: ["@maintainer", acme/platform]\ndraft: true\nignorePaths: [legacy]';
  const { repo, writesOfRun } = await opened(
    { ...outdated, 'legacy/old.js': 'oldMcp();\n', '.github/sdkshift.yaml': config },
    { subjects: ['Start', 'feat: one', 'fix(core)!: two'] },
  );
  expect(repo.pull(1)).toMatchObject({ title: 'chore(deps): migrate to mcp-v2', labels: ['deps'] });
  expect(repo.pull(1).pull).toMatchObject({ draft: true, teams: ['platform'], reviewers: [{ login: 'maintainer' }] });
  expect(repo.files(branch)['legacy/old.js']).toBe('oldMcp();\n');

  repo.pull(1).labels = [];
  expect(await writesOfRun()).toEqual([]);
});

it('opens the pull request even when a reviewer is refused', async () => {
  const { repo, warnings, writesOfRun } = await opened({ ...outdated, '.github/sdkshift.yml': 'reviewers: [nobody]' });
  expect(repo.pulls()).toHaveLength(1);
  expect(warnings).toEqual(['Could not request reviewers (nobody)']);
  expect(await writesOfRun()).toEqual([]);
});

it('opens a draft for a blocker, or says so where there are no drafts', async () => {
  const files = { ...outdated, 'app.js': 'oldMcp(); // BLOCKER\n' };
  const { repo } = await opened(files);
  expect(repo.pull(1).pull.draft).toBe(true);
  expect(repo.pull(1).body).toContain(`/blob/${repo.head(branch)}/app.js#L1`);

  const plain = (await opened(files, { drafts: false })).repo.pull(1);
  expect(plain.pull.draft).toBe(false);
  expect(plain.body).toContain('drafts are not available');
});

it.each([
  ['archived', { archived: true, files: outdated }, 'archived'],
  ['empty', { files: {} }, 'empty'],
  ['a fork', { fork: true, files: outdated }, 'fork'],
  ['switched off', { files: { ...outdated, '.github/sdkshift.yml': 'enabled: false' } }, 'switched off'],
])('skips a repository that is %s', async (_, seed, reason) => {
  const { github, run } = await single(undefined, seed);
  expect(await run()).toMatchObject({ state: 'skipped', detail: expect.stringContaining(reason) });
  expect([...github.writes(), ...github.clones]).toEqual([]);
});

it('migrates a fork that is named', async () => {
  const { run } = await single(outdated, { fork: true });
  expect((await run({ named: true })).migrations).toMatchObject([{ action: 'open' }]);
});

it('names a manifest that does not parse, but not a broken template', async () => {
  const { repo, run } = await single({ 'package.json': '{ "name": ' });
  expect(await run()).toMatchObject({ state: 'failed', detail: expect.stringContaining('package.json') });
  repo.push({ files: { ...unrelated, 'template/package.json': '{{ name }}' } });
  expect((await run()).state).toBe('current');
});

it("reports GitHub's reason when a rule refuses the branch", async () => {
  const { repo, run } = await single(outdated, { rules: { noCreation: /^sdkshift/ } });
  expect((await run()).migrations).toMatchObject([{ state: 'failed', detail: expect.stringMatching(/rule/i) }]);
  expect(repo.pulls()).toEqual([]);
});

it("leaves alone a person's branch of the same name", async () => {
  const { repo, run } = await single();
  const theirs = repo.push({ branch, files: { 'mine.txt': 'work' } });
  expect((await run()).migrations).toMatchObject([{ state: 'skipped', detail: expect.stringContaining('not ours') }]);
  expect(repo.head(branch)).toBe(theirs);
});

it('names an outdated Python SDK, and neither clones nor writes', async () => {
  const { github, run } = await single({ 'requirements.txt': 'mcp==1.9.0\n' });
  expect(await run()).toMatchObject({ state: 'unsupported', detail: expect.stringContaining('`mcp`') });
  expect([...github.writes(), ...github.clones]).toEqual([]);
});

it('writes nothing in a dry run, and does not even clone in a scan', async () => {
  const { github, run } = await single();
  expect((await run({ mode: 'scan' })).state).toBe('waiting');
  expect(github.clones).toEqual([]);
  const [foreseen] = (await run({ mode: 'dry-run' })).migrations;
  expect(foreseen).toMatchObject({ action: 'open', report: { migrations: [{ id: 'mcp-v2' }] } });
  expect(github.writes()).toEqual([]);
});

it('opens one pull request when two runs race', async () => {
  const { repo, run } = await single();
  const outcomes = await Promise.all([run(), run()]);
  expect(outcomes.map(({ state }) => state)).toEqual(['review', 'review']);
  expect(repo.pulls()).toHaveLength(1);
});

it("works with a person's token and with that of Actions", async () => {
  for (const tokenOf of [
    (github) => github.env.GITHUB_TOKEN,
    (github) => github.botToken('acme/app', 'github-actions[bot]'),
  ]) {
    const { github, repo, run, writesOfRun } = await single({ ...outdated, 'app.js': 'oldMcp(); // STUCK\n' });
    const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: tokenOf(github) };
    await run({ env });
    expect(repo.issues()).toHaveLength(1);
    expect(await writesOfRun({ env })).toEqual([]);
  }
});

it('gives each SDK its own pull request, and regenerates the other when one merges', async () => {
  const { repo, run } = await opened({
    'package.json': manifest({ '@a2a-js/sdk': '^0.3.0', '@modelcontextprotocol/sdk': '^1.20.0' }),
    'app.js': 'oldMcp(); oldA2a();\n',
  });
  expect(repo.files(branch)['app.js']).toBe('newMcp(); oldA2a();\n');
  expect(repo.files('sdkshift/a2a-v1')['app.js']).toBe('oldMcp(); newA2a();\n');

  repo.merge(1);
  expect((await run()).migrations).toMatchObject([{ state: 'merged' }, { action: 'refresh', number: 2 }]);
  repo.merge(2);
  expect(repo.files()['app.js']).toBe('newMcp(); newA2a();\n');
  expect((await run()).state).toBe('merged');
});

it("goes on to the next migration when one's rules fail", async () => {
  const { run } = await single({
    'package.json': manifest({ '@a2a-js/sdk': '^0.3.0', '@modelcontextprotocol/sdk': '^1.0.0' }),
  });
  const during = vi.fn().mockImplementationOnce(() => {
    throw new Error('Out of memory');
  });
  const { migrations } = await run({ bot: quickBot(during) });
  expect(migrations).toMatchObject([{ state: 'failed', detail: 'Out of memory' }, { action: 'open' }]);
});

it('fails, and says why, for a token that may only read', async () => {
  const { github, run } = await single(outdated, { collaborators: { reader: 'read' } });
  const { migrations } = await run({ env: { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.tokenFor('reader') } });
  expect(migrations).toMatchObject([{ state: 'failed', detail: expect.stringContaining('may write') }]);
});

it('clones a large workspace instead of reading each manifest, and not again for other files', async () => {
  const members = Array.from({ length: 40 }, (_, index) => [`packages/p${index}/package.json`, manifest({})]);
  const { github, repo, run } = await single(Object.fromEntries(members));
  const bot = quickBot();
  await run({ bot });
  repo.push({ files: { 'README.md': 'News\n' } });
  await run({ bot });
  expect(github.clones).toHaveLength(1);
  expect(github.requests.filter(({ path }) => path.includes('/blobs/'))).toEqual([]);

  repo.push({ files: { 'packages/p7/package.json': outdated['package.json'] } });
  expect((await run({ bot })).migrations).toMatchObject([{ action: 'open' }]);
});

it('asks the lockfile when the range does not tell the version', async () => {
  const packages = (version) => ({ '': {}, 'node_modules/@modelcontextprotocol/sdk': { version } });
  const lock = (version) => ({
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: packages(version) }),
  });
  const { repo, run } = await single({
    'package.json': manifest({ '@modelcontextprotocol/sdk': 'latest' }),
    ...lock('9.0.0'),
  });
  const options = { bot: quickBot(), mode: 'scan' as const };
  expect((await run(options)).state).toBe('current');
  repo.push({ files: lock('1.20.0') });
  expect((await run(options)).state).toBe('waiting');
});
