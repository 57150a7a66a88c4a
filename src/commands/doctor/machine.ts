import { tmpdir } from 'node:os';
import semver from 'semver';
import { SAMPLE } from '../../../transforms/command-line.js';
import { readOperatorSettings } from '../../packages/npm/install/operator-settings.js';
import { tryRegistry } from '../../packages/npm/install/run-manager.js';
import { openSandbox } from '../../sandbox/bubblewrap.js';
import { findProgram } from '../../sandbox/find-program.js';
import { run } from '../../sandbox/run.js';
import { messageOf } from '../../user-error.js';
import { readDatabaseUrl } from '../serve/settings.js';
import { type Diagnosis, failed, ok, warning } from './diagnosis.js';

/** The first that merges without a work tree, which is how a branch is compared with its base. */
const oldestGit = '2.38.0';

export async function checkDatabase(env: NodeJS.ProcessEnv): Promise<Diagnosis> {
  const url = readDatabaseUrl(env);
  if (!url) return ok('database', 'None, which is right for one machine');
  const { inspectDatabase } = await import('../../bot/queue/postgres/database.js');
  return ok('database', await inspectDatabase(url));
}

export async function checkGit(): Promise<Diagnosis> {
  const version = await versionOf('git');
  if (!version) return failed('git', 'Not installed. Install git and put it on the PATH.');
  if (semver.lt(version, oldestGit)) return failed('git', `${version} is too old. Install ${oldestGit} or later.`);
  return ok('git', version);
}

export async function checkNpm(): Promise<Diagnosis> {
  const fault = await tryRegistry(SAMPLE.package).catch(messageOf);
  if (fault) return failed('npm', `A trial failed: ${fault}. Check npm, the network, and the registry in ~/.npmrc.`);
  return ok(
    'npm',
    `Reaches ${new URL(readOperatorSettings().registry).host}, where pnpm, Yarn and Bun are fetched when needed`,
  );
}

export async function checkComposer(): Promise<Diagnosis> {
  const php = await versionOf('php');
  if (php && findProgram('composer')) return ok('composer', `Installed, with PHP ${php}`);
  return warning(
    'composer',
    'Without PHP and Composer, composer.lock is left to a person. For PHP projects, install both.',
  );
}

export async function checkSandbox(): Promise<Diagnosis> {
  const sandbox = await openSandbox();
  if (typeof sandbox !== 'string') return ok('sandbox', 'bubblewrap starts');
  return warning(
    'sandbox',
    `A repository's scripts, formatter and server will not be run: ${sandbox}. For a folder that you trust, \`sdkshift migrate --no-sandbox\` runs them.`,
  );
}

async function versionOf(name: string): Promise<string | undefined> {
  const program = findProgram(name);
  if (!program) return undefined;
  const { stdout } = await run([program, '--version'], { cwd: tmpdir(), timeoutMs: 60_000 });
  return semver.coerce(stdout)?.version;
}
