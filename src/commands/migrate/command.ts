import type { Command } from 'commander';
import { commaList, examples } from '../help.js';

export interface MigrateFlags {
  readonly dryRun?: boolean;
  readonly json?: boolean;
  readonly only?: readonly string[];
  readonly lockfile: boolean;
  readonly verify: boolean;
  readonly allowDirty?: boolean;
}

export function registerMigrate(program: Command): void {
  program
    .command('migrate')
    .description('migrate a folder in place')
    .argument('[dir]', 'the project or repository', '.')
    .option('--dry-run', 'print the diff and write nothing')
    .option('--json', 'print the report as JSON')
    .option('--only <ids>', 'run only these migrations, opt-in ones included', commaList)
    .option('--no-lockfile', 'leave lockfiles as they are')
    .option('--no-verify', 'skip the type check and the wire check')
    .option('--allow-dirty', 'run even if git shows uncommitted changes')
    .addHelpText(
      'after',
      examples(
        ['sdkshift migrate --dry-run', 'See the diff first'],
        ['sdkshift migrate ../server --only mcp-v2', 'One migration, in another folder'],
        ['sdkshift migrate --no-lockfile --no-verify', 'Rewrite only, with no network'],
      ),
    )
    .action(async (dir: string, flags: MigrateFlags) => (await import('./action.js')).migrate(dir, flags));
}
