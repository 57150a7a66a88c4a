import manifest from '#package.json' with { type: 'json' };
import { registerCheck } from './commands/check/command.js';
import { registerDoctor } from './commands/doctor/command.js';
import { registerExplain } from './commands/explain/command.js';
import { reportFailure } from './commands/failure.js';
import { CliCommand } from './commands/help.js';
import { registerMigrate } from './commands/migrate/command.js';
import { registerProbe } from './commands/probe/command.js';
import { registerRegister } from './commands/register/command.js';
import { registerRun } from './commands/run/command.js';
import { registerScan } from './commands/scan/command.js';
import { registerServe } from './commands/serve/command.js';

const program = new CliCommand('sdkshift')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride()
  .examples(
    ['sdkshift scan', 'Say what is outdated in this folder'],
    ['sdkshift migrate --dry-run', 'Show what a migration would change'],
    ['sdkshift migrate', 'Migrate this folder in place'],
    ['sdkshift run --repo acme/tools', 'Open a pull request on GitHub'],
  );

registerMigrate(program);
registerScan(program);
registerRun(program);
registerServe(program);
registerRegister(program);
registerDoctor(program);
registerCheck(program);
registerProbe(program);
registerExplain(program);

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = reportFailure(error);
});

program.parseAsync().catch((error: unknown) => {
  process.exitCode = reportFailure(error);
});
