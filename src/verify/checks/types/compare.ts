import type { Finding } from '../../../../transforms/kit/migration.js';
import { groupBy } from '../../../group-by.js';
import { counted } from '../../../report/plain-text.js';
import type { InstalledProject, ProjectContext } from '../../check.js';
import { migrationNamedIn, notApplicable, type Outcome, skipped } from '../../outcome.js';
import { TYPE_ERROR_RULE } from './index.js';
import type { CompileError } from './job.js';
import { comesFromMissing } from './knock-on.js';
import { type Findings, sessionOf } from './session.js';

/** The type errors that the migration added, judged as the repository would. */
export async function compareTypes(context: InstalledProject): Promise<Outcome> {
  const session = sessionOf(context);
  try {
    const found = await session.check(context, { aside: true });
    if (typeof found === 'string') return skipped(found);
    const missing = context.installs.after?.missing ?? [];
    return outcomeOf(context, { ...found, added: found.added.filter((error) => !comesFromMissing(error, missing)) });
  } finally {
    session.end();
  }
}

function outcomeOf(context: ProjectContext, { checked, resolved, errors, added }: Findings): Outcome {
  const blocking = added.filter(({ standing, breaks }) => breaks || standing === 'gated');
  const doubtful = added.filter(({ standing, breaks }) => !breaks && standing === 'unchecked');
  const aside = added.filter(({ standing, breaks }) => !breaks && standing === 'aside');
  const findings = [
    ...findingsOf(context, blocking, 'blocker'),
    ...findingsOf(
      context,
      doubtful,
      'check',
      ' None of your scripts checks types: see that it is harmless at run time.',
    ),
    ...findingsOf(context, aside.slice(0, 1), 'info').map((finding) => ({
      ...finding,
      message: `Your editor may show ${tally(aside)} whose types none of your scripts checks. The first: ${finding.message}`,
    })),
  ];
  if (blocking.length > 0) return { status: 'failed', detail: tally(blocking), findings };
  if (checked.length + resolved.length === 0) return notApplicable('there is no source file to check');

  const others = [...doubtful, ...aside];
  const clean = checked.length - new Set(others.map(({ file }) => file)).size;
  const old = errors.length - added.length;
  const clauses = [
    clean > 0 && `no new error in ${counted(clean, 'file')}`,
    others.length > 0 && `${tally(others)} that your scripts do not check`,
    old > 0 && `${counted(old, 'error was', 'errors were')} there before`,
    resolved.length > 0 && `only imports were resolved in ${counted(resolved.length, 'file')} without types`,
  ];
  const components = context.members.flatMap(({ files }) =>
    files.filter((path) => /\.(?:vue|svelte|astro)$/.test(path)),
  );
  const partial = checked.length === 0 || [...resolved, ...components].some((path) => context.changed.includes(path));
  // Files without types leave nothing more for this check to prove, so another check's pass is enough for them.
  return { status: 'passed', detail: clauses.filter(Boolean).join(', '), partial, notApplicable: partial, findings };
}

function tally(errors: readonly CompileError[]): string {
  return `${counted(errors.length, 'new error')} in ${counted(new Set(errors.map(({ file }) => file)).size, 'file')}`;
}

/** The id of the migration that work in a file is put down to. */
export function migrationAt({ before, migrations, members }: ProjectContext, file: string): string {
  const manifest = members.find(({ files }) => files.includes(file))?.manifest ?? '';
  return migrationNamedIn(migrations, before.read(file), before.read(manifest));
}

/** One for each line: what follows the first error on a line is mostly its echo. */
function findingsOf(
  context: ProjectContext,
  errors: readonly CompileError[],
  severity: Finding['severity'],
  advice = '',
): Finding[] {
  return groupBy(errors, ({ file, line }) => `${line} ${file}`).map(([{ file, line, code, message }]) => ({
    rule: `${migrationAt(context, file)}/${TYPE_ERROR_RULE.id}`,
    severity,
    file,
    line,
    message: `TS${code}: ${message}${advice}`,
  }));
}
