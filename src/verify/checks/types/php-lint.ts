import { tmpdir } from 'node:os';
import type { Finding } from '../../../../transforms/kit/migration.js';
import { counted } from '../../../report/plain-text.js';
import type { MigrationReport } from '../../../report/report.js';
import { findProgram } from '../../../sandbox/find-program.js';
import { run } from '../../../sandbox/run.js';
import type { CheckContext } from '../../check.js';
import { notApplicable, type Outcome, skipped } from '../../outcome.js';
import { TYPE_ERROR_RULE } from './index.js';

/** `php -l` on the rewritten files. It compiles and runs nothing, and proves too little for "Ready to merge". */
export async function lintPhp(
  { before, after, migrations }: CheckContext,
  { id, changedFiles }: MigrationReport,
): Promise<Outcome> {
  const files = changedFiles.filter((path) => !/(?:^|\/)composer\.(?:json|lock)$/.test(path));
  if (files.length === 0) return notApplicable('no PHP file changed');
  const php = findProgram('php');
  if (!php) return skipped('PHP is not installed where sdkshift ran');

  const findings: Finding[] = [];
  let unchecked = 0;
  for (const file of files) {
    const error = await syntaxErrorIn(php, after.read(file));
    if (!error) continue;
    // What this PHP already rejected, such as newer syntax, is not the migration's doing.
    if (await syntaxErrorIn(php, before.read(file))) unchecked++;
    else findings.push({ rule: `${id}/${TYPE_ERROR_RULE.id}`, severity: 'blocker', file, ...error });
  }
  if (findings.length > 0)
    return { status: 'failed', detail: `\`php -l\` rejects ${counted(findings.length, 'file')}`, findings };
  if (unchecked > 0)
    return skipped(`the installed PHP could not compile ${counted(unchecked, 'file')} before the migration either`);
  // What other checks prove of JavaScript in the same run must not pass for proof of the PHP.
  const isAlone = migrations.every(({ migration }) => migration.ecosystem === 'composer');
  const detail = `\`php -l\` accepts ${counted(files.length, 'changed file')}`;
  return { status: 'passed', detail, partial: true, notApplicable: isAlone };
}

async function syntaxErrorIn(php: string, input = ''): Promise<Pick<Finding, 'line' | 'message'> | undefined> {
  const { ok, output } = await run([php, '-n', '-l'], { cwd: tmpdir(), input, timeoutMs: 60_000 });
  const [, cause = 'it does not compile', line = 1] =
    /error:\s+(.*) in Standard input code on line (\d+)/.exec(output) ?? [];
  return ok ? undefined : { line: Number(line), message: `PHP rejects the migrated file: ${cause}.` };
}
