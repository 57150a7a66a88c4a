import { InvalidArgumentError } from 'commander';
import { columns } from '../report/plain-text.js';

/** The closing section of a command's help, from pairs of a command line and what it does. */
export function examples(...pairs: readonly (readonly [string, string])[]): string {
  return ['', 'Examples:', ...columns(pairs).map((line) => `  ${line}`)].join('\n');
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
