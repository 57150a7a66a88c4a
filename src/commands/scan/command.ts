import { UsageError } from '../../user-error.js';
import type { CliCommand } from '../help.js';
import { addOrgOptions, type OrgFlags } from '../run/command.js';

export interface ScanFlags extends OrgFlags {
  readonly check?: boolean;
  readonly csv?: boolean;
}

export function registerScan(program: CliCommand): void {
  addOrgOptions(program.command('scan'))
    .description('say what is outdated, and change nothing')
    .argument('[dir]', 'the project or repository (default: ".")')
    .option('--json', 'print the result as JSON')
    .option('--csv', 'with --org: print a row for each repository, for a spreadsheet')
    .option('--check', 'exit 1 if anything is outdated')
    .examples(
      ['sdkshift scan', 'This folder'],
      ['sdkshift scan --check', 'Fail a CI job while an old SDK is in use'],
      ['sdkshift scan --org acme', 'Every repository of acme, on GitHub'],
      ['sdkshift scan --org acme --csv', 'The same, for a spreadsheet'],
    )
    .action(async (dir: string | undefined, flags: ScanFlags) => {
      if (flags.org && dir) throw new UsageError('Give a folder or --org, not both.');
      if (flags.csv && flags.json) throw new UsageError('Give --csv or --json, not both.');
      if (flags.org) return (await import('./org.js')).scanOwner(flags.org, flags);
      if (flags.match || flags.topic) throw new UsageError('--match and --topic need --org.');
      if (flags.csv) throw new UsageError('--csv needs --org.');
      return (await import('./action.js')).scanFolder(dir ?? '.', flags);
    });
}
