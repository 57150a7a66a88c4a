import { InvalidArgumentError, Option } from 'commander';
import { SAMPLE } from '../../../transforms/command-line.js';
import { type CliCommand, commaList } from '../help.js';

export interface OrgFlags {
  readonly org?: string;
  readonly match?: readonly string[];
  readonly topic?: readonly string[];
  readonly json?: boolean;
}

export interface RunFlags extends OrgFlags {
  readonly repo?: string;
  readonly dryRun?: boolean;
  readonly limit?: number;
}

export const ownerName = matching(/^[\w-]+$/, 'Give a name alone, such as acme.');

export function addOrgOptions(command: CliCommand): CliCommand {
  return command
    .option('--org <name>', 'every repository of an organisation or user', ownerName)
    .option('--match <globs>', 'with --org: only names that match; a leading ! excludes', commaList)
    .option('--topic <topics>', 'with --org: only repositories with one of these topics', commaList);
}

export function registerRun(program: CliCommand): CliCommand {
  const repo = new Option('--repo <owner/name>', 'one repository')
    .argParser(matching(/^[\w-]+\/(?!\.\.?$)[\w.-]+$/, 'Give it as OWNER/NAME, such as acme/tools.'))
    .conflicts(['org', 'match', 'topic']);
  return addOrgOptions(program.command('run').addOption(repo))
    .description('open, update and close migration pull requests on GitHub, then exit')
    .option('--dry-run', 'say what would be done and write nothing')
    .option('--limit <n>', 'open at most this many new pull requests and issues', count)
    .option('--json', 'print the outcomes as JSON')
    .addHelpText('after', '\nSigns in with APP_ID and PRIVATE_KEY, or else GITHUB_TOKEN.')
    .examples(
      ['sdkshift run --repo acme/tools --dry-run', 'See the pull request first'],
      ['sdkshift run --org acme --limit 10', 'Ten new pull requests; the rest wait'],
      [`sdkshift run --org acme --match '${SAMPLE.repositories}'`, 'Only some repositories'],
    )
    .action(async (flags: RunFlags) => (await import('./action.js')).run(flags));
}

function matching(pattern: RegExp, cure: string): (value: string) => string {
  return (value) => {
    if (!pattern.test(value)) throw new InvalidArgumentError(cure);
    return value;
  };
}

function count(value: string): number {
  return Number(matching(/^\d+$/, 'Give a whole number.')(value));
}
