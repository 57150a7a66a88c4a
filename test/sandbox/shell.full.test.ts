import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it as anywhere, describe, expect, onTestFinished, vi } from 'vitest';
import { noSandbox, openSandbox } from '../../src/sandbox/bubblewrap.js';
import { withScratch } from '../../src/sandbox/scratch.js';
import { openShell } from '../../src/sandbox/shell/shell.js';
import { hasSandbox } from '../machine.js';
import { folder } from '../migrate/folders.js';
import { startRegistry } from '../packages/registry.js';

// Every script here ends by itself and takes little, so that a guard that fails costs only its test.

const it = anywhere.runIf(hasSandbox);
const bubblewrap = await openSandbox();
const tools = { commands: {}, dirs: [], env: {} };
const here = { dir: '', timeoutMs: 60_000 };

function shellWith(limits = {}, sandbox = bubblewrap) {
  return openShell(sandbox, folder(), tools, { memoryMb: 1024, threads: 200, diskMb: 100, ...limits });
}

function isAlive(marker) {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${marker}\0`;
    } catch {
      return false;
    }
  });
}

it('reaches its own loopback, and no listener or file of the host', async () => {
  const outside = folder({ secret: 'canary' });
  const listener = await startRegistry();
  onTestFinished(listener.stop);
  const script = `import fs from 'node:fs/promises';
    import { createServer } from 'node:http';
    const worked = (attempt) => attempt.then(() => true, () => false);
    const host = await worked(fetch('${listener.url}'));
    const own = createServer((_, response) => response.end()).listen(0);
    console.log(JSON.stringify({
      host,
      own: await worked(fetch('http://localhost:' + own.address().port)),
      read: await worked(fs.readFile('${outside}/secret')),
      write: await worked(fs.writeFile('${outside}/mark', '')),
    }));
    process.exit();`;
  const attempt = async (sandbox) => {
    const { shell } = shellWith({}, sandbox);
    shell.write('try.mjs', script);
    return JSON.parse((await shell.run('node try.mjs', here)).output);
  };
  expect(await attempt(bubblewrap)).toEqual({ host: false, own: true, read: false, write: false });
  expect([readdirSync(outside), listener.requests]).toEqual([['secret'], []]);
  // The same script does get through when nothing stops it.
  expect(await attempt(noSandbox)).toEqual({ host: true, own: true, read: true, write: true });
});

describe.each([
  ['in the sandbox', bubblewrap, 'setsid'],
  ['with --no-sandbox', noSandbox, ''],
])('%s', (_, sandbox, detach) => {
  it('gets no token, and a home of its own', async () => {
    vi.stubEnv('GITHUB_TOKEN', 'canary');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { shell } = shellWith({}, sandbox);
    const { output } = await shell.run('env; echo "home: [$(ls -A ~)]"', here);
    expect(output).not.toContain('canary');
    expect(output).toContain('CI=true');
    expect(output).toContain('home: []');
  });

  it.each([
    ['ends', 'true', 60_000, { ok: true, timedOut: false }],
    ['runs out of time', 'sleep 20', 3000, { ok: false, timedOut: true }],
  ])('leaves no process when it %s', async (_, rest, timeoutMs, expected) => {
    const marker = `45.${process.pid}${timeoutMs}`;
    const { shell } = shellWith({}, sandbox);
    const script = `(trap '' TERM HUP; ${detach} sleep ${marker}) & sleep 0.3; kill -0 $! && echo started; ${rest}`;
    expect(await shell.run(script, { dir: '', timeoutMs })).toMatchObject({ ...expected, output: 'started' });
    await expect.poll(() => isAlive(marker), { timeout: 10_000 }).toBe(false);
  });
});

const hog = "node -e 'const kept = Buffer.alloc(60e6, 1); setTimeout(() => kept, 20000)'";

it.each([
  ['output', {}, 'head -c 40000000 /dev/zero', 'printed too much'],
  [
    'processes',
    { threads: 20 },
    'for i in $(seq 30); do sleep 20 & done; wait',
    'started more than 20 processes and threads',
  ],
  [
    'memory, over several processes',
    { memoryMb: 150 },
    `for i in 1 2 3; do ${hog} & done; wait`,
    'needed more than 150 MB',
  ],
  [
    'disk, over several files',
    { diskMb: 8 },
    'for f in a b ~/c; do head -c 4000000 /dev/zero > $f; done; sleep 20',
    'wrote more than 8 MB',
  ],
])('is stopped at the limit on %s', async (_, limits, script, stopped) => {
  expect(await shellWith(limits).shell.run(script, here)).toMatchObject({ ok: false, stopped });
});

it('gives back text, and regular files inside the copy', async () => {
  const outside = folder({ secret: 'canary' });
  const { shell, files } = shellWith();
  writeFileSync(join(files, 'kept'), 'mine');
  const script = `ln -s ${outside}/secret link; ln -s ${outside} folder; ln -s kept near; mkfifo pipe; mkdir dir
    truncate -s 40M large; printf '\\377' > binary; printf '\\033[31mred\\033]0;title\\007'`;
  expect(await shell.run(script, here)).toMatchObject({ ok: true, output: 'red' });

  const refused = ['link', 'folder/secret', 'near', 'pipe', 'dir', 'large', 'binary', '../passwd', `${outside}/secret`];
  expect(refused.filter((path) => shell.read(path) !== undefined)).toEqual([]);
  expect(shell.read('kept')).toBe('mine');

  for (const path of ['link', 'pipe', 'folder/secret', 'folder/new/file', 'dir']) shell.write(path, 'ours');
  expect([readdirSync(outside), readFileSync(join(outside, 'secret'), 'utf8')]).toEqual([['secret'], 'canary']);
  expect([shell.read('link'), shell.read('pipe')]).toEqual(['ours', 'ours']);
});

it('cannot keep its folder from being removed', async () => {
  const base = await withScratch('test', async (dir) => {
    const { shell } = openShell(bubblewrap, dir, tools);
    const deep =
      "for (let i = 0; i < 30; i++) { const name = 'd'.repeat(200); fs.mkdirSync(name); process.chdir(name); }";
    expect((await shell.run(`mkdir -p a/b && chmod 0 a && node -e "${deep}"`, here)).ok).toBe(true);
    return dir;
  });
  expect(() => readdirSync(base)).toThrow('ENOENT');
});
