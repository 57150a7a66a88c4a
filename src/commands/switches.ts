import type { MigrateOptions } from '../migrate/options.js';

/** Those of `migrate` and `check` that turn a check or the sandbox off. */
export interface CheckSwitches {
  readonly lockfile: boolean;
  readonly verify: boolean;
  readonly sandbox: boolean;
}

export function withSwitches(options: MigrateOptions, flags: CheckSwitches): MigrateOptions {
  return {
    ...options,
    lockfile: flags.lockfile && options.lockfile,
    verify: flags.verify && options.verify,
    noSandbox: flags.sandbox ? 'offered' : 'chosen',
  };
}
