import { expect, it, vi } from 'vitest';
import { branch, markerOf, opened, outdated, single } from '../support/world.js';
import { filler } from './projects.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

const app = (code) => ({ ...outdated, 'app.js': code });
const two = app(`oldMcp(); // BLOCKER\n${filler(10)}far(); // CHECK\n`);

it('puts follow-ups on their lines where the diff shows them, and all in a check run', async () => {
  const { repo, writesOfRun } = await opened(two);
  const { reviews, comments } = repo.pull(1).pull;
  expect(comments).toMatchObject([{ path: 'app.js', line: 1, body: expect.stringContaining('Mend the blocker.') }]);
  expect(reviews).toMatchObject([
    { state: 'COMMENTED', body: expect.stringContaining(`/blob/${repo.head(branch)}/app.js#L12`) },
  ]);
  const annotations = [
    { start_line: 1, annotation_level: 'failure' },
    { start_line: 12, annotation_level: 'warning' },
  ];
  expect(repo.data.checkRuns).toMatchObject([{ head_sha: repo.head(branch), conclusion: 'neutral', annotations }]);
  expect(await writesOfRun()).toEqual([]);
});

it.each([
  ['there is no follow-up', outdated],
  ['the config turns it off', { ...two, '.github/sdkshift.yml': 'reviewComments: false' }],
])('says nothing when %s', async (_name, files) => {
  const { repo } = await opened(files);
  expect([repo.pull(1).pull.reviews, repo.data.checkRuns]).toEqual([[], []]);
});

it('repeats no comment after a refresh, and annotates the new head', async () => {
  const { repo, run } = await opened(two);
  repo.push({ files: { 'app.js': `first();\n${two['app.js']}` } });
  await run();
  expect(repo.pull(1).pull.reviews).toHaveLength(1);
  expect(repo.data.checkRuns[1]).toMatchObject({ head_sha: repo.head(branch), annotations: [{ start_line: 2 }, {}] });
});

it("reviews with a person's token, which can have no check run, and then clones no more", async () => {
  const { github, repo, run, writesOfRun } = await single(two);
  const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.env.GITHUB_TOKEN };
  await run({ env });
  expect(repo.pull(1).pull.comments).toHaveLength(1);
  expect(await writesOfRun({ env })).toEqual([]);
  expect(github.clones).toHaveLength(1);
});

it.each([/^POST .*\/reviews$/, /^POST .*\/check-runs$/, /^PATCH .*\/check-runs\//])(
  'says each thing once when %s is answered 502',
  async (request) => {
    const lines = Array.from({ length: 120 }, (_, index) => `oldMcp(${index}); // CHECK\n`);
    const { github, repo, run } = await single(app(lines.join('')));
    github.after(request, () => ({ status: 502 }));
    await run();
    await run();
    expect(repo.pull(1).pull.comments).toHaveLength(20);
    expect(repo.data.checkRuns).toMatchObject([{ status: 'completed' }]);
    expect(repo.data.checkRuns[0].annotations.map(({ start_line }) => start_line)).toEqual(
      lines.map((_, index) => index + 1),
    );
  },
);

it("marks what a person's push fixed, keeps their words and ticks, and leaves the branch alone", async () => {
  const { repo, run, writesOfRun } = await opened(two);
  const item = (line) =>
    repo
      .pull(1)
      .body.split(/\r?\n/)
      .find((text) => text.includes(`\`app.js:${line}\``));
  const push = (first) =>
    repo.push({ branch, files: { 'app.js': `// Mine\n${first}\n${filler(10)}far(); // CHECK\n` } });
  repo.editBody(1, (body) =>
    body.replace('[ ] [`app.js:12', '[x] [`app.js:12').replace('\n\n', '\n\nMy note\n\n').replaceAll('\n', '\r\n'),
  );

  const head = push('newMcp();');
  await run();
  expect(item(1)).toMatch(/^- \[x\] .* \(fixed\)/);
  expect(item(13)).toMatch(/^- \[x\] (?!.*fixed)/);
  expect(repo.pull(1).body).toMatch(/^🟡.*My note/s);
  expect(markerOf(repo.pull(1))).toMatchObject({ frozen: true, verdict: 'review', blockers: {} });
  expect(repo.data.checkRuns.at(-1)).toMatchObject({ head_sha: head, annotations: [{ start_line: 13 }] });
  expect(repo.head(branch)).toBe(head);
  expect(await writesOfRun()).toEqual([]);

  // An edit that leaves the fault in place is no fix.
  push('newMcp(1); // HAZARD BLOCKER');
  await run();
  expect(item(2)).toMatch(/^- \[ \] (?!.*fixed)/);
  expect(repo.pull(1).body).toMatch(/^⛔/);
  expect(repo.pull(1).pull.reviews).toHaveLength(1);
});

it('follows a follow-up into a renamed file', async () => {
  const { repo, run } = await opened(two);
  repo.push({ branch, files: { 'app.js': null, 'main.js': repo.files(branch)['app.js'] } });
  await run();
  expect(repo.pull(1).body).not.toContain('(fixed)');
  expect(repo.data.checkRuns.at(-1).annotations).toMatchObject([{ path: 'main.js' }, { path: 'main.js' }]);
});
