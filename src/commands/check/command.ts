import { InvalidArgumentError, Option } from 'commander';
import { type CliCommand, commaList } from '../help.js';
import type { CheckSwitches } from '../switches.js';

export interface CheckFlags extends CheckSwitches {
  readonly json?: boolean;
  readonly sarif?: boolean;
  readonly only?: readonly string[];
  readonly fix?: boolean;
  readonly base?: string;
  readonly brief?: boolean;
  readonly library?: readonly string[];
}

export function registerCheck(program: CliCommand): void {
  program
    .command('check')
    .description('find old-SDK code and lasting hazards in packages that have moved; exit 1 on a blocker')
    .argument('[dir]', 'the project or repository', '.')
    .option('--fix', 'first migrate what is left, and check the result')
    .option('--base <commit>', 'give the verdict on a migration that began at this commit, as its pull request would')
    .addOption(
      new Option('--brief', 'with --base, print what is left as a brief to hand over').conflicts(['json', 'sarif']),
    )
    .option('--library <releases>', "with --base, the organisation's libraries that the pull request raises", releases)
    .option('--json', 'print the findings as JSON')
    .addOption(new Option('--sarif', 'print the findings as SARIF, for code scanning').conflicts('json'))
    .option('--only <ids>', 'check against these migrations only, separated by commas', commaList)
    .option('--no-lockfile', 'with --fix or --base, as for migrate')
    .option('--no-verify', 'with --fix or --base, as for migrate')
    .option('--no-sandbox', "with --fix or --base, as for migrate; alone, check runs none of the folder's code")
    .examples(
      ['sdkshift check', 'Fail a CI job when old-SDK code comes back'],
      ['sdkshift check --fix', 'Finish a half-migrated folder'],
      ['sdkshift check --base origin/main', 'On the branch of a migration, see what is left'],
      ['sdkshift check --sarif > sdkshift.sarif', 'Write the findings for code scanning'],
    )
    .action(async (dir: string, flags: CheckFlags) => (await import('./action.js')).check(dir, flags));
}

function releases(value: string): string[] {
  const list = commaList(value);
  if (list.every((each) => /.@\d+\.\d+\.\d+$/.test(each))) return list;
  throw new InvalidArgumentError('Give each as NAME@VERSION, such as @acme/kit@2.0.0.');
}
