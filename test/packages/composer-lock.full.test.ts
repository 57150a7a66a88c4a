import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { afterEach, test as anywhere, beforeEach, expect, onTestFinished, vi } from 'vitest';
import { prepareMigration } from '../../src/migrate/prepare.js';
import { treeOf } from '../../src/migrate/tree.js';
import { writeChanges } from '../../src/migrate/write/write.js';
import { lintPhp } from '../../src/verify/checks/types/php-lint.js';
import { hasPhp, hasSandbox } from '../machine.js';
import { options } from '../migrate/demo-migration.js';
import { folder } from '../migrate/folders.js';

const test = anywhere.runIf(hasPhp);

const SDK = 'logiscape/mcp-sdk-php';
const release = (name: string, version: string, require = {}) => ({ name, version, require, type: 'metapackage' });
const releases = [
  release(SDK, '1.7.5', { 'psr/log': '^3.0' }),
  release(SDK, '2.0.1', { 'psr/log': '^3.0', 'ext-absent': '*' }),
  release('psr/log', '3.0.0'),
  release('psr/log', '3.0.2'),
];
const offline = { 'packagist.org': false };
const inline = (packages = releases) => [{ type: 'package', package: packages }, offline];

beforeEach(() => {
  vi.stubEnv('COMPOSER_HOME', folder());
  vi.stubEnv('COMPOSER_DISABLE_NETWORK', '1');
});
afterEach(() => void vi.unstubAllEnvs());

const composer = (cwd: string, ...args: string[]) =>
  execFileSync('composer', [...args, '--no-interaction', '--no-scripts', '--no-plugins'], { cwd, stdio: 'pipe' });

/** A project that Composer has locked to the old SDK and an old `psr/log`, with `fields` added afterwards. */
function project(fields: object = {}) {
  const manifest = {
    name: 'acme/shop',
    require: { php: '>=8.1', [SDK]: '^1.7' },
    repositories: inline(),
    extra: { 2: 'b', rate: 1.5 },
  };
  const dir = folder({ 'composer.json': JSON.stringify(manifest, null, 4) });
  composer(dir, 'update', '--no-install', '--no-audit', '--prefer-lowest');
  writeFileSync(join(dir, 'composer.json'), JSON.stringify({ ...manifest, ...fields }, null, 4));
  return dir;
}

const plan = (dir: string) => prepareMigration(dir, { ...options, lockfile: true, verify: {} });
const versions = (lock = '') =>
  JSON.parse(lock).packages.map(({ name, version }: Record<string, string>) => `${name} ${version}`);

test('the lock is refreshed for the SDK alone, in its own style, and nothing of the project runs', async () => {
  const outside = folder();
  const dir = project({
    scripts: { 'pre-update-cmd': `touch ${outside}/ran` },
    config: { 'cache-dir': `${outside}/cache` },
  });
  const lockfile = join(dir, 'composer.lock');
  const stamped = readFileSync(lockfile, 'utf8').replace(
    /"plugin-api-version": "[^"]*"/,
    '"plugin-api-version": "2.9.9"',
  );
  writeFileSync(lockfile, stamped.replaceAll('    ', '\t').replaceAll('\n', '\r\n'));

  const { report, changes } = await plan(dir);
  expect(report.verification[0]).toMatchObject({ check: 'lockfile', status: 'passed' });
  expect(report.migrations[0]?.changedFiles).toEqual(['composer.json', 'composer.lock']);
  expect(['ran', 'cache'].filter((name) => existsSync(join(outside, name)))).toEqual([]);

  await writeChanges(dir, changes);
  const lock = readFileSync(lockfile, 'utf8');
  expect(versions(lock)).toEqual([`${SDK} 2.0.1`, 'psr/log 3.0.0']);
  expect(lock).toContain('\r\n\t"plugin-api-version": "2.9.9"');
  expect(() => composer(dir, 'validate', '--no-check-all', '--no-check-publish', '--check-lock')).not.toThrow();
});

test.each([
  ['a conflict', { repositories: inline(releases.slice(2)) }, 'failed', 'Composer cannot resolve it'],
  ['a path repository', { repositories: [{ type: 'path', url: '../*' }, offline] }, 'skipped', 'a `path` repository'],
  [
    'a git repository',
    { repositories: { fork: { type: 'vcs', url: './fork' }, ...offline } },
    'skipped',
    'a `vcs` repository',
  ],
])('%s keeps the old lock and gives a blocker with the command', async (_, fields, status, reason) => {
  const { report, changes } = await plan(project(fields));
  expect(changes.map(({ path }) => path)).toEqual(['composer.json']);
  expect(report.verification[0]).toMatchObject({ status, detail: expect.stringContaining(reason) });
  expect(report.followUps).toMatchObject([
    {
      rule: 'mcp-php-v2/lockfile',
      severity: 'blocker',
      line: 5,
      message: expect.stringContaining(`\`composer update ${SDK}\``),
    },
  ]);
});

test('without Composer the bump is made and a blocker gives the command; without a lock there is none', async () => {
  const dir = project();
  vi.stubEnv('PATH', folder());
  expect((await plan(dir)).report.followUps).toMatchObject([
    { message: expect.stringMatching(/not installed.*composer update/) },
  ]);
  rmSync(join(dir, 'composer.lock'));
  expect((await plan(dir)).report.followUps).toEqual([]);
});

test('a registry is contacted only when the operator has configured it', async () => {
  let requests = 0;
  const server = createServer((socket) => socket.destroy());
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const registry = { type: 'composer', url: `https://127.0.0.1:${(server.address() as AddressInfo).port}` };
  server.on('connection', () => requests++);
  const dir = project({ repositories: [registry, ...inline()] });
  vi.stubEnv('COMPOSER_DISABLE_NETWORK', '');

  expect((await plan(dir)).report.verification[0]?.detail).toContain('the operator has not configured');
  expect(requests).toBe(0);

  vi.stubEnv('COMPOSER_HOME', folder({ 'config.json': JSON.stringify({ repositories: [registry, offline] }) }));
  await expect(plan(dir)).rejects.toMatchObject({ name: 'PassingFault' });
  expect(requests).toBeGreaterThan(0);
});

test('a configured registry is used, and cannot send Composer to another host', async () => {
  const dir = project({ repositories: [] });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder(), name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=registry -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  const serve = async (index: () => object) => {
    const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
      response.end(JSON.stringify(index())),
    );
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  };
  const refreshedFrom = async (index: object) => {
    const repositories = [{ type: 'composer', url: `https://${await serve(() => index)}` }, offline];
    vi.stubEnv('COMPOSER_HOME', folder({ 'config.json': JSON.stringify({ repositories }) }));
    return (await plan(dir)).report.verification[0];
  };
  vi.stubEnv('COMPOSER_DISABLE_NETWORK', '');
  vi.stubEnv('COMPOSER_CAFILE', cert);
  vi.stubEnv('NO_PROXY', '127.0.0.1');

  expect(await refreshedFrom({ packages: { [SDK]: releases.slice(0, 2) } })).toMatchObject({ status: 'passed' });
  const asked = vi.fn(() => ({}));
  const other = await serve(asked);
  expect(await refreshedFrom({ 'metadata-url': `https://${other}/%package%.json` })).toMatchObject({
    status: 'skipped',
    detail: expect.stringContaining(`\`${other}\`, which is not a configured registry`),
  });
  expect(asked).not.toHaveBeenCalled();
});

anywhere.runIf(hasPhp && hasSandbox)('Composer sees no file outside its scratch folder', async () => {
  const dir = project();
  const bin = folder({
    composer: `#!/bin/sh\n[ "$1" = --version ] && exit\n[ -e ${dir} ] && echo ' - seen' || echo ' - unseen'\nexit 1\n`,
  });
  chmodSync(join(bin, 'composer'), 0o755);
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  expect((await plan(dir)).report.verification[0]?.detail).toMatch(/: unseen$/);
});

test('`php -l` fails a broken rewrite on its line, and blames no older fault on the migration', async () => {
  const lint = (before: string, after: string) =>
    lintPhp(
      {
        before: treeOf(new Map([['a.php', before]])),
        after: treeOf(new Map([['a.php', after]])),
        migrations: [{ migration: { ecosystem: 'composer' } }],
      },
      { id: 'x', changedFiles: ['a.php', 'composer.json'] },
    );
  const [sound, broken] = ['<?php\nexit(1);\n', '<?php\n\nf(a: 1, 2);\n'];
  expect(await lint(sound, sound)).toMatchObject({ status: 'passed', partial: true });
  expect(await lint(sound, broken)).toMatchObject({
    status: 'failed',
    findings: [{ file: 'a.php', line: 3, severity: 'blocker' }],
  });
  expect(await lint(broken, broken)).toMatchObject({ status: 'skipped' });
});
