import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../user-error.js';
import type { MigrateOptions } from '../options.js';
import { localOptions } from '../select.js';

export interface BranchSettings {
  readonly options: MigrateOptions;
  /** What became of each change. Plain text, in which backticks mark code. */
  readonly notices: readonly string[];
}

const USED_LATER = ['lockfile', 'ignorePaths', 'ignoreRules'] as const;

/**
 * `options`, with the `verify` of a branch that has changed it: the checks run the branch's code anyway, in the sandbox.
 * The other settings decided what was migrated, so they count only once the base has them.
 */
export async function withBranchSettings(
  options: MigrateOptions,
  baseDir: string,
  headDir: string,
): Promise<BranchSettings> {
  const read = (dir: string): Promise<MigrateOptions | UserError> =>
    localOptions(dir).catch((error: unknown) => (error instanceof UserError ? error : Promise.reject(error)));
  const [base, head] = [await read(baseDir), await read(headDir)];
  if (head instanceof UserError) {
    const isNews = !(base instanceof UserError) || base.message !== head.message;
    return {
      options,
      notices: isNews ? [`The config on this branch is not used, as it is invalid. ${head.message}`] : [],
    };
  }
  const before = base instanceof UserError ? options : base;
  const unused = [
    ...USED_LATER.filter((key) => !isDeepStrictEqual(before[key], head[key])),
    ...Object.keys(head.settings).filter((key) => before.settings[key] !== head.settings[key]),
  ].map((key) => `\`${key}\``);
  const notices = unused.map(
    (key) => `${key} is changed on this branch, and is not used until the default branch has it.`,
  );
  if (isDeepStrictEqual(before.verify, head.verify)) return { options, notices };
  if (!options.verify) {
    return {
      options,
      notices: [
        '`verify` is changed on this branch, and is not used: the checks are turned off for its base.',
        ...notices,
      ],
    };
  }
  return {
    options: { ...options, verify: head.verify },
    notices: ['The checks ran with the `verify` setting of this branch.', ...notices],
  };
}
