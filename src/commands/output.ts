import picocolors from 'picocolors';
import type { Colors } from '../report/plain-text.js';

/** Colour on a terminal only, unless `NO_COLOR` or `FORCE_COLOR` says otherwise. */
export function stdoutColors(): Colors {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY === true && TERM !== 'dumb';
  return picocolors.createColors(wanted && !NO_COLOR);
}

/** GitHub Actions obeys a line of a log that starts with `::`, after any white space. */
const WORKFLOW_COMMAND = /^([^\S\n]*)::/gm;

/** For all output that may hold a repository's text. */
export function print(text: string, stream: NodeJS.WritableStream = process.stdout): void {
  stream.write(text.replace(WORKFLOW_COMMAND, '$1\\::'));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
