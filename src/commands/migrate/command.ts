import { Option } from 'commander';
import { SAMPLE } from '../../../transforms/command-line.js';
import { type CliCommand, commaList } from '../help.js';
import type { CheckSwitches } from '../switches.js';

export interface MigrateFlags extends CheckSwitches {
  readonly dryRun?: boolean;
  readonly json?: boolean;
  readonly only?: readonly string[];
  readonly brief?: boolean;
  readonly allowDirty?: boolean;
}

export function registerMigrate(program: CliCommand): void {
  program
    .command('migrate')
    .description('migrate a folder in place')
    .argument('[dir]', 'the project or repository', '.')
    .option('--dry-run', 'print the diff and write nothing')
    .option('--json', 'print the report as JSON')
    .addOption(
      new Option('--brief', 'print what is left as a brief for a colleague or a coding agent').conflicts([
        'json',
        'dryRun',
      ]),
    )
    .option('--only <ids>', 'run only these migrations, opt-in ones included', commaList)
    .option('--no-lockfile', 'leave lockfiles as they are')
    .option('--no-verify', 'skip the type, scripts and wire checks')
    .option('--no-sandbox', "run the folder's scripts, formatter and server unconfined, in a scratch copy")
    .option('--allow-dirty', 'run even if git shows uncommitted changes')
    .examples(
      ['sdkshift migrate --dry-run', 'See the diff first'],
      [`sdkshift migrate ../server --only ${SAMPLE.migration}`, 'One migration, in another folder'],
      ['sdkshift migrate --no-lockfile --no-verify', 'Rewrite only, with no network'],
    )
    .action(async (dir: string, flags: MigrateFlags) => (await import('./action.js')).migrate(dir, flags));
}
