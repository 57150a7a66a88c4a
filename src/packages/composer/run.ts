import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { type Mount, openSandbox, readMounts } from '../../sandbox/bubblewrap.js';
import { findProgram } from '../../sandbox/find-program.js';
import { proxyVariables, withGateway } from '../../sandbox/gateway.js';
import { type Command, type RunResult, run } from '../../sandbox/run.js';
import { routesTo } from '../routes.js';
import type { ComposerSettings } from './settings.js';

export interface Programs {
  readonly composer: string;
  readonly php: string;
}

export interface ComposerRun extends RunResult {
  /** The hosts that Composer asked for and was refused. */
  readonly refused: ReadonlySet<string>;
  readonly unanswered: ReadonlyMap<string, string>;
}

/** Where distributions and the official image say which extensions PHP loads. */
const PHP_SETTINGS = ['/etc/php', '/etc/php.ini', '/etc/php.d', '/usr/local/etc/php', '/etc/ssl/openssl.cnf'];
const TIMEOUT_MS = 5 * 60_000;

export function findComposer(): Programs | undefined {
  const [composer, php] = [findProgram('composer'), findProgram('php')];
  return composer && php ? { composer, php } : undefined;
}

/** Runs Composer in a scratch folder: behind the gateway, and in the sandbox wherever it can start there. */
export async function runComposer(
  { composer, php }: Programs,
  args: readonly string[],
  cwd: string,
  settings: ComposerSettings,
): Promise<ComposerRun> {
  const home = join(cwd, 'home');
  await mkdir(home);
  for (const [name, content] of Object.entries(settings.home))
    await writeFile(join(home, name), JSON.stringify(content));

  const needed = [composer, php, ...PHP_SETTINGS, ...settings.paths].filter((path) => existsSync(path));
  const mounts: Mount[] = [...readMounts(needed), { kind: 'write', path: cwd }];
  const sandbox = await openSandbox();
  const confined = (command: Command): Command =>
    typeof sandbox === 'string' ? command : sandbox.confine(command, { mounts, cwd, network: true });

  return withGateway(routesTo(settings.registries), async ({ url, refused, unanswered }) => {
    const PATH = [dirname(php), '/usr/bin', '/bin'].join(delimiter);
    const own = { PATH, HOME: home, COMPOSER_HOME: home, COMPOSER_ALLOW_SUPERUSER: '1' };
    const options = { cwd, env: { ...settings.env, ...proxyVariables(url), ...own }, timeoutMs: TIMEOUT_MS };
    // A PHP outside the system's folders lacks its libraries in the sandbox. The trial reads none of the project.
    const trial = await run(confined([composer, '--version', '--no-plugins', '--working-dir', home]), options);
    const command: Command = [composer, ...args];
    return { ...(await run(trial.ok ? confined(command) : command, options)), refused, unanswered };
  });
}
