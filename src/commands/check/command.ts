import { Option } from 'commander';
import { type CliCommand, commaList } from '../help.js';

export interface CheckFlags {
  readonly json?: boolean;
  readonly sarif?: boolean;
  readonly only?: readonly string[];
}

export function registerCheck(program: CliCommand): void {
  program
    .command('check')
    .description('find old-SDK code and lasting hazards in packages that have moved; exit 1 on a blocker')
    .argument('[dir]', 'the project or repository', '.')
    .option('--json', 'print the findings as JSON')
    .addOption(new Option('--sarif', 'print the findings as SARIF, for code scanning').conflicts('json'))
    .option('--only <ids>', 'check against these migrations only, separated by commas', commaList)
    .option('--no-sandbox', "as for migrate; finding old code runs none of the folder's own")
    .examples(
      ['sdkshift check', 'Fail a CI job when old-SDK code comes back'],
      ['sdkshift check --sarif > sdkshift.sarif', 'Write the findings for code scanning'],
    )
    .action(async (dir: string, flags: CheckFlags) => (await import('./action.js')).check(dir, flags));
}
