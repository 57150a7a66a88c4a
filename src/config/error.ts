import { UserError } from '../user-error.js';

export interface ConfigProblem {
  readonly line: number;
  /** Dotted, such as `verify.command`. Absent when the whole file is at fault. */
  readonly key?: string;
  readonly message: string;
}

export class ConfigError extends UserError {
  constructor(
    readonly source: string,
    readonly problems: readonly ConfigProblem[],
  ) {
    super(problems.map(({ line, key, message }) => `${source}:${line}: ${key ? `${key} ` : ''}${message}`).join('\n'));
  }
}
