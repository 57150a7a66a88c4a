import { CommanderError } from 'commander';
import { printable } from '../report/plain-text.js';
import { messageOf, UsageError, UserError } from '../user-error.js';
import { print } from './output.js';

/** Tells the user what went wrong, once, and returns the exit code. */
export function reportFailure(error: unknown): number {
  // Commander has already printed its message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;

  const lines = [`error: ${messageOf(error)}`];
  if (process.env.SDKSHIFT_DEBUG && error instanceof Error) lines.push(error.stack ?? '');
  else if (!(error instanceof UserError)) lines.push('Run again with SDKSHIFT_DEBUG=1 to see where this happened.');
  print(`${printable(lines.join('\n'))}\n`, process.stderr);
  return error instanceof UsageError ? 2 : 1;
}
