import type { CliCommand } from '../help.js';

export interface DoctorFlags {
  readonly env?: string;
  readonly json?: boolean;
}

export function registerDoctor(program: CliCommand): void {
  program
    .command('doctor')
    .description('check the credentials, permissions, database, package managers and sandbox')
    .option('--env <file>', 'read variables that are not set from this file')
    .option('--json', 'print the checks as JSON')
    .addHelpText('after', '\nRun it as the user, and with the environment, of `serve` or `run`.')
    .examples(['sdkshift doctor --env sdkshift.env', 'Check a newly registered app'])
    .action(async (flags: DoctorFlags) => (await import('./action.js')).doctor(flags));
}
