import { isTestFile, type Tree } from '../../../../transforms/kit/migration.js';
import { quote, steady } from './excerpt.js';
import { AGGREGATES, kindOfName } from './find/names.js';
import { kindOfProgram } from './find/programs.js';
import type { Step } from './find/steps.js';
import type { StepRun } from './run-steps.js';

const NO_CONFIG =
  /ESLint couldn't find (?:a configuration file|an eslint\.config)|How would you like to configure ESLint/;
const LACKS_PACKAGE = /Cannot find package '[^']+' imported from \S*\/eslint\.config\.|ESLint couldn't find the plugin/;
const NO_NEXT_LINT = /Invalid project directory provided.*\blint$/;
const NO_TESTS = /^\s*(?:Error: )?No (?:tests|test files) found/;

/**
 * Why a step that ends in the same way on both sides checks nothing of the code for the repository's owner either, if
 * that is certain. Then it could have proved nothing, and holds nothing back. The reason follows the gate's name.
 */
export function whyDead(step: Step, runs: readonly StepRun[], tree: Tree): string | undefined {
  const { program, programs } = step;
  if (!program || programs.length > 1) return undefined;
  const allSay = (pattern: RegExp): boolean => runs.every(({ lines }) => lines.some((line) => pattern.test(line)));
  const kind = kindOfProgram(program);
  if (program.name === 'eslint' || (program.name === 'next' && kind === 'lint')) {
    const isUnconfigured = !tree.paths.some((path) => /(?:^|\/)(?:\.eslintrc|eslint\.config\.)[^/]*$/.test(path));
    if (allSay(NO_CONFIG) || (isUnconfigured && allSay(/\beslint: (?:command )?not found/)))
      return 'has no ESLint config to run with, so it checks nothing';
    if (allSay(LACKS_PACKAGE)) return 'has an ESLint config that needs a package which the project does not install';
    if (allSay(NO_NEXT_LINT)) return 'calls `next lint`, which this Next.js no longer has';
  }
  if (
    kind === 'test' &&
    allSay(NO_TESTS) &&
    !tree.paths.some((path) => isTestFile(path) && /\.[cm]?[jt]sx?$/.test(path))
  )
    return 'has no test file to run';
  const [before, after] = runs.map(({ lines }) => lines.map(steady).join('\n'));
  if (isChore(step) && before === after)
    return `fails as it did in ${quote(step.callers.at(-1)?.name ?? '', 60)}, which is no build, linter or test`;
  return undefined;
}

/** A script such as `check:links`, which a gate calls on its way. */
function isChore({ program, callers }: Step): boolean {
  const name = callers.at(-1)?.name;
  return Boolean(
    name &&
      program &&
      !kindOfProgram(program) &&
      !kindOfName(name) &&
      !AGGREGATES.includes(name) &&
      !/smoke/.test(name),
  );
}
