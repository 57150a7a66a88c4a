import { expect, it } from 'vitest';
import { checkGitHub } from '../../src/commands/doctor/github.js';
import { newAppUrl } from '../../src/github/registration.js';
import { sdkshift } from '../bot/support/binary.js';
import { world } from '../bot/support/world.js';
import { folder } from '../migrate/folders.js';

it.each([
  ['https://api.github.com', 'https://github.com'],
  ['https://api.acme.ghe.com', 'https://acme.ghe.com'],
  ['https://api.example.com/api/v3', 'https://api.example.com'],
])('finds the web site of %s', (api, site) => expect(newAppUrl(api, undefined)).toBe(`${site}/settings/apps/new`));

it('names the cure for each fault of the app', async () => {
  const { github } = await world({ 'acme/app': {}, 'beta/app': {} });
  const { app, installations } = github.state;
  installations[0].permissions = { ...app.permissions, issues: 'read', checks: undefined };
  installations[1].suspended = true;
  Object.assign(app, { permissions: { ...app.permissions, checks: undefined }, events: app.events.slice(1) });
  const checks = await checkGitHub({ ...github.env, WEBHOOK_SECRET: '' });
  expect(checks.map(({ status, detail }) => `${status}: ${detail}`)).toEqual(
    [
      /^ok: The app sdkshift/,
      /^failed: The app lacks checks \(write\)\. Grant/,
      /^warning: Without issue_comment, .* Subscribe/,
      /^failed: acme has not accepted issues \(write\)\. An owner/,
      /^warning: beta has suspended/,
      /^failed: WEBHOOK_SECRET is not set/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

it('only warns of an app or an installation that cannot read all of CI', async () => {
  const { github } = await world({ 'acme/app': {} });
  const { app, installations } = github.state;
  app.permissions = { ...app.permissions, actions: undefined };
  installations[0].permissions = { ...app.permissions, statuses: undefined };
  expect((await checkGitHub(github.env)).filter(({ status }) => status !== 'ok')).toMatchObject([
    { status: 'warning', detail: expect.stringMatching(/^The app lacks actions \(read\).*CI/) },
    { status: 'warning', detail: expect.stringMatching(/^acme has not accepted statuses \(read\).*CI/) },
  ]);
});

it('goes on past each fault of the machine, and quotes no secret', async () => {
  const { github } = await world({});
  const { code, stdout } = await sdkshift(['doctor', '--json'], {
    PATH: folder({}),
    HOME: folder({}),
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: 'ghp_hunter2',
    DATABASE_URL: 'mysql://user:hunter2@localhost/db',
    npm_config_registry: github.url,
  }).ended;
  expect(JSON.parse(stdout).checks.map(({ name, status, detail }) => `${name} ${status}: ${detail}`)).toEqual(
    [
      /^credentials failed: .*Check that GITHUB_TOKEN/,
      /^database failed: .*postgres:\/\//,
      /^git failed: .*Install git/,
      /^npm failed: .*npmrc/,
      /^composer warning: .*install both/,
      /^sandbox warning: .*apt-get install bubblewrap/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(stdout).not.toContain('hunter2');
  expect(code).toBe(1);
});
