import { dirname, join } from 'node:path';
import type { Command, Environment } from '../../../sandbox/run.js';
import type { Tools } from '../../../sandbox/shell/shell.js';
import type { Manager } from './managers.js';
import { hostNpm } from './programs.js';
import { programOf } from './run-manager.js';
import type { ScratchCopy } from './scratch-copy.js';

/** pnpm would otherwise fetch the release that the project names, or install before it runs a script. */
const PNPM_FLAGS = ['manage-package-manager-versions', 'package-manager-strict', 'verify-deps-before-run'].map(
  (setting) => `--config.${setting}=false`,
);

const ENVIRONMENTS: Partial<Record<Manager['family'], Environment>> = {
  yarn: { YARN_IGNORE_PATH: '1', YARN_IGNORE_ENGINES: 'true' },
  // The project's own settings may name plugins and Plug'n'Play, and it was installed with neither.
  berry: {
    YARN_IGNORE_PATH: '1',
    YARN_RC_FILENAME: '.no-yarnrc.yml',
    YARN_NODE_LINKER: 'node-modules',
    YARN_ENABLE_NETWORK: '0',
    YARN_ENABLE_TELEMETRY: '0',
  },
};

/** npm, npx and these managers, to run a project's scripts with no registry and none of the operator's settings. */
export async function offlineTools(copy: ScratchCopy, managers: readonly Manager[]): Promise<Tools> {
  const npm = hostNpm();
  const npx: Command = [process.execPath, join(dirname(npm.command[1] ?? ''), 'npx-cli.js')];
  const commands: Record<string, Command> = { npm: npm.command, npx };
  const dirs = new Set([npm.dir]);
  let env: Environment = { npm_config_offline: 'true', npm_config_update_notifier: 'false', DO_NOT_TRACK: '1' };
  for (const manager of managers) {
    const { command, dir } = await programOf(copy, manager);
    const byFamily: Record<Manager['family'], Record<string, Command>> = {
      npm: {},
      pnpm: { pnpm: [...command, ...PNPM_FLAGS] },
      yarn: { yarn: command },
      berry: { yarn: command },
      bun: { bun: command, bunx: [...command, 'x'] },
    };
    Object.assign(commands, byFamily[manager.family]);
    dirs.add(dir);
    env = { ...env, ...ENVIRONMENTS[manager.family] };
  }
  return { commands, dirs: [...dirs], env };
}
