import picocolors from 'picocolors';
import type { Colors } from '../report/plain-text.js';

/** Colour on a terminal only, unless `NO_COLOR` or `FORCE_COLOR` says otherwise. */
export function stdoutColors(): Colors {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY === true && TERM !== 'dumb';
  return picocolors.createColors(wanted && !NO_COLOR);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
