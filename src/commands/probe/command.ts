import { InvalidArgumentError } from 'commander';
import { PROBE } from '../../../transforms/command-line.js';
import type { CliCommand } from '../help.js';

export interface ProbeFlags {
  readonly header?: readonly string[];
  /** In seconds. */
  readonly timeout: number;
  readonly json?: boolean;
}

const LONGEST_TIMEOUT = 600;

function seconds(value: string): number {
  const parsed = Number(value);
  if (parsed > 0 && parsed <= LONGEST_TIMEOUT) return parsed;
  throw new InvalidArgumentError(`Give a number of seconds, up to ${LONGEST_TIMEOUT}.`);
}

export function registerProbe(program: CliCommand): void {
  program
    .command('probe')
    .description(PROBE.description)
    .usage('[options] <url> | [options] -- <command...>')
    .argument('<target...>', "the server's URL, or after -- the command that starts it on stdio")
    .option(
      '-H, --header <"name: value">',
      'send a header with every request (repeatable)',
      (value: string, earlier: readonly string[] = []) => [...earlier, value],
    )
    .option('--timeout <seconds>', 'how long to wait for each answer', seconds, 15)
    .option('--json', 'print the result as JSON')
    .examples(
      [`sdkshift probe ${PROBE.sampleUrl}`, 'A server on HTTP'],
      ['sdkshift probe URL -H "Authorization: Bearer $TOKEN"', 'One that wants credentials'],
      ['sdkshift probe -- node dist/index.js', 'A server on stdio'],
    )
    .action(async (target: string[], flags: ProbeFlags) =>
      (await import('./action.js')).probe(target, process.argv.includes('--'), flags),
    );
}
