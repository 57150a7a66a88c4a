import { createRequire } from 'node:module';
import type { Finding } from '../../../../transforms/kit/migration.js';
import { ancestors, dirOf, isInside, SCRIPT } from '../../../packages/paths.js';
import { counted, shortened } from '../../../report/plain-text.js';
import { run } from '../../../sandbox/run.js';
import type { InstalledProject, ProjectContext } from '../../check.js';
import { migrationNamedIn, notApplicable, type Outcome, skipped } from '../../outcome.js';
import { TYPE_ERROR_RULE } from './index.js';
import type { CompileError, TypeJob, TypeReport } from './job.js';
import { newErrors } from './new-errors.js';

const TIMEOUT_MS = 4 * 60_000;
const MESSAGE_LENGTH = 420;

/** Type-checks the migrated side. The old side is checked only in the files that turn out to have errors. */
export async function compareTypes(
  context: ProjectContext & Pick<InstalledProject, 'withInstalled'>,
  isExcused: (error: CompileError) => boolean = () => false,
): Promise<Outcome> {
  const job = jobFor(context);
  const after = await context.withInstalled('after', (root) => runJob({ ...job, root }));
  if (typeof after === 'string') return skipped(after);
  if (after.errors.length === 0) return outcomeOf(context, after, []);

  const only = [...new Set(after.errors.map(({ file }) => file))];
  const before = await context.withInstalled('before', (root) => runJob({ ...job, root, only }));
  if (typeof before === 'string') return skipped(`on the code as it was, ${before}`);
  const added = newErrors(before.errors, after.errors).filter((error) => !isExcused(error));
  return outcomeOf(context, after, added);
}

function jobFor({ after, changed, migrations, members, libraries }: ProjectContext): Omit<TypeJob, 'root'> {
  const own = new Set(members.flatMap(({ files }) => files));
  const files = [...own].filter((path) => SCRIPT.test(path));
  const names = [...new Set([...libraries, ...migrations.map(({ migration }) => migration.detects.name)])];
  const usesLibrary = (path: string): boolean => {
    const text = after.read(path) ?? '';
    return names.some((name) => text.includes(`'${name}`) || text.includes(`"${name}`)) && !after.locked(path);
  };
  const rank = (path: string): number => (path.endsWith('tsconfig.json') ? 0 : 1000) - ancestors(dirOf(path)).length;
  return {
    files,
    libraries: names,
    required: files.filter((path) => (changed.includes(path) && !after.locked(path)) || usesLibrary(path)),
    tsconfigs: after.paths
      .filter((path) => /(?:^|\/)tsconfig(?:\.[\w.-]+)?\.json$/.test(path))
      .filter((path) => own.has(path) || members.some(({ dir }) => isInside(dir, dirOf(path))))
      .sort((a, b) => rank(a) - rank(b)),
  };
}

/** The report, or why there is none. */
async function runJob(job: TypeJob): Promise<TypeReport | string> {
  const worker = createRequire(import.meta.url).resolve('#type-checker');
  const options = { cwd: job.root, input: JSON.stringify(job), timeoutMs: TIMEOUT_MS };
  const { ok, stdout, output, stopped } = await run([process.execPath, worker], options);
  if (ok) return JSON.parse(stdout);
  return `the type checker ${stopped ?? `crashed (${/^\w*Error\b/m.exec(output)?.[0] ?? 'no message'})`}`;
}

function outcomeOf(context: ProjectContext, report: TypeReport, added: readonly CompileError[]): Outcome {
  const { checked, resolved, errors } = report;
  if (added.length > 0) {
    const files = new Set(added.map(({ file }) => file)).size;
    const detail = `${counted(added.length, 'new error')} in ${counted(files, 'file')}`;
    return { status: 'failed', detail, findings: findingsOf(context, added) };
  }
  if (checked.length + resolved.length === 0) return notApplicable('there is no source file to check');
  const clauses = [
    checked.length > 0 && `no new error in ${counted(checked.length, 'file')}`,
    errors.length > 0 && `${counted(errors.length, 'error was', 'errors were')} there before`,
    resolved.length > 0 && `only imports were resolved in ${counted(resolved.length, 'file')} without types`,
  ];
  const components = context.members.flatMap(({ files }) =>
    files.filter((path) => /\.(?:vue|svelte|astro)$/.test(path)),
  );
  const partial = checked.length === 0 || [...resolved, ...components].some((path) => context.changed.includes(path));
  // Files without types leave nothing more for this check to prove, so another check's pass is enough for them.
  return { status: 'passed', detail: clauses.filter(Boolean).join(', '), partial, notApplicable: partial };
}

/** One for each line: what follows the first error on a line is mostly its echo. */
function findingsOf({ before, migrations, members }: ProjectContext, errors: readonly CompileError[]): Finding[] {
  const firsts = new Map(errors.toReversed().map((error) => [`${error.line} ${error.file}`, error]));
  return [...firsts.values()].reverse().map(({ file, line, code, message }) => {
    const manifest = members.find(({ files }) => files.includes(file))?.manifest ?? '';
    const rule = `${migrationNamedIn(migrations, before.read(file), before.read(manifest))}/${TYPE_ERROR_RULE.id}`;
    return { rule, severity: 'blocker', file, line, message: `TS${code}: ${shortMessage(message)}` };
  });
}

/** The first and the last line of TypeScript's chain of reasons, with its quoted types as code. */
function shortMessage(message: string): string {
  const lines = message
    .replaceAll('`', "'")
    .split('\n')
    .map((line) => line.trim());
  const withTypesAsCode = (line: string): string =>
    line
      .replace(/import\("[^"]*"[^)]*\)\./g, '')
      .replace(/(?<!\w)'(.+?)'(?![\w'])/g, (_, type: string) => `\`${shortened(type, 50)}\``);
  return shortened([...new Set([lines[0] ?? '', lines.at(-1) ?? ''])].map(withTypesAsCode).join(' '), MESSAGE_LENGTH);
}
