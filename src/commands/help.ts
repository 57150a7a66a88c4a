import { Command, InvalidArgumentError } from 'commander';
import { columns, indented } from '../report/plain-text.js';

type Pair = readonly [string, string];

/** A command whose help, like that of its subcommands, can end in sections of two columns. */
export class CliCommand extends Command {
  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  helpSection(title: string, pairs: readonly Pair[]): this {
    return this.addHelpText('after', ['', ...indented(`${title}:`, columns(pairs))].join('\n'));
  }

  /** From pairs of a command line and what it does. */
  examples(...pairs: readonly Pair[]): this {
    return this.helpSection('Examples', pairs);
  }
}

/** Parses a flag that takes `a,b` and may be given more than once. */
export function commaList(value: string, earlier: readonly string[] = []): string[] {
  const items = value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError('Give at least one value.');
  return [...earlier, ...items];
}
