import type { Command } from 'commander';
import { examples } from '../help.js';

export interface ScanFlags {
  readonly json?: boolean;
  readonly check?: boolean;
}

export function registerScan(program: Command): void {
  program
    .command('scan')
    .description('say what is outdated, and change nothing')
    .argument('[dir]', 'the project or repository (default: ".")')
    .option('--json', 'print the result as JSON')
    .option('--check', 'exit 1 if anything is outdated')
    .addHelpText(
      'after',
      examples(['sdkshift scan', 'This folder'], ['sdkshift scan --check', 'Fail a CI job while an old SDK is in use']),
    )
    .action(async (dir: string | undefined, flags: ScanFlags) =>
      (await import('./action.js')).scanFolder(dir ?? '.', flags),
    );
}
