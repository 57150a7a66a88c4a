import { CommanderError } from 'commander';
import { UsageError } from '../../user-error.js';
import { CliCommand } from '../help.js';
import { type RunFlags, registerRun } from '../run/command.js';

const valued = ['repo', 'org', 'match', 'topic', 'limit'];

/** The inputs are the flags of `run`, and its parser checks them. Joined by `=`, no value can pass for a flag. */
export function readInputs(env: NodeJS.ProcessEnv): RunFlags {
  // A list may also be written one item a line.
  const input = (name: string): string => env[`INPUT_${name.toUpperCase()}`]?.trim().replace(/\s*\n\s*/g, ',') ?? '';
  const args = valued.filter(input).map((name) => `--${name}=${input(name)}`);
  if (!input('repo') && !input('org')) args.push(`--repo=${env.GITHUB_REPOSITORY ?? ''}`);
  // Read as false, a mistyped `dry-run` would write.
  if (!/^(true|false|)$/i.test(input('dry_run'))) throw new UsageError('The input `dry-run` must be true or false.');
  if (/true/i.test(input('dry_run'))) args.push('--dry-run');

  const program = new CliCommand().exitOverride().configureOutput({ writeErr: () => {} });
  const run = registerRun(program).action(() => {});
  try {
    return run.parse(args, { from: 'user' }).opts<RunFlags>();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    throw new UsageError(error.message.replace(/^error: /, '').replace(/option '--(\w+)[^']*'/g, 'input `$1`'));
  }
}
