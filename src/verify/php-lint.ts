import { tmpdir } from 'node:os';
import type { Finding, Tree } from '../../transforms/kit/migration.js';
import { counted } from '../report/plain-text.js';
import { findProgram } from '../sandbox/programs.js';
import { run } from '../sandbox/run.js';
import { type Outcome, skipped } from './outcome.js';
import { ruleId } from './rules.js';

export interface LintInput {
  readonly migrationId: string;
  readonly before: Tree;
  readonly after: Tree;
  readonly changed: readonly string[];
}

/** `php -l` on the rewritten files. It compiles and runs nothing, and proves too little for "Ready to merge". */
export async function lintPhp({ migrationId, before, after, changed }: LintInput): Promise<Outcome> {
  const files = changed.filter((path) => !/(?:^|\/)composer\.(?:json|lock)$/.test(path));
  if (files.length === 0) return skipped('no PHP file changed');
  const php = findProgram('php');
  if (!php) return skipped('PHP is not installed where sdkshift ran');

  const findings: Finding[] = [];
  let unchecked = 0;
  for (const file of files) {
    const fault = await faultIn(php, after.read(file));
    if (!fault) continue;
    // What this PHP already rejected, such as newer syntax, is not the migration's doing.
    if (await faultIn(php, before.read(file))) unchecked++;
    else findings.push({ rule: ruleId(migrationId, 'type-error'), severity: 'blocker', file, ...fault });
  }
  if (findings.length > 0)
    return { status: 'failed', detail: `\`php -l\` rejects ${counted(findings.length, 'file')}`, findings };
  if (unchecked > 0)
    return skipped(`the installed PHP could not compile ${counted(unchecked, 'file')} before the migration either`);
  return { status: 'passed', detail: `\`php -l\` accepts ${counted(files.length, 'changed file')}`, partial: true };
}

async function faultIn(php: string, input = ''): Promise<Pick<Finding, 'line' | 'message'> | undefined> {
  const { ok, output } = await run([php, '-n', '-l'], { cwd: tmpdir(), input, timeoutMs: 60_000 });
  const [, cause = 'it does not compile', line = 1] =
    /error:\s+(.*) in Standard input code on line (\d+)/.exec(output) ?? [];
  return ok ? undefined : { line: Number(line), message: `PHP rejects the migrated file: ${cause}.` };
}
