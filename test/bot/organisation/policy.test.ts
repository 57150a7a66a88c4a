import { afterEach, describe, expect, it, vi } from 'vitest';
import { dashboardBody } from '../../../src/bot/organisation/dashboard/markdown.js';
import { parseConfig } from '../../../src/config/parse.js';
import { parseSchedule } from '../../../src/config/schedule.js';
import { statesOf } from '../support/libraries.js';
import { branch, opened, outdated, world } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));
afterEach(() => vi.useRealTimers());

const path = '.github/sdkshift.yml';
const setDate = (time) => vi.useFakeTimers({ toFake: ['Date'], now: new Date(time), shouldAdvanceTime: true });
const governed = (config, repos = { a: {}, b: {}, c: {} }) =>
  world({
    'acme/.github': { files: { [path]: config } },
    ...Object.fromEntries(
      Object.entries(repos).map(([name, files]) => [`acme/${name}`, { files: { ...outdated, ...files } }]),
    ),
  });

it('looks only at the `repositories`, whatever one says of itself', async () => {
  const { github, run, runAll, warnings } = await governed("repositories: ['mcp-*', '!*-old']", {
    'MCP-a': {},
    'mcp-old': { [path]: "repositories: ['*']" },
  });
  expect(statesOf(await runAll())).toMatchObject({ 'MCP-a': 'review', 'mcp-old': 'skipped' });
  expect(github.requests.filter((request) => request.path.includes('mcp-old'))).toEqual([]);
  expect(await run({ name: 'mcp-old', named: true })).toMatchObject({ state: 'skipped' });
  expect(warnings).toEqual(['Part of the config is not used']);
});

describe('openLimit', () => {
  it('holds over runs, and a merge or a refusal frees a place', async () => {
    const { github, runAll } = await governed('openLimit: 1');
    for (const mode of ['dry-run', 'write', 'write', 'scan'] as const) {
      const outcomes = await runAll({ mode });
      expect(statesOf(outcomes)).toMatchObject({ a: 'review', b: 'waiting', c: 'waiting' });
      expect(dashboardBody(outcomes, 'public')).toContain('allows 1 open pull request at a time');
    }
    github.repo('acme/a').merge(1);
    expect(statesOf(await runAll())).toMatchObject({ a: 'merged', b: 'review', c: 'waiting' });
    github.repo('acme/b').close(1);
    expect(statesOf(await runAll())).toMatchObject({ b: 'refused', c: 'review' });
  });

  it('counts each migration, and those that a filter leaves out, and gives way to a person', async () => {
    const both = { 'package.json': outdated['package.json'].replace('"@model', '"@a2a-js/sdk": "^0.3.0", "@model') };
    const { github, run, runAll } = await governed('openLimit: 1', { a: both, b: { [path]: 'openLimit: 9' } });
    await runAll();
    expect(github.repo('acme/a').pulls()).toHaveLength(1);
    expect(statesOf(await runAll({}, ({ name }) => name === 'b'))).toEqual({ b: 'waiting' });
    expect(await run({ name: 'b', named: true })).toMatchObject({ state: 'review' });
  });
});

describe('schedule', () => {
  it('opens nothing outside its hours, and keeps what is open up to date', async () => {
    setDate('2027-01-09T10:00Z');
    const { github, runAll } = await governed("schedule: '* 9-16 * * mon-fri Europe/Berlin'", { a: {} });
    const repo = github.repo('acme/a');
    expect((await runAll())[1].migrations).toMatchObject([
      { state: 'waiting', detail: expect.stringContaining('2027-01-11 at 08:00 UTC') },
    ]);
    setDate('2027-01-11T08:00Z');
    await runAll();
    setDate('2027-01-11T16:00Z');
    repo.push({ files: { 'app.js': 'oldMcp(2);\n' } });
    await runAll();
    expect(repo.files(branch)['app.js']).toBe('newMcp(2);\n');
  });

  it.each([
    ['08:59:59.500', false],
    ['09:00:00.000', true],
    ['16:59:59.900', true],
    ['17:00:00.000', false],
  ])('at %s is open: %s', (time, open) => {
    const schedule = parseSchedule('* 9-16 * * *');
    expect(typeof schedule === 'object' && schedule.isOpen(new Date(`2027-01-11T${time}Z`))).toBe(open);
  });
});

it.each([
  ["schedule: '0 9 * * *'", 'must start with *'],
  ['schedule: on weekdays', 'five fields'],
  ["schedule: '* 25 * * *'", 'five fields'],
  ["schedule: '* 9 * * * Mars/Olympus'", 'time zone'],
  ["schedule: '* * 30 2 *'", 'no time that will ever come'],
  ['openLimit: 2.5', 'whole number'],
  ['repositories: []', 'must not be empty'],
  ['repositories: [acme/app]', 'without the owner'],
  ['deadline: 2027-02-30', 'must be a date'],
  ['assignees: [acme/team]', 'must be a login'],
])('refuses %s', (text, fault) => {
  expect(() => parseConfig(text, path, [])).toThrow(fault);
});

describe('/sdkshift snooze', () => {
  async function snoozed(files?) {
    setDate('2027-01-04T10:00Z');
    const made = await opened(files);
    made.repo.comment(1, '/sdkshift snooze 2027-01-20, after our release');
    return { ...made, outcome: await made.run() };
  }

  it('closes the pull request until that day, and brings it back up to date', async () => {
    const { repo, run, outcome, writesOfRun } = await snoozed();
    expect(outcome.migrations).toMatchObject([{ state: 'waiting', snoozedUntil: '2027-01-20' }]);
    expect(repo.pull(1)).toMatchObject({ state: 'closed', body: expect.stringContaining('again on 2027-01-20') });
    repo.push({ files: { 'app.js': 'oldMcp(2);\n' } });
    setDate('2027-01-19T23:00Z');
    expect(await writesOfRun()).toEqual([]);
    expect(dashboardBody([await run({ mode: 'scan' })], 'public')).toContain('its snooze, on 2027-01-20');

    setDate('2027-01-20T01:00Z');
    expect(await run()).toMatchObject({ state: 'review' });
    expect([repo.pulls().length, repo.files(branch)['app.js']]).toEqual([1, 'newMcp(2);\n']);
    expect(repo.pull(1).body).not.toContain('Snoozed');
  });

  it("keeps a person's commits", async () => {
    setDate('2027-01-04T10:00Z');
    const { repo, run } = await opened();
    const head = repo.push({ branch, files: { 'fix.js': 'fix();\n' } });
    repo.comment(1, '/sdkshift snooze 2027-01-20');
    await run();
    setDate('2027-01-21');
    await run();
    expect([repo.pull(1).state, repo.head(branch)]).toEqual(['open', head]);
  });

  it.each([
    ['its branch was deleted', (repo) => repo.deleteBranch(branch), ['closed', 'open']],
    ['it was ignored since', (repo) => repo.comment(1, '/sdkshift ignore'), ['closed']],
    ['it was snoozed for longer', (repo) => repo.comment(1, '/sdkshift snooze 2027-03-01'), ['closed']],
    ['the need has gone', (repo) => repo.push({ files: { 'package.json': '{}' } }), ['closed']],
  ])('when %s', async (_, act, states) => {
    const { repo, run } = await snoozed();
    act(repo);
    await run();
    setDate('2027-01-21');
    await run();
    expect(repo.pulls().map(({ state }) => state)).toEqual(states);
  });

  it('ends when a person reopens it, so that their next close is a refusal', async () => {
    const { repo, run } = await snoozed();
    repo.reopen(1);
    await run();
    repo.close(1);
    setDate('2027-01-21');
    expect(await run()).toMatchObject({ state: 'refused' });
  });

  it('works on the issue of a blocked repository', async () => {
    const { repo, run } = await snoozed({ ...outdated, 'app.js': 'oldMcp(); // STUCK\n' });
    expect(repo.issue(1).state).toBe('closed');
    setDate('2027-01-21');
    expect([(await run()).state, repo.issues().map(({ state }) => state)]).toEqual(['blocked', ['open']]);
  });

  it.each([
    ['next week', 'needs a day'],
    ['2027-02-30', 'needs a day'],
    ['2020-01-01', 'not in the future'],
  ])('answers %s with what to write', async (date, fault) => {
    const { repo, run } = await opened();
    repo.comment(1, `/sdkshift snooze ${date}`);
    await run();
    expect([repo.pull(1).state, repo.pull(1).comments.at(-1).body]).toEqual(['open', expect.stringContaining(fault)]);
  });
});
