import { type Command, InvalidArgumentError, Option } from 'commander';
import { commaList, examples } from '../help.js';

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

export function addOrgOptions(command: Command): Command {
  return command
    .option(
      '--org <name>',
      'every repository of an organisation or user',
      matching(/^[\w-]+$/, 'Give a name alone, such as acme.'),
    )
    .option('--match <globs>', 'with --org: only names that match; a leading ! excludes', commaList)
    .option('--topic <topics>', 'with --org: only repositories with one of these topics', commaList);
}

export function registerRun(program: Command): Command {
  const repo = new Option('--repo <owner/name>', 'one repository')
    .argParser(matching(/^[\w-]+\/(?!\.\.?$)[\w.-]+$/, 'Give it as OWNER/NAME, such as acme/tools.'))
    .conflicts(['org', 'match', 'topic']);
  return addOrgOptions(program.command('run').addOption(repo))
    .description('open, update and close migration pull requests on GitHub, then exit')
    .option('--dry-run', 'say what would be done and write nothing')
    .option('--limit <n>', 'open at most this many new pull requests and issues', count)
    .option('--json', 'print the outcomes as JSON')
    .addHelpText(
      'after',
      `\nSigns in with APP_ID and PRIVATE_KEY, or else GITHUB_TOKEN.\n${examples(
        ['sdkshift run --repo acme/tools --dry-run', 'See the pull request first'],
        ['sdkshift run --org acme --limit 10', 'Ten new pull requests; the rest wait'],
        ["sdkshift run --org acme --match 'mcp-*'", 'Only some repositories'],
      )}`,
    )
    .action(async (flags: RunFlags) => (await import('./action.js')).run(flags));
}

export function matching(pattern: RegExp, cure: string): (value: string) => string {
  return (value) => {
    if (!pattern.test(value)) throw new InvalidArgumentError(cure);
    return value;
  };
}

function count(value: string): number {
  return Number(matching(/^\d+$/, 'Give a whole number.')(value));
}
