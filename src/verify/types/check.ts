import { createRequire } from 'node:module';
import type { Finding } from '../../../transforms/kit/migration.js';
import { ancestors, dirOf, isInside } from '../../packages/paths.js';
import { counted, shortened } from '../../report/plain-text.js';
import { run } from '../../sandbox/run.js';
import type { VerifyInput } from '../input.js';
import { migrationFor } from '../lockfile.js';
import { type Outcome, type Pending, skipped } from '../outcome.js';
import { ruleId } from '../rules.js';
import { type Scope, SOURCE } from '../scope.js';
import { addedFaults } from './added.js';
import type { TypeFault, TypeJob, TypeReport } from './job.js';

const TIMEOUT_MS = 4 * 60_000;
const MESSAGE_LENGTH = 420;

/** Type-checks the migrated side. The old side is checked only in the files that turn out to have errors. */
export async function checkTypes(
  root: string,
  input: VerifyInput,
  scope: Scope,
  isExcused: (fault: TypeFault) => boolean = () => false,
): Promise<Pending<Outcome>> {
  const job = jobFor(root, input, scope);
  const after = await runJob(job);
  if (typeof after === 'string') return { needsBefore: false, conclude: async () => skipped(after) };
  const only = [...new Set(after.errors.map(({ file }) => file))];
  return {
    needsBefore: only.length > 0,
    async conclude() {
      const before = only.length > 0 ? await runJob({ ...job, only }) : { errors: [] };
      if (typeof before === 'string') return skipped(`on the code as it was, ${before}`);
      return outcomeOf(
        input,
        scope,
        after,
        addedFaults(before.errors, after.errors).filter((fault) => !isExcused(fault)),
      );
    },
  };
}

function jobFor(root: string, { after, changed, migrations }: VerifyInput, { members, libraries }: Scope): TypeJob {
  const own = new Set(members.flatMap(({ files }) => files));
  const files = [...own].filter((path) => SOURCE.test(path));
  const names = [...new Set([...libraries, ...migrations.map(({ migration }) => migration.detects.name)])];
  const usesLibrary = (path: string): boolean => {
    const text = after.read(path) ?? '';
    return names.some((name) => text.includes(`'${name}`) || text.includes(`"${name}`)) && !after.locked(path);
  };
  const rank = (path: string): number => (path.endsWith('tsconfig.json') ? 0 : 1000) - ancestors(dirOf(path)).length;
  return {
    root,
    files,
    libraries: names,
    required: files.filter((path) => changed.includes(path) || usesLibrary(path)),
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

function outcomeOf(input: VerifyInput, scope: Scope, report: TypeReport, added: readonly TypeFault[]): Outcome {
  const { checked, resolved, errors } = report;
  if (added.length > 0) {
    const files = new Set(added.map(({ file }) => file)).size;
    const detail = `${counted(added.length, 'new error')} in ${counted(files, 'file')}`;
    return { status: 'failed', detail, findings: findingsOf(input, scope, added) };
  }
  if (checked.length + resolved.length === 0) return skipped('there is no source file to check');
  const clauses = [
    checked.length > 0 && `no new error in ${counted(checked.length, 'file')}`,
    errors.length > 0 && `${counted(errors.length, 'error was', 'errors were')} there before`,
    resolved.length > 0 && `only imports were resolved in ${counted(resolved.length, 'file')} without types`,
  ];
  const components = scope.members.flatMap(({ files }) => files.filter((path) => /\.(?:vue|svelte|astro)$/.test(path)));
  const partial = checked.length === 0 || [...resolved, ...components].some((path) => input.changed.includes(path));
  return { status: 'passed', detail: clauses.filter(Boolean).join(', '), partial };
}

/** One for each line: what follows the first error on a line is mostly its echo. */
function findingsOf({ before, migrations }: VerifyInput, { members }: Scope, faults: readonly TypeFault[]): Finding[] {
  const candidates = migrations.map(({ migration }) => migration);
  const firsts = new Map(faults.toReversed().map((fault) => [`${fault.line} ${fault.file}`, fault]));
  return [...firsts.values()].reverse().map(({ file, line, code, message }) => {
    const manifest = members.find(({ files }) => files.includes(file))?.manifest ?? '';
    const text = before.read(file) ?? '';
    const { id } = migrationFor(
      candidates,
      candidates.some(({ detects }) => text.includes(detects.name)) ? text : before.read(manifest),
    );
    return {
      rule: ruleId(id, 'type-error'),
      severity: 'blocker',
      file,
      line,
      message: `TS${code}: ${readable(message)}`,
    };
  });
}

/** The first and the last line of TypeScript's chain of reasons, with its quoted types as code. */
function readable(message: string): string {
  const lines = message
    .replaceAll('`', "'")
    .split('\n')
    .map((line) => line.trim());
  const asCode = (line: string): string =>
    line
      .replace(/import\("[^"]*"[^)]*\)\./g, '')
      .replace(/(?<!\w)'(.+?)'(?![\w'])/g, (_, type: string) => `\`${shortened(type, 50)}\``);
  return shortened([...new Set([lines[0] ?? '', lines.at(-1) ?? ''])].map(asCode).join(' '), MESSAGE_LENGTH);
}
