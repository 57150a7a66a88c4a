import { describe, expect, it, vi } from 'vitest';
import { dashboardBody } from '../../../src/bot/organisation/dashboard/markdown.js';
import { overviewText } from '../../../src/bot/organisation/dashboard/terminal.js';
import { json, library, lockfile, NEW, OLD, registry, SDK, service, statesOf } from '../support/libraries.js';
import { branch, world } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

const KIT = { '@acme/kit': '^1.0.0' };
const waitsOf = (outcomes, name) =>
  outcomes.find(({ repository }) => repository === `acme/${name}`).migrations[0]?.waitsFor;

async function organisation(repos) {
  const made = await world(Object.fromEntries(Object.entries(repos).map(([name, seed]) => [`acme/${name}`, seed])));
  const { publish, bot } = registry();
  const scan = () => made.runAll({ bot: bot(), mode: 'scan' });
  const sweep = (options = {}) => made.runAll({ bot: bot(), ...options });
  return { ...made, publish, scan, sweep, repo: (name) => made.github.repo(`acme/${name}`) };
}

describe('a lockfile', () => {
  it('shows an SDK that a foreign package brings, unless only development needs that', async () => {
    const locked = lockfile({ wrapper: '3.1.0' });
    const { github, scan } = await organisation({
      app: service({ wrapper: '^3.0.0' }, locked),
      tool: { files: { 'package.json': json({ devDependencies: { wrapper: '^3.0.0' } }), ...locked } },
      ignoring: service({ wrapper: '^3.0.0' }, { ...locked, '.github/sdkshift.yml': 'ignorePaths: [package.json]' }),
    });
    const outcomes = await scan();
    expect(statesOf(outcomes)).toEqual({ app: 'upstream', tool: 'current', ignoring: 'current' });
    expect(waitsOf(outcomes, 'app')).toEqual([{ name: 'wrapper', until: 'raised' }]);
    expect(github.clones).toEqual([]);
  });

  it('keeps a repository from counting as migrated after its merge', async () => {
    const { repo, sweep } = await organisation({
      app: service({ ...OLD, wrapper: '^3.0.0' }, lockfile({ wrapper: '3.1.0' })),
    });
    expect(statesOf(await sweep())).toEqual({ app: 'review' });
    repo('app').merge(1);
    expect(dashboardBody(await sweep(), 'public')).toMatch(/^\*\*0 of 1 migrated.*`wrapper` to be raised/s);
  });

  it('gives the installed version, and the floor of a range does not', async () => {
    const { scan } = await organisation({
      a: service(OLD, lockfile({})),
      b: service(OLD),
      c: service({ [SDK]: '1.21.0' }),
    });
    expect((await scan()).map(({ outdated }) => outdated[0].version)).toEqual(['1.25.3', undefined, '1.21.0']);
  });

  it('costs a repository with nothing to do one more call, and no clone', async () => {
    const { github, repo, sweep } = await organisation({
      app: service({ express: '^5.0.0' }, lockfile({}, { express: '5.1.0' })),
    });
    repo('app').push({ branch: 'work', files: { 'a.js': '' } });
    repo('app').openPull({ head: 'work' });
    await sweep();
    expect([github.requests.filter(({ path }) => path.startsWith('/repos/acme/app')).length, github.clones]).toEqual([
      4,
      [],
    ]);
  });
});

describe("the organisation's libraries", () => {
  it('go first, by how many wait for them, however indirectly', async () => {
    const { github, sweep } = await organisation({
      alone: service(OLD),
      auth: library('auth', OLD),
      'uses-auth': service({ '@acme/auth': '^1.0.0' }),
      kit: library('kit', OLD),
      middle: library('middle', KIT),
      top: service({ '@acme/middle': '^1.0.0' }),
    });
    const outcomes = await sweep({ allowance: { remaining: 2 } });
    expect(github.clones).toEqual(['acme/kit', 'acme/auth']);
    expect(statesOf(outcomes)).toMatchObject({ alone: 'waiting', middle: 'upstream', top: 'upstream' });
    expect(waitsOf(outcomes, 'top')).toEqual([{ name: '@acme/middle', repository: 'acme/middle', until: 'migrated' }]);
    expect(overviewText(outcomes, true)).toMatch(/^Libraries first\n +@acme\/kit +acme\/kit +2 repositories wait/);
  });

  it('are raised, once published, in the one pull request that has the edits', async () => {
    const { repo, publish, scan, sweep, run } = await organisation({
      kit: library('kit', OLD),
      app: service({ ...OLD, '@acme/kit': '1.0.0' }, { 'app.js': 'oldMcp();\n' }),
    });
    publish('kit', '1.0.0', OLD);
    expect(statesOf(await sweep())).toEqual({ kit: 'review', app: 'upstream' });
    repo('kit').merge(1);
    publish('kit', '2.0.0', NEW, { offered: false });
    expect(waitsOf(await sweep(), 'app')).toMatchObject([{ until: 'released' }]);
    expect(repo('app').pulls()).toEqual([]);

    for (const version of ['2.0.1', '2.1.0', '3.0.0']) publish('kit', version, NEW);
    expect(statesOf(await scan())).toEqual({ kit: 'merged', app: 'waiting' });
    await sweep();
    const files = repo('app').files(branch);
    expect([JSON.parse(files['package.json']).dependencies, files['app.js']]).toEqual([
      { ...NEW, '@acme/kit': '2.1.0' },
      'newMcp();\n',
    ]);
    expect((await run()).migrations[0].action).toBeUndefined();
    repo('app').merge(1);
    expect(statesOf(await sweep())).toEqual({ kit: 'merged', app: 'merged' });
  });

  it('keep their raise open when the registry is down, or one repository is run alone', async () => {
    const { github, repo, publish, sweep, run, runAll } = await organisation({
      kit: library('kit', NEW, '3.0.0'),
      app: service(KIT),
    });
    publish('kit', '1.0.0', OLD);
    publish('kit', '2.0.0', OLD);
    publish('kit', '3.0.0', NEW);
    await sweep();
    expect(repo('app').pull(1).body).toContain('passes over another major version');
    const writes = github.writes().length;
    await run();
    await runAll({ bot: registry().bot() });
    expect(github.writes()).toHaveLength(writes);

    repo('app').push(service({ '@acme/kit': '^3.0.0' }));
    await run();
    expect(repo('app').pull(1).state).toBe('closed');
  });

  it('are followed through one that only passes the SDK on', async () => {
    const { repo, publish, sweep } = await organisation({
      kit: library('kit', NEW, '2.0.0'),
      middle: library('middle', KIT),
      top: service({ '@acme/middle': '^1.0.0' }),
    });
    publish('kit', '1.0.0', OLD);
    publish('kit', '2.0.0', NEW);
    publish('middle', '1.0.0', KIT);
    publish('middle', '1.1.0', KIT);
    expect(statesOf(await sweep())).toMatchObject({ middle: 'review', top: 'upstream' });
    repo('middle').merge(1);
    expect(waitsOf(await sweep(), 'top')).toMatchObject([{ until: 'released' }]);
    publish('middle', '2.0.0', { '@acme/kit': '^2.0.0' });
    await sweep();
    expect(repo('top').files(branch)['package.json']).toContain('"@acme/middle": "^2.0.0"');
  });

  it('are judged without a registry by the version that was migrated', async () => {
    const { repo, sweep } = await organisation({
      kit: library('kit', OLD),
      app: service(KIT),
      ahead: service({ '@acme/kit': '^2.0.0' }),
    });
    await sweep();
    repo('kit').merge(1);
    expect(waitsOf(await sweep(), 'app')).toMatchObject([{ until: 'released', detail: 'the registry is down' }]);
    repo('kit').push(library('kit', NEW, '2.0.0'));
    expect(statesOf(await sweep())).toMatchObject({ app: 'upstream', ahead: 'current' });
  });

  it('hold up nobody who does not get the SDK from them', async () => {
    const { scan } = await organisation({
      kit: library('kit', OLD),
      before: service(KIT, lockfile({}, { '@acme/kit': '1.0.0' })),
      testing: library('testing', {}, '1.0.0', { devDependencies: OLD }),
      unpublished: library('unpublished', OLD, '1.0.0', { private: true }),
      fork: { ...library('fork', OLD), fork: true },
      user: service({ '@acme/testing': '^1.0.0', '@acme/unpublished': '^1.0.0', '@acme/fork': '^1.0.0' }),
      byGit: service({ '@acme/unpublished': 'github:acme/unpublished#v1' }),
    });
    expect(statesOf(await scan())).toMatchObject({ before: 'current', user: 'current', byGit: 'upstream' });
  });

  it('do not wait for each other in a circle', async () => {
    const { sweep } = await organisation({
      a: library('a', { ...OLD, '@acme/b': '^1.0.0' }),
      b: library('b', { ...OLD, '@acme/a': '^1.0.0' }),
    });
    expect(statesOf(await sweep())).toEqual({ a: 'review', b: 'review' });
  });

  it('are counted for Composer too', async () => {
    const { migrations } = await import('../support/migrations.js');
    const php = {
      ...migrations[0],
      id: 'php',
      ecosystem: 'composer' as const,
      detects: { name: 'php/sdk', versions: '<2' },
    };
    migrations.push(php);
    const { scan } = await organisation({
      kit: { files: { 'composer.json': json({ name: 'acme/kit', require: { 'php/sdk': '^1.0' } }) } },
      app: { files: { 'composer.json': json({ type: 'project', require: { 'acme/kit': '^1.0' } }) } },
    });
    const outcomes = await scan().finally(() => migrations.pop());
    expect(waitsOf(outcomes, 'app')).toMatchObject([{ name: 'acme/kit', until: 'migrated' }]);
  });

  it('are not placed in a private repository by a public dashboard', async () => {
    const { scan } = await organisation({
      hidden: { ...library('kit', OLD), private: true },
      app: service(KIT),
      inner: { ...library('unheard', OLD), private: true },
      secret: { ...service({ '@acme/unheard': '^1.0.0' }), private: true },
    });
    const body = dashboardBody(await scan(), 'public');
    expect(body).toContain('| `@acme/kit` | A private one | 1 repository |');
    expect(body).not.toMatch(/hidden|inner|unheard|secret/);
  });
});

it('counts a repository as migrated only while its default branch is', async () => {
  const both = { ...OLD, '@a2a-js/sdk': '^0.3.0' };
  const { repo, scan, sweep } = await organisation({
    back: service(OLD),
    half: service(both, { '.github/sdkshift.yml': 'migrations: { a2a-v1: false }' }),
  });
  await sweep();
  for (const name of ['back', 'half']) repo(name).merge(1);
  expect(statesOf(await scan())).toEqual({ back: 'merged', half: 'skipped' });
  repo('back').push(service(OLD));
  expect(dashboardBody(await scan(), 'public')).toMatch(/^\*\*0 of 1 migrated/);
});
