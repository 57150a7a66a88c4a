// The fixture is what release 0.1.0 (815cc6e) wrote to the local GitHub. Never change it: record another beside it.
import { readFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { splitBody } from '../../src/bot/body/split.js';
import { ensureDashboard } from '../../src/bot/organisation/dashboard/publish.js';
import { signIn } from '../../src/github/access.js';
import { writeCommit } from '../github/git/objects.js';
import { writeRef } from '../github/git/store.js';
import { openIssue } from '../github/pull-life.js';
import { accountOf } from '../github/state.js';
import { branch, markerOf, outdated, quickBot, single } from './support/world.js';

vi.mock('../../transforms/index.js', () => import('./support/migrations.js'));

const recorded = JSON.parse(readFileSync(new URL('fixtures/release-0.1.0/github.json', import.meta.url), 'utf8'));
const by = 'sdkshift[bot]';

async function leftByFirstRelease(kind) {
  const { files, base, commit, changed, title, body } = recorded[kind];
  const made = await single(files);
  const { github, repo } = made;
  const { dir } = repo.data;
  writeRef(dir, 'refs/heads/main', writeCommit(dir, base));
  if (commit) {
    repo.push({ branch, files: changed });
    writeRef(dir, `refs/heads/${branch}`, writeCommit(dir, commit));
    repo.openPull({ head: branch, title, body: body.join('\n'), draft: true, by });
  } else openIssue(github.state, repo.data, accountOf(github.state, by), title, body.join('\n'));
  repo.editBody(1, (text) => text.replace('\n\n', ' Ask Ann.\n\nMy note\n\n'));
  return made;
}

const notesOf = ({ body }) =>
  splitBody(body)
    .notes.map(({ text }) => text.trim())
    .join(' ')
    .replace(/\s+/g, ' ');

it.each(Object.keys(recorded))('knows every line of its %s body as ours', (kind) => {
  expect(splitBody(recorded[kind].body.join('\n')).notes).toEqual([]);
});

it('carries on from its commit and pull request, with the ticks and notes', async () => {
  const { repo, run, writesOfRun } = await leftByFirstRelease('pull');
  const { head } = markerOf(repo.pull(1));
  repo.editBody(1, (body) => body.replace('[ ] [`app.js:3', '[x] [`app.js:3'));
  await run();
  expect([repo.head(branch), markerOf(repo.pull(1)).frozen]).toEqual([head, undefined]);

  const base = repo.push({ files: { 'app.js': recorded.pull.files['app.js'].replace(' // BLOCKER', '\n') } });
  expect((await run()).migrations).toMatchObject([{ action: 'refresh', number: 1, state: 'review' }]);
  expect([repo.commit(branch).parents, repo.pull(1).pull.draft]).toEqual([[base], false]);
  expect(repo.pull(1).body).toContain('[x] [`app.js:4');
  expect(notesOf(repo.pull(1))).toBe('Ask Ann. My note');
  expect(await writesOfRun()).toEqual([]);
});

it('takes the close of its pull request as a refusal', async () => {
  const { repo, run } = await leftByFirstRelease('pull');
  repo.close(1);
  expect((await run()).state).toBe('refused');
});

it.each(['blocked', 'config'])('closes its %s issue when the cause has gone', async (kind) => {
  const { repo, run } = await leftByFirstRelease(kind);
  await run();
  repo.push({ files: { ...outdated, '.github/sdkshift.yml': null } });
  await run();
  expect(repo.data.issues.map(({ state }) => state)).toEqual(['closed', 'open']);
  expect(notesOf(repo.issue(1))).toBe('Ask Ann. My note');
});

it('edits its dashboard in place', async () => {
  const { github, repo } = await leftByFirstRelease('dashboard');
  await ensureDashboard(quickBot(), await signIn(github.env, 'acme'), 'acme', 'app', []);
  expect(repo.issues()).toMatchObject([{ body: expect.stringMatching(/^\*\*Nothing is outdated/) }]);
  expect(notesOf(repo.issue(1))).toBe('Ask Ann. My note');
});
