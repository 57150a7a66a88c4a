import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from '../../sandbox/run.js';
import { writePrograms } from '../../sandbox/shell/shell.js';

/** Enough for a server that only sees whether the program is there. */
const STAND_IN = 'case "$1" in -v|-V|--version|version) echo 1.0.0 ;; *) exit 1 ;; esac';
const NPX = 'while [ "$1" = -y ] || [ "$1" = --yes ]; do shift; done\nexec "$@"';

/**
 * Makes a folder for a server's PATH, with stand-ins for the named programs. An agent may also start its own tools with
 * `npx tsx tools.ts`, where the install has no programs, and npx no registry.
 */
export function writeCommands(parent: string, tsx: Command, standIns: readonly string[] = []): string {
  const dir = mkdtempSync(join(parent, 'commands-'));
  writePrograms(dir, { ...Object.fromEntries(standIns.map((name) => [name, STAND_IN])), tsx, npx: NPX });
  return dir;
}
