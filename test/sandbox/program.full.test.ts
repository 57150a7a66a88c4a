import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { it as anywhere, expect, onTestFinished, vi } from 'vitest';
import { openSandbox } from '../../src/sandbox/bubblewrap.js';
import { startProgram } from '../../src/sandbox/program/program.js';
import { launchOf, nodeRuntime } from '../../src/verify/servers/launch.js';
import { hasSandbox } from '../machine.js';
import { folder } from '../migrate/folders.js';
import { startRegistry } from '../packages/registry.js';

const it = anywhere.runIf(hasSandbox);

const sandbox = await openSandbox();

function start(source, limits = {}) {
  const root = join(folder({ 'copy/main.mjs': source, 'copy/node_modules/a.js': '' }), 'copy');
  const launch = launchOf(
    root,
    { file: 'main.mjs', cwd: '', args: [], env: {} },
    { GIVEN: 'dummy' },
    nodeRuntime(false),
  );
  const program = startProgram(sandbox, { ...launch, ...limits });
  onTestFinished(program.stop);
  return { program, root, answer: program.read(JSON.parse) };
}

it('gives a program no secret, no network and nothing to write to but memory', async () => {
  const outside = folder({ secret: 'canary' });
  const mock = await startRegistry();
  onTestFinished(mock.stop);
  vi.stubEnv('GITHUB_TOKEN', 'canary');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { root, answer } = start(`import fs from 'node:fs/promises';
    const worked = (attempt) => attempt.then(() => true, () => false);
    console.log(JSON.stringify({
      read: await worked(fs.readFile('${outside}/secret')),
      write: await worked(fs.writeFile('${outside}/mark', '')),
      fetch: await worked(fetch('${mock.url}')),
      changeModules: await worked(fs.writeFile('node_modules/a.js', 'x')),
      writeLog: await worked(fs.writeFile('server.log', '')),
      env: [process.env.GITHUB_TOKEN ?? 'none', process.env.GIVEN],
    }));`);
  expect(await answer).toEqual({
    read: false,
    write: false,
    fetch: false,
    changeModules: false,
    writeLog: true,
    env: ['none', 'dummy'],
  });
  expect([readdirSync(outside), readdirSync(root), mock.requests]).toEqual([
    ['secret'],
    ['main.mjs', 'node_modules'],
    [],
  ]);
});

it.each([
  ['floods its output', "for (;;) await new Promise((r) => process.stdout.write('x'.repeat(1e6), r));", {}, /flooded/],
  ['spins', 'for (;;);', { timeoutMs: 1000 }, /did not answer within 1 s/],
  ['takes all memory', 'const all = []; for (;;) all.push(Buffer.allocUnsafeSlow(2 ** 28));', {}, /exited/],
])('ends a program that %s', async (_, source, limits, ending) => {
  const { program, answer } = start(source, limits);
  expect(await answer).toBeUndefined();
  expect(program.ending()).toMatch(ending);
});

it('stops waiting for a program that sits idle, and leaves none of its processes', async () => {
  const name = `lingering-${process.pid}`;
  const { program, answer } = start(`import { spawn } from 'node:child_process';
    spawn('sleep', ['600'], { argv0: '${name}', detached: true, stdio: 'ignore' });`);
  const isAlive = () =>
    readdirSync('/proc').some((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(name);
      } catch {
        return false;
      }
    });
  expect(await answer).toBeUndefined();
  expect([program.ending(), isAlive()]).toEqual([undefined, true]);
  await program.stop();
  await expect.poll(isAlive, { timeout: 30_000 }).toBe(false);
});
