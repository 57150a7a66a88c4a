import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { releasesOf } from '../../../src/packages/npm/releases.js';
import { useRegistry } from '../../packages/managers.js';
import { startRegistry } from '../../packages/registry.js';
import { library, NEW, OLD, service } from '../support/libraries.js';
import { serve } from '../support/serve.js';
import { branch, markerOf, outdated, unrelated, world } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));
afterEach(() => vi.useRealTimers());

const shared = (config) => ({ files: { '.github/sdkshift.yml': config } });
const titles = { review: 'Ready for review', 'needs-work': 'Needs work' };

async function operatorsRegistry() {
  const registry = await startRegistry('secret');
  onTestFinished(useRegistry(registry.url, 'secret'));
  onTestFinished(() => void registry.stop());
  return registry;
}

/** The section in which the dashboard lists each repository. */
function sectionsOf(body) {
  const listed = body.split(/^### |<summary>/m).flatMap((section) => {
    const title = /^(.*?) \(\d+\)/.exec(section)?.[1];
    return [...section.matchAll(/^\| \[`acme\/(.*?)`/gm)].flatMap(([, name]) => (title ? [[name, title]] : []));
  });
  return Object.fromEntries(listed);
}

it('takes an organisation from installation to the last merge, with a dashboard that is true at each step', async () => {
  const registry = await operatorsRegistry();
  registry.publish({ name: '@acme/kit', version: '1.0.0', dependencies: OLD });
  const { github } = await world({});
  const { deliver, idle, later, queue } = await serve(github);
  await idle();

  const { webhooks } = github;
  const board = github.addRepo('acme/.github', shared('dashboard: .github\ndeadline: 2099-01-01'));
  const [kit, billing, search, rough, refusing] = Object.entries({
    kit: library('kit', OLD),
    billing: service({ ...OLD, '@acme/kit': '^1.0.0' }, { 'app.js': 'oldMcp();\n', CODEOWNERS: '* @acme/pay\n' }),
    search: service({ '@acme/kit': '^1.0.0' }),
    rough: service(OLD, { 'app.js': 'oldMcp(); // BLOCKER\n' }),
    refusing: service(OLD),
    site: { files: unrelated },
  }).map(([name, seed]) => github.addRepo(`acme/${name}`, seed));
  const merge = (repo) => {
    repo.merge(1);
    return deliver(
      webhooks.pullRequest(`acme/${repo.data.name}`, 1, 'closed'),
      webhooks.push(`acme/${repo.data.name}`),
    );
  };

  let expected = {};
  function expectDashboard(changes) {
    expected = { ...expected, ...changes };
    const { body } = board.issue(1);
    expect(sectionsOf(body)).toEqual(expected);
    const repos = [kit, billing, search, rough, refusing];
    for (const repo of repos) {
      const open = repo.pulls().find(({ state }) => state === 'open');
      if (open) expect(expected[repo.data.name]).toBe(titles[markerOf(open).verdict]);
    }
    const offTheOldSdk = repos.filter((repo) => !/"\^1\./.test(repo.files()['package.json']));
    expect(body).toContain(`**${offTheOldSdk.length} of 5 migrated.**`);
    return body;
  }

  await deliver(webhooks.installation('acme'));
  const waiting = { billing: 'Waiting for a package', search: 'Waiting for a package' };
  const first = expectDashboard({ ...waiting, kit: titles.review, refusing: titles.review, rough: 'Needs work' });
  expect(first).toMatch(/`@acme\/kit` .* 2 repositories \| Ready for review/);
  expect(first).toMatch(/billing.* `@acme\/pay` \| 2099-01-01 \| `@acme\/kit` to be migrated/);

  refusing.close(1);
  await deliver(webhooks.pullRequest('acme/refusing', 1, 'closed'));
  expectDashboard({ refusing: 'Refused' });

  await merge(kit);
  expect(expectDashboard({ kit: 'Merged' })).toContain('Migrated, and not yet released');
  expect([...billing.pulls(), ...search.pulls()]).toEqual([]);

  // No event tells of a release. The app has planned another look.
  registry.publish({ name: '@acme/kit', version: '2.0.0', dependencies: NEW });
  await queue.add(later.at(-1).job);
  await idle();
  expect(expectDashboard({ billing: titles.review, search: titles.review })).not.toContain('Libraries first');
  expect(JSON.parse(billing.files(branch)['package.json']).dependencies).toEqual({ ...NEW, '@acme/kit': '^2.0.0' });
  expect(billing.files(branch)['app.js']).toBe('newMcp();\n');

  rough.push({ branch, files: { 'app.js': 'newMcp();\n' } });
  await deliver(webhooks.pullRequest('acme/rough', 1, 'synchronize'));
  expectDashboard({ rough: titles.review });
  rough.pull(1).pull.draft = false;

  for (const repo of [billing, rough, search]) {
    await merge(repo);
    expectDashboard({ [repo.data.name]: 'Merged' });
  }
  expect([kit, billing, search, rough, refusing].map((repo) => repo.data.issues.length)).toEqual([1, 1, 1, 1, 1]);
  expect(github.clones).not.toContain('acme/site');
});

it('keeps to the limit with jobs side by side, and opens the next pull request after a merge', async () => {
  const names = ['a', 'b', 'c', 'd', 'kit'];
  const { github } = await world({
    'acme/.github': shared('openLimit: 2'),
    ...Object.fromEntries(names.map((name) => [`acme/${name}`, library(name, OLD)])),
    'acme/user': service({ '@acme/kit': '^1.0.0' }),
  });
  const open = () =>
    names.filter((name) =>
      github
        .repo(`acme/${name}`)
        .pulls()
        .some(({ state }) => state === 'open'),
    );
  const { deliver, idle } = await serve(github);
  await idle();
  await deliver(...names.map((name) => github.webhooks.push(`acme/${name}`)));
  expect(open()).toEqual(['a', 'kit']);

  github.repo('acme/a').merge(1);
  await deliver(github.webhooks.push('acme/a'));
  expect(open()).toEqual(['b', 'kit']);
});

it('holds a user that is added to the installation together with its library', async () => {
  const { github } = await world({ 'acme/site': { files: unrelated } });
  const { deliver, idle } = await serve(github);
  await idle();
  const repos = [
    github.addRepo('acme/app', service({ ...OLD, '@acme/kit': '^1.0.0' })),
    github.addRepo('acme/kit', library('kit', OLD)),
  ];
  await deliver(github.webhooks.installationRepositories('added', 'acme/app', 'acme/kit'));
  expect(repos.map((repo) => repo.pulls().length)).toEqual([0, 1]);
});

it('comes back when the schedule opens', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-01-11T07:00Z'), shouldAdvanceTime: true });
  const { github } = await world({
    'acme/.github': shared("schedule: '* 9-16 * * *'"),
    'acme/app': { files: outdated },
  });
  const { idle, later, queue } = await serve(github);
  await idle();
  expect(github.writes()).toEqual([]);

  vi.setSystemTime(Date.now() + later.at(-1).delayMs);
  await queue.add(later.at(-1).job);
  await idle();
  expect(github.repo('acme/app').pulls()).toHaveLength(1);
});

it("reads a library's releases from the operator's registry, and from no other", async () => {
  const registry = await operatorsRegistry();
  registry.publish({ name: '@acme/one', version: '1.0.0' });
  for (const more of [
    { version: '3.0.0' },
    { version: '2.0.0-rc.1' },
    { version: '1.0.0', deprecated: 'No' },
    { version: '2.0.0', peerDependencies: NEW },
  ]) {
    registry.publish({ name: '@acme/kit', ...more });
  }
  expect(await releasesOf('@acme/one')).toEqual([{ version: '1.0.0', offered: true, dependencies: {}, peers: {} }]);
  expect(await releasesOf('@acme/kit')).toMatchObject([
    { version: '1.0.0', offered: false },
    { version: '2.0.0', offered: true, peers: NEW },
    { version: '3.0.0', offered: false },
  ]);
  expect(await releasesOf('@acme/absent')).toContain('does not have it');
  expect(await releasesOf('--registry=x')).toContain('no name of a package');
  registry.failWith((_, response) => Boolean(response.writeHead(503).end()));
  expect(await releasesOf('@acme/other')).toContain('503');
});
