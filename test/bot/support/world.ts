import { onTestFinished } from 'vitest';
import { readPolicy } from '../../../src/bot/organisation/config.js';
import { takeInventory } from '../../../src/bot/organisation/inventory/inventory.js';
import { type RunOptions, reconcileAll } from '../../../src/bot/organisation/reconcile-all.js';
import { reconcileOrganisation } from '../../../src/bot/organisation/reconcile-organisation.js';
import { readMarker } from '../../../src/bot/pull-request/marker.js';
import { createBot, type Visit } from '../../../src/bot/visit.js';
import { signIn } from '../../../src/github/access.js';
import { getRepository, listRepositories } from '../../../src/github/repositories.js';
import { prepareMigration } from '../../../src/migrate/prepare.js';
import { recheckFollowUps } from '../../../src/migrate/review/recheck.js';
import { reviewFolder } from '../../../src/migrate/review/review.js';
import { type RepoSeed, startLocalGitHub } from '../../github/index.js';

export const branch = 'sdkshift/mcp-v2';

export function manifest(dependencies: Record<string, string>) {
  return `${JSON.stringify({ name: 'app', dependencies }, null, 2)}\n`;
}

export const outdated = {
  'package.json': manifest({ '@modelcontextprotocol/sdk': '^1.20.0' }),
  'app.js': 'oldMcp();\n',
};
export const migrated = {
  'package.json': manifest({ '@modelcontextprotocol/sdk': '^9.0.0' }),
  'app.js': 'newMcp();\n',
};
export const unrelated = { 'package.json': manifest({ express: '^5.0.0' }) };

export const markerOf = (item) => readMarker(item.body ?? '');

/** A bot whose middle runs in this process, without lockfiles or checks. `during` runs while it works. */
export function quickBot(during = () => {}) {
  return createBot(
    async (dir, options) => {
      const plan = await prepareMigration(dir, { ...options, lockfile: false, verify: false });
      during();
      return plan;
    },
    {
      review: (dir, options) => reviewFolder(dir, options),
      recheck: (checkouts, options) => recheckFollowUps(checkouts, { ...options, lockfile: false, verify: false }),
    },
  );
}

/** A local GitHub, and the app as a new process would run it on each call. */
export async function world(repos: Record<string, RepoSeed>) {
  const github = await startLocalGitHub({ repos });
  onTestFinished(() => github.stop());
  const warnings: string[] = [];
  const quiet = () => {};
  const log = { debug: quiet, info: quiet, warn: (_, message) => warnings.push(message), error: quiet };
  const defaults = () => ({ bot: quickBot(), mode: 'write' as Visit['mode'], log });

  async function run({ name = 'app', env = github.env, ...options }: Partial<RunOptions> & { name?; env? } = {}) {
    const repository = await getRepository(await signIn(env, 'acme', name), 'acme', name);
    if (!repository) throw new Error(`acme/${name} is missing`);
    return (await reconcileAll([repository], { ...defaults(), ...options }))[0];
  }

  return {
    github,
    warnings,
    run,
    async runAll(options: Partial<RunOptions> = {}, isChosen?) {
      const [access, settings] = [await signIn(github.env, 'acme'), { ...defaults(), ...options }];
      const repositories = await listRepositories(access, 'acme');
      const config = await readPolicy(settings, access, 'acme');
      const inventory = await takeInventory(repositories, config, settings);
      return reconcileOrganisation({ repositories, config, inventory }, settings, isChosen);
    },
    /** The writes of one more run. */
    async writesOfRun(options?) {
      const before = github.writes().length;
      await run(options);
      return github.writes().slice(before);
    },
  };
}

/** A world with the one repository acme/app. */
export async function single(files: RepoSeed['files'] = outdated, settings: RepoSeed = {}) {
  const made = await world({ 'acme/app': { files, ...settings } });
  return { ...made, repo: made.github.repo('acme/app') };
}

/** The same, after a first run. */
export async function opened(files?: RepoSeed['files'], settings?: RepoSeed) {
  const made = await single(files, settings);
  await made.run();
  return made;
}
