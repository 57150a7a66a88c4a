import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, it, vi } from 'vitest';
import { run } from '../../src/sandbox/run.js';
import { sweepScratch } from '../../src/sandbox/scratch.js';
import { folder } from '../migrate/folders.js';

/** A job that holds a scratch folder and a child process until it is killed. */
async function startJob(tmp) {
  const script = `
    const { withScratch } = await import('./src/sandbox/scratch.ts');
    const { run } = await import('./src/sandbox/run.ts');
    await withScratch('job', (dir) => {
      console.log(dir);
      return run(['/bin/sh', '-c', 'echo $$ > pid; exec /bin/sleep 600'], { cwd: dir, timeoutMs: 600_000 });
    });`;
  const job = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    env: { ...process.env, TMPDIR: tmp },
  });
  const [dir] = await once(createInterface({ input: job.stdout }), 'line');
  await expect.poll(() => readFileSync(`${dir}/pid`, 'utf8'), { timeout: 60_000 }).toMatch(/\d\n/);
  return { job, dir, child: Number(readFileSync(`${dir}/pid`, 'utf8')) };
}

const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

it.each(['SIGTERM', 'SIGKILL'])('leaves no child and, after a sweep, no folder when a job gets %s', async (signal) => {
  const tmp = folder();
  const sweep = async () => {
    vi.stubEnv('TMPDIR', tmp);
    await sweepScratch().finally(vi.unstubAllEnvs);
  };
  const { job, dir, child } = await startJob(tmp);
  await sweep();
  utimesSync(dir, 0, 0);
  await sweep();
  expect(existsSync(dir)).toBe(true);

  job.kill(signal);
  await once(job, 'exit');
  expect(existsSync(dir)).toBe(signal === 'SIGKILL');
  await sweep();
  expect(existsSync(dir)).toBe(false);
  await expect.poll(() => isRunning(child), { timeout: 30_000 }).toBe(false);
});

it('stops a child at its time limit', async () => {
  expect(await run(['/bin/sleep', '600'], { cwd: '/', timeoutMs: 50 })).toMatchObject({
    ok: false,
    stopped: 'took longer than 1 s',
  });
});
