import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { isWrite } from '../github/index.js';
import { sdkshift, v1Server } from './support/binary.js';
import { branch, markerOf, unrelated, world } from './support/world.js';

it('survives kill -9 during the clone and after each write of opening, refreshing and closing', async () => {
  const { github } = await world({ 'acme/app': { files: v1Server('labels: [deps]') } });
  const repo = github.repo('acme/app');
  const TMPDIR = mkdtempSync(join(tmpdir(), 'crash-'));
  onTestFinished(() => rmSync(TMPDIR, { recursive: true, force: true }));
  const scratch = () => readdirSync(TMPDIR).filter((name) => name.startsWith('sdkshift-'));

  /** Whether it was killed: that happens once a matching request has taken effect, before the answer. */
  async function runUntil(matches) {
    const { child, ended } = sdkshift(['run', '--repo', 'acme/app'], { ...github.env, TMPDIR });
    github.after(
      (request) => child.exitCode === null && matches(request),
      () => child.kill('SIGKILL') && ended,
    );
    const { code, stderr } = await ended;
    if (code !== null) expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return code === null;
  }

  /** Restarts after every write, each time letting it get one write further. Returns the writes that it died on. */
  async function crashThrough() {
    const diedOn = new Set();
    const isFresh = (request) => {
      const write = request.mutation ?? `${request.method} ${request.path.replace('/repos/acme/app/', '')}`;
      return isWrite(request) && !diedOn.has(write) && diedOn.add(write);
    };
    while (await runUntil(isFresh));
    expect(scratch()).toEqual([]);
    expect(repo.pulls()).toHaveLength(1);
    expect(repo.pull(1).comments).toEqual([]);
    return [...diedOn];
  }

  expect(await runUntil(({ path }) => path.endsWith('/access_tokens') && scratch().length > 0)).toBe(true);
  expect(scratch()).toHaveLength(1);

  const commit = ['POST git/trees', 'POST git/commits'];
  expect(await crashThrough()).toEqual(
    expect.arrayContaining([...commit, 'POST git/refs', 'POST pulls', 'POST issues/1/labels', 'PATCH pulls/1']),
  );
  expect(repo.pull(1)).toMatchObject({ state: 'open', labels: ['deps'] });

  const base = repo.push({ files: v1Server('labels: [deps]', 'renamed') });
  expect(await crashThrough()).toEqual(expect.arrayContaining([...commit, 'updateRefs', 'PATCH pulls/1']));
  expect(markerOf(repo.pull(1))).toMatchObject({ base, head: repo.head(branch) });
  expect(markerOf(repo.pull(1)).frozen).toBeUndefined();

  repo.push({ files: { ...unrelated, 'server.js': null } });
  expect(await crashThrough()).toContain('PATCH pulls/1');
  repo.push({ files: v1Server() });
  expect(await runUntil(() => false)).toBe(false);
  expect(repo.pulls().map(({ state }) => state)).toEqual(['closed', 'open']);
});
