import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { sdkshift } from '../bot/support/binary.js';
import { unrelated, world } from '../bot/support/world.js';
import { folder } from '../migrate/folders.js';

/** Starts `register`, and reads the form on the page that it prints. */
async function startRegistering(github) {
  const file = join(folder({}), 'sdkshift.env');
  const args = ['register', '--org', 'acme', '--url', 'https://bot.example.com/', '--env', file];
  const { child, ended } = sdkshift(args, { GITHUB_API_URL: github.url });
  onTestFinished(() => void child.kill('SIGKILL'));
  let said = '';
  child.stderr.on('data', (chunk) => {
    said += chunk;
  });
  const [address] = await vi.waitUntil(() => /http:\S+(?=\n)/.exec(said), { timeout: 240_000 });
  const page = await (await fetch(address)).text();
  const [action, manifest] = ['action', 'value'].map((name) =>
    new RegExp(`${name}="(.*?)"`).exec(page)[1].replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)),
  );
  return { file, args, child, ended, action, manifest };
}

it('registers an app that passes the doctor', async () => {
  const { github } = await world({ 'acme/app': { files: unrelated } });
  Object.assign(github.state.app, { permissions: {}, events: [] });
  const { file, args, ended, action, manifest } = await startRegistering(github);
  expect(action).toContain(`${github.url}/organizations/acme/settings/apps/new?state=`);
  expect(JSON.parse(manifest)).toMatchObject({
    name: 'sdkshift-acme',
    public: false,
    hook_attributes: { url: 'https://bot.example.com/api/github/webhooks' },
  });

  const back = github.confirmApp(action, manifest);
  expect((await fetch(back.replace(/state=.*/, 'state=other'))).status).toBe(404);
  const next = await fetch(back, { redirect: 'manual' });
  expect(next.headers.get('location')).toBe(`${github.url}/apps/sdkshift/installations/new`);
  const { code, stdout, stderr } = await ended;
  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain(github.env.WEBHOOK_SECRET);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const saved = readFileSync(file, 'utf8');
  expect(await sdkshift(args, { GITHUB_API_URL: github.url }).ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('a new file'),
  });
  expect(readFileSync(file, 'utf8')).toBe(saved);

  writeFileSync(file, `\uFEFF${saved.replaceAll('\n', '\r\n')}`);
  const doctor = await sdkshift(['doctor', '--env', file], {
    ...process.env,
    APP_ID: '',
    DATABASE_URL: '',
    GITHUB_API_URL: '',
  }).ended;
  for (const name of ['credentials', 'permissions', 'events', 'installations', 'server', 'database', 'git', 'npm']) {
    expect(doctor.stdout).toMatch(new RegExp(`^ok +${name} `, 'm'));
  }
  expect(doctor.code).toBe(0);
});

it('leaves no file when GitHub refuses the code', async () => {
  const { github } = await world({});
  const { file, ended, action, manifest } = await startRegistering(github);
  const back = github.confirmApp(action, manifest);
  github.state.registrations.clear();
  expect((await fetch(back)).status).toBe(502);
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('run this again') });
  expect(existsSync(file)).toBe(false);
});
