import { existsSync, readdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { findProgram } from '../../../sandbox/find-program.js';
import type { Command } from '../../../sandbox/run.js';
import { CannotInstall } from './cannot-install.js';

export interface Program {
  readonly command: Command;
  /** The folder that it is installed in. */
  readonly dir: string;
}

export function hostNpm(): Program {
  const beside = ['../lib/node_modules/npm/bin/npm-cli.js', 'node_modules/npm/bin/npm-cli.js'];
  const cli = [findProgram('npm'), ...beside.map((path) => join(dirname(process.execPath), path))]
    .map((path) => (path && existsSync(path) ? realpathSync(path) : ''))
    .find((path) => path.endsWith('npm-cli.js'));
  if (!cli) throw new CannotInstall('npm is not installed');
  return { dir: dirname(dirname(cli)), command: [process.execPath, cli] };
}

export function hostNpmKnows(setting: string): boolean {
  const definitions = join(hostNpm().dir, 'node_modules/@npmcli/config/lib/definitions/definitions.js');
  return existsSync(definitions) && readFileSync(definitions, 'utf8').includes(`'${setting}'`);
}

/** Does what pnpm's install script would: puts the binary that npm chose for this system in the place of `entry`. */
export function placeBinary(modules: string, entry: string, title: string): void {
  const scope = join(modules, '@pnpm');
  const binary = (existsSync(scope) ? readdirSync(scope).sort() : [])
    .map((name) => join(scope, name, basename(entry)))
    .find((path) => path !== entry && existsSync(path));
  if (!binary) throw new CannotInstall(`${title} has no build for the system that sdkshift runs on`);
  renameSync(binary, entry);
}
