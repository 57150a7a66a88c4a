import { createHash } from 'node:crypto';
import { expect, it, vi } from 'vitest';
import { reconcile } from '../../../src/bot/reconcile.js';
import { signIn } from '../../../src/github/access.js';
import { isTransient } from '../../../src/github/errors.js';
import { getRepository } from '../../../src/github/repositories.js';
import { registryFault } from '../../../src/packages/registry-fault.js';
import { branch, opened, quickBot, single } from '../support/world.js';

vi.mock('../../../transforms/index.js', () => import('../support/migrations.js'));

it('leaves the pull request alone during an outage, and works it out anew afterwards', async () => {
  const { github, repo, run } = await opened();
  const base = repo.push({ files: { 'app.js': 'first();\noldMcp();\n' } });
  let isDown = true;
  const bot = quickBot(() => {
    if (isDown) throw registryFault('status 503');
  });
  const repository = await getRepository(await signIn(github.env, 'acme', 'app'), 'acme', 'app');
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const writes = github.writes().length;
  await expect(reconcile({ bot, log, repository, mode: 'write' })).rejects.toSatisfy(isTransient);
  expect(github.writes()).toHaveLength(writes);

  isDown = false;
  await run({ bot });
  expect(repo.commit(branch).parents).toEqual([base]);
});

it('commits a binary lockfile byte for byte', async () => {
  const { repo, run } = await single();
  const bytes = Buffer.from([0, 0xff, 0xc3, 13, 10]);
  const usual = quickBot();
  const prepare = async (...args) => {
    const { report, changes } = await usual.prepare(...args);
    return { report, changes: [...changes, { path: 'bun.lockb', after: bytes.toString('latin1') }] };
  };
  await run({ bot: { ...usual, prepare } });
  const sha = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  expect(String(repo.git('rev-parse', `${branch}:bun.lockb`)).trim()).toBe(sha);
});
