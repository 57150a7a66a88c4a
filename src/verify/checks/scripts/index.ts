import type { Finding } from '../../../../transforms/kit/migration.js';
import type { Check } from '../../check.js';
import { TYPE_ERROR_RULE } from '../types/index.js';

export const SCRIPTS_RULE = {
  id: 'scripts',
  title: "One of the repository's own scripts now fails",
  why: "The repository's build, type check, linter, format check and tests were run in a sandbox. This test or finding failed twice after the migration, and did not before it. What was already failing is not reported. Run that script to see it in full. Mend the code; where a test mocks or reaches into the old SDK, make it do the same with the new one, and keep what it asserts.",
};

export const scripts: Check = {
  name: 'scripts',
  heading: 'Scripts',
  noun: 'scripts',
  asProof: 'your scripts',
  ciStandsIn: true,
  whenNothingToCheck: 'no build, type check, linter, format check or tests were found; name any with `verify.scripts`',
  rules: () => [SCRIPTS_RULE],
  whyNotApplicable: ({ migrations }) =>
    migrations.some(({ migration }) => migration.ecosystem === 'npm') ? undefined : 'only npm scripts are run',
  whySkipped: ({ options }) => (options.verify && options.verify.scripts !== false ? undefined : 'turned off'),
  repeats: (finding, earlier) => /\bTS\d+\b/.test(finding.message) && isTypeErrorAt(finding, earlier),
  load: async () => (await import('./run.js')).runner,
};

/** A test that no longer compiles stands on its own line, and quotes the error's. */
function isTypeErrorAt({ file, line, message }: Finding, other: Finding): boolean {
  const isBlocking = other.severity === 'blocker' && other.rule.endsWith(`/${TYPE_ERROR_RULE.id}`);
  return (
    isBlocking && ((other.file === file && other.line === line) || message.includes(`${other.file}:${other.line}:`))
  );
}
