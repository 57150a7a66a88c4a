import { describe, expect, it, vi } from 'vitest';
import { withMarker } from '../../../src/bot/pull-request/marker.js';
import { branch, markerOf, opened, outdated, quickBot, single } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));
vi.mock('../../../src/verify/checks/index.js', () => import('../support/checks.js'));

const withCheck = { ...outdated, 'app.js': 'oldMcp(); // CHECK\n' };
const unproven = { ...outdated, 'no-sandbox': '' };
const lineOf = (repo) => repo.pull(1).body.split(/\r?\n/)[0];
const tick = (repo, box = 'x') =>
  repo.editBody(1, (body) => body.replace(/\[.\] \[`app/g, `[${box}] [\`app`).replace(/\r?\n/g, '\r\n'));

/** Runs, and gives the state that the outcome, the marker, the description and the draft state all agree on. */
async function stateAfter({ run, repo }) {
  const { state } = await run();
  expect(markerOf(repo.pull(1)).verdict).toBe(state);
  expect(lineOf(repo)).toMatch({ ready: /^✅/, review: /^🟡/, 'needs-work': /^⛔/ }[state]);
  expect(repo.pull(1).pull.draft).toBe(state === 'needs-work');
  return state;
}

it('follows ticks and their CI in every view, without migrating again', async () => {
  const world = await opened(withCheck);
  const { github, repo, run, writesOfRun } = world;
  const [ours] = repo.data.checkRuns;
  expect([lineOf(repo), ours.output.title]).toEqual([
    '🟡 **Review before merging.** 1 follow-up to check, where behaviour may differ.',
    'Review before merging',
  ]);
  tick(repo);
  expect([await stateAfter(world), ours.output.title]).toEqual(['ready', 'Ready to merge']);

  repo.workflow('HEAD').job('test', 'success');
  const { job } = repo.workflow(branch, { event: 'pull_request' });
  const first = job('test');
  expect(await writesOfRun()).toEqual([]);
  Object.assign(first, { status: 'completed', conclusion: 'failure' });
  expect([await stateAfter(world), ours.output.title]).toEqual(['needs-work', 'Do not merge yet']);
  for (const text of [lineOf(repo), ours.output.summary]) expect(text).toContain(`[\`test\`](${first.html_url})`);
  expect((await run({ mode: 'scan' })).state).toBe('needs-work');

  // Our edit may itself start their CI again.
  repo.workflow(branch, { event: 'pull_request' }).job('test', 'failure');
  job('test');
  expect(await writesOfRun()).toEqual([]);

  job('test', 'success');
  expect(await stateAfter(world)).toBe('ready');
  tick(repo, ' ');
  expect(await stateAfter(world)).toBe('review');
  expect([github.clones.length, ours.annotations.length]).toEqual([1, 1]);
});

it('compares with the base job by job', async () => {
  const world = await opened();
  const { repo } = world;
  repo.status('HEAD', 'travis-ci/push', 'failure');
  repo.status(branch, 'travis-ci/pr', 'error');
  expect(await stateAfter(world)).toBe('ready');

  // The same name in another workflow is another job.
  repo.workflow('HEAD', { path: 'docs.yml' }).job('build', 'failure');
  repo.workflow(branch).job('build', 'timed_out');
  repo.workflow(branch, { path: 'docs.yml' }).job('build', 'success');
  expect(await stateAfter(world)).toBe('review');
  expect(lineOf(repo)).toMatch(/CI fails in \[`build`\].*no clear result on the base/);

  repo.workflow('HEAD').job('build', 'success');
  expect(await stateAfter(world)).toBe('needs-work');

  repo.push({ files: { 'README.md': 'News\n' } });
  repo.workflow('HEAD').job('build', 'failure');
  expect(await stateAfter(world)).toBe('review');
});

it('lets green tests stand in for a check that did not run, once their workflow has ended', async () => {
  const world = await opened(unproven);
  const { repo, writesOfRun } = world;
  repo.workflow(branch, { path: 'labels.yml' }).job('label', 'success');
  repo.status(branch, 'license/cla', 'success');
  const { run, job } = repo.workflow(branch, { status: 'in_progress' });
  job('build', 'success');
  expect(await stateAfter(world)).toBe('review');
  expect(lineOf(repo)).toContain('The gates check did not run.');

  job('test', 'success');
  run.status = 'completed';
  expect(await stateAfter(world)).toBe('ready');
  expect(lineOf(repo)).toMatch(/CI is green in \[`test`\]\(\S+\), which stands in for the gates check\.$/);
  repo.workflow(branch, { path: 'labels.yml', status: 'queued' });
  expect(await writesOfRun()).toEqual([]);
});

it("keeps a red verdict through a refresh of the same commit, and a person's choice of draft state", async () => {
  const { github, repo, run, writesOfRun } = await opened();
  repo.status('HEAD', 'test', 'success');
  repo.status(branch, 'test', 'failure');
  await run();
  repo.pull(1).pull.draft = false;
  const requests = github.requests.length;
  repo.comment(1, '/sdkshift refresh');
  expect((await writesOfRun()).map(({ path }) => path.split('/').at(-1))).toEqual(['trees', 'reactions']);
  expect(github.requests.slice(requests).filter(({ mutation }) => mutation)).toEqual([]);
  expect([lineOf(repo), repo.pull(1).pull.draft]).toEqual([expect.stringMatching(/^⛔/), false]);
});

it('works in a private repository that has granted neither actions nor statuses, and does not ask for them', async () => {
  const world = await single(outdated, { private: true });
  const { github, repo } = world;
  const [installation] = github.state.installations;
  const { actions, statuses, ...earlier } = installation.permissions;
  installation.permissions = earlier;
  expect(await stateAfter(world)).toBe('ready');
  repo.workflow('HEAD').job('test', 'success');
  repo.workflow(branch).job('test', 'failure');
  expect(await stateAfter(world)).toBe('needs-work');
  expect(github.requests.filter(({ status }) => status === 403)).toEqual([]);

  // A workflow's token cannot tell what it lacks.
  const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.botToken('acme/app') };
  expect((await world.run({ env })).state).toBe('needs-work');
});

describe("after a person's push", () => {
  it('reads their CI on that commit, and lists a new follow-up so that it can be ticked', async () => {
    const { repo, run, writesOfRun } = await opened();
    repo.push({ branch, files: { 'app.js': 'newMcp();\nnewMcp(); // HAZARD CHECK\n' } });
    expect((await run()).state).toBe('review');
    tick(repo);
    expect((await run()).state).toBe('ready');
    repo.status('HEAD', 'test', 'success');
    repo.status(branch, 'test', 'failure');
    expect((await run()).state).toBe('needs-work');
    expect(repo.pull(1).pull.draft).toBe(false);
    expect(await writesOfRun()).toEqual([]);

    // The tick of one that has gone does not count for another.
    repo.push({ branch, files: { 'app.js': 'newMcp();\n', 'other.js': 'newMcp(1); // HAZARD CHECK\n' } });
    expect((await run()).state).toBe('review');
  });

  it('is not ready while that commit could not be checked', async () => {
    const { repo, run } = await opened();
    repo.push({ branch, files: { 'app.js': 'mine();\n' } });
    const bot = quickBot();
    const recheck = () => Promise.reject(new Error('Out of time'));
    expect((await run({ bot: { ...bot, reviewer: { ...bot.reviewer, recheck } } })).state).toBe('review');
  });
});

it.each([false, true])('works out once what an earlier release did not store (taken over: %s)', async (takenOver) => {
  const { github, repo, run, writesOfRun } = await opened({ ...withCheck, ...{ 'no-sandbox': '' } });
  if (takenOver) repo.push({ branch, files: { 'mine.js': '' } });
  await run();
  const head = repo.head(branch);
  const marker = { ...markerOf(repo.pull(1)), evidence: undefined, lines: undefined, verdict: 'ready' };
  repo.editBody(1, (body) =>
    `${withMarker(body, marker)}\n\nMy note`
      .replace(/.*/, '✅ **Ready to merge.** Passed.')
      .replace(/\| gates .*\n/, ''),
  );
  tick(repo);

  expect((await run()).state).toBe('review');
  expect(repo.pull(1).body).toMatch(/^🟡 .* The gates check did not run\.\r?\n.*\| gates .*\[x\].*My note/s);
  expect(repo.head(branch)).toBe(head);
  const clones = github.clones.length;
  expect([await writesOfRun(), github.clones.length]).toEqual([[], clones]);
});
