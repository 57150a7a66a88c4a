import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/rest';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { startLocalGitHub } from './index.js';

const at = { owner: 'acme', repo: 'app' };
const lines = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('');
const log = { debug() {}, info() {}, warn() {}, error() {} };
const statusOf = (request) =>
  request.then(
    ({ status }) => status,
    ({ status }) => status,
  );

async function start(settings = {}, others = {}) {
  const files = { 'a.txt': lines, 'bin/run': { mode: '100755', content: 'run' }, 'bin.txt': 'x' };
  const github = await startLocalGitHub({ repos: { 'acme/app': { files, ...settings }, ...others } });
  onTestFinished(github.stop);
  const client = (auth, options = {}) => new Octokit({ baseUrl: github.url, auth, log, ...options });
  return { github, client, repo: github.repo('acme/app'), bot: client(github.botToken('acme/app')) };
}

test('takes a commit status only from who may write one, and lists the newest first', async () => {
  const { github, client, repo, bot } = await start();
  const person = client(github.env.USER_TOKEN);
  const post = (as, fields) => statusOf(as.repos.createCommitStatus({ ...at, sha: repo.head(), ...fields }));
  expect(await post(bot, { state: 'success' })).toBe(403);
  expect(await post(person, { state: 'green' })).toBe(422);
  expect(await post(person, { state: 'success', sha: '0'.repeat(40) })).toBe(422);
  for (const state of ['pending', 'failure']) expect(await post(person, { state })).toBe(201);
  const { data } = await bot.repos.listCommitStatusesForRef({ ...at, ref: repo.head() });
  expect(data.map(({ state, context }) => `${context} ${state}`)).toEqual(['default failure', 'default pending']);
});

test('gives the app scoped tokens that expire', async () => {
  const { github, client } = await start({ private: true }, { 'acme/other': { private: true } });
  const app = client({ appId: github.env.APP_ID, privateKey: github.env.PRIVATE_KEY }, { authStrategy: createAppAuth });
  const scope = { repositories: ['app'], permissions: { contents: 'read' } };
  const { data } = await app.apps.createInstallationAccessToken({ installation_id: 1, ...scope });
  const scoped = client(data.token);

  expect(await statusOf(scoped.repos.get(at))).toBe(200);
  expect(await statusOf(scoped.repos.get({ ...at, repo: 'other' }))).toBe(404);
  expect(await statusOf(scoped.issues.create({ ...at, title: 'x' }))).toBe(403);
  expect(await statusOf(scoped.users.getAuthenticated())).toBe(403);
  github.expireTokens();
  expect(await statusOf(scoped.repos.get(at))).toBe(401);
});

test('pages lists, answers 304 until something changes, and 409 when empty', async () => {
  const others = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`acme/r${index}`, {}]));
  const { bot, repo } = await start({}, others);
  expect((await bot.repos.listForOrg({ org: 'acme', per_page: 500 })).data).toHaveLength(100);
  expect(await bot.paginate(bot.repos.listForOrg, { org: 'acme' })).toHaveLength(121);
  expect(await statusOf(bot.git.getTree({ ...at, repo: 'r0', tree_sha: 'main' }))).toBe(409);

  const tree = { ...at, tree_sha: 'main', recursive: '1' };
  const headers = { 'if-none-match': (await bot.git.getTree(tree)).headers.etag };
  expect(await statusOf(bot.git.getTree({ ...tree, headers }))).toBe(304);
  repo.push({ files: { b: 'b' } });
  expect(await statusOf(bot.git.getTree({ ...tree, headers }))).toBe(200);
});

test('shows REST and git the same objects', async () => {
  const { github, bot, repo } = await start();
  const entry = { path: 'src/new.txt', mode: '100644', content: 'new' };
  const tree = (await bot.git.createTree({ ...at, base_tree: repo.commit().tree, tree: [entry] })).data.sha;
  const commit = { ...at, message: 'Add', tree, parents: [repo.head()] };
  const { data } = await bot.git.createCommit(commit);
  const authored = await bot.git.createCommit({ ...commit, author: { name: 'a', email: 'a@example.test' } });
  expect([data.verification.verified, authored.data.verification.verified]).toEqual([true, false]);
  await bot.git.createRef({ ...at, ref: 'refs/heads/topic/x', sha: data.sha });
  await bot.pulls.create({ ...at, head: 'topic/x', base: 'main', title: 'Add' });

  const cwd = await mkdtemp(join(tmpdir(), 'clone-'));
  onTestFinished(() => rm(cwd, { recursive: true }));
  const git = execa({ cwd, env: { GIT_TERMINAL_PROMPT: '0' } });
  const url = `${github.url}/acme/app.git`;
  await expect(git`git ls-remote ${url}`).rejects.toThrow();
  await git`git clone --depth=1 -b topic/x ${url.replace('//', `//x:${github.env.USER_TOKEN}@`)} .`;
  await writeFile(join(cwd, 'src/new.txt'), 'newer');
  await git`git -c user.name=a -c user.email=a@example.test commit -am Edit`;
  await git`git push`;

  expect(repo.files('refs/pull/1/head')['src/new.txt']).toBe('newer');
  expect((await bot.pulls.get({ ...at, pull_number: 1 })).data).toMatchObject({ commits: 2, mergeable: true });
  expect(await statusOf(bot.git.updateRef({ ...at, ref: 'heads/topic/x', sha: data.sha }))).toBe(422);
  expect(repo.git('fsck', '--strict')).toBeDefined();
  expect(github.clones).toEqual(['acme/app']);
});

test('refuses what GitHub refuses', async () => {
  const { bot, repo } = await start({ drafts: false });
  repo.push({ branch: 'x', files: { 'a.txt': 'changed' } });
  const pull = { ...at, head: 'x', base: 'main', title: 'x' };
  const workflow = { path: '.github/workflows/ci.yml', mode: '100644', content: '' };
  expect(await statusOf(bot.git.createTree({ ...at, tree: [{ ...workflow, mode: '644' }] }))).toBe(422);
  expect(await statusOf(bot.git.createTree({ ...at, tree: [workflow] }))).toBe(403);
  expect(await statusOf(bot.pulls.create({ ...pull, draft: true }))).toBe(422);
  expect(await statusOf(bot.pulls.create({ ...pull, body: 'x'.repeat(65_537) }))).toBe(422);
  expect(await statusOf(bot.pulls.create(pull))).toBe(201);
  expect(await statusOf(bot.pulls.create(pull))).toBe(422);
  repo.push({ files: { 'a.txt': 'conflict' } });
  expect((await bot.pulls.get({ ...at, pull_number: 1 })).data.mergeable_state).toBe('dirty');
  expect(await statusOf(bot.pulls.merge({ ...at, pull_number: 1 }))).toBe(405);
});

test("takes review comments only inside one hunk of a fork's diff", async () => {
  const { github, bot, repo } = await start();
  const edited = lines.replace('line 2\n', 'two\n').replace('line 25\n', 'twenty-five\n');
  github
    .repo(repo.fork('guest'))
    .push({ branch: 'x', files: { 'a.txt': null, 'b.txt': edited, logo: Buffer.from([0, 1]) } });
  repo.openPull({ head: 'guest:x', by: 'guest' });
  const pull = { ...at, pull_number: 1 };
  const { data: files } = await bot.pulls.listFiles(pull);
  expect(files).toMatchObject([{ filename: 'b.txt', previous_filename: 'a.txt', additions: 2 }, { filename: 'logo' }]);
  expect(files[1].patch).toBeUndefined();

  const review = (place) =>
    statusOf(
      bot.pulls.createReview({
        ...pull,
        event: 'COMMENT',
        body: 'x',
        comments: [{ path: 'b.txt', body: 'x', ...place }],
      }),
    );
  expect(await review({ line: 6 })).toBe(422);
  expect(await review({ start_line: 2, start_side: 'RIGHT', line: 25 })).toBe(422);
  expect(await review({ start_line: 2, start_side: 'RIGHT', line: 5 })).toBe(200);
  expect((await bot.pulls.listReviewComments(pull)).data).toHaveLength(1);
  repo.merge(1);
  expect(repo.files()['b.txt']).toBe(edited);
});

test('keeps check runs for apps, and appends annotations fifty at a time', async () => {
  const { github, client, bot, repo } = await start();
  const annotation = { path: 'a.txt', start_line: 1, end_line: 1, annotation_level: 'notice', message: 'x' };
  const output = (length) => ({ title: 't', summary: 's', annotations: Array(length).fill(annotation) });
  const run = { ...at, name: 'check', head_sha: repo.head() };
  expect(await statusOf(client(github.env.GITHUB_TOKEN).checks.create(run))).toBe(403);
  expect(await statusOf(bot.checks.create({ ...run, output: output(51) }))).toBe(422);
  const { data } = await bot.checks.create({ ...run, output: output(50) });
  await bot.checks.update({ ...at, check_run_id: data.id, conclusion: 'neutral', output: output(1) });
  const { check_runs } = (await bot.checks.listForRef({ ...at, ref: 'main' })).data;
  expect(check_runs).toMatchObject([{ status: 'completed', output: { annotations_count: 51 } }]);
});

test('lets a test spoil the reply to a request that took effect', async () => {
  const { github, bot, repo } = await start();
  github.after(/^POST .*\/issues$/, () => ({ status: 502 }));
  expect(await statusOf(bot.issues.create({ ...at, title: 'x' }))).toBe(502);
  await bot.issues.update({ ...at, issue_number: 1, state: 'closed', labels: ['a'] });
  expect(repo.issues()).toMatchObject([{ state: 'closed', labels: ['a'] }]);
  expect(await (await fetch(`${github.url}/_requests`)).json()).toEqual([
    { method: 'POST', path: '/repos/acme/app/issues', status: 502 },
    { method: 'PATCH', path: '/repos/acme/app/issues/1', status: 200 },
  ]);
});
