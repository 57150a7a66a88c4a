import { createRequire } from 'node:module';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { ancestors, dirOf, isInside, SCRIPT } from '../../../packages/paths.js';
import { type Conversation, converse } from '../../../sandbox/conversation.js';
import type { InstalledProject, ProjectContext, Side } from '../../check.js';
import type { Kept } from '../../kept.js';
import { findTypeGates } from './gates.js';
import type { CompileError, TypeJob, TypeReport } from './job.js';
import { newErrors } from './new-errors.js';
import { overruled } from './own-compiler.js';

/** What has been found on the migrated side, with the errors that it added. */
export interface Findings extends TypeReport {
  readonly added: readonly CompileError[];
}

const TIMEOUT_MS = 4 * 60_000;
const sessions = new WeakMap<object, TypeSession>();

/** The one that a project's repairs and its type check share. Its contexts come and go, but their `installs` stay. */
export function sessionOf({ installs, kept }: ProjectContext): TypeSession {
  const session = sessions.get(installs) ?? new TypeSession(kept);
  sessions.set(installs, session);
  return session;
}

/** One warm compiler and its answers, so that no text is checked twice. */
class TypeSession {
  private readonly compiler: Conversation;
  private known?: { readonly tree: Tree; readonly report: TypeReport };
  /** By file: the errors of the old side, and those that the repository's own compiler does not see. */
  private readonly excuses = new Map<string, CompileError[]>();
  private failure?: string;

  constructor(private readonly kept?: Kept) {
    this.compiler = kept?.compiler ?? converse(createRequire(import.meta.url).resolve('#type-checker'));
    if (kept) kept.compiler = this.compiler;
  }

  /** Checks the migrated side, and the old side in the files that turn out to have errors. Else says why it cannot. */
  async check(context: InstalledProject, { aside }: { aside: boolean }): Promise<Findings | string> {
    if (this.failure) return this.failure;
    const kept = this.stillTrue(context.after);
    const except = { files: [...kept.checked, ...kept.resolved], aside: !aside, libraries: this.known !== undefined };
    const fresh = await this.ask<TypeReport>(context, 'after', { except });
    if (typeof fresh === 'string') {
      this.failure = fresh;
      return fresh;
    }
    const report = {
      errors: [...kept.errors, ...fresh.errors],
      checked: [...kept.checked, ...fresh.checked],
      resolved: [...kept.resolved, ...fresh.resolved],
    };
    this.known = { tree: context.after, report };

    const only = [...new Set(report.errors.map(({ file }) => file))].filter((file) => !this.excuses.has(file));
    const addedTo = (errors: readonly CompileError[]): CompileError[] =>
      newErrors([...this.excuses.values()].flat(), errors, context);
    if (only.length > 0) {
      const before = await this.ask<TypeReport>(context, 'before', { only });
      if (typeof before === 'string') return `on the code as it was, ${before}`;
      for (const file of only) this.excuses.set(file, []);
      for (const error of before.errors) this.excuses.get(error.file)?.push(error);
      const unconfirmed = addedTo(report.errors).filter(({ file }) => only.includes(file));
      for (const error of await overruled(context, unconfirmed)) this.excuses.get(error.file)?.push(error);
    }
    return { ...report, added: addedTo(report.errors) };
  }

  /** Asks the compiler about one side. `more` is laid over the project's job. */
  async ask<Answer extends object>(context: InstalledProject, side: Side, more: object): Promise<Answer | string> {
    const job = { ...jobFor(context), ...more };
    const answer = await context.withInstalled(side, (root) => this.compiler.ask<Answer>({ ...job, root }, TIMEOUT_MS));
    return typeof answer === 'string' ? `the type checker ${answer}` : answer;
  }

  /** Takes over the errors that the files checked so far have with the texts of `tree`. */
  revise(tree: Tree, errors: readonly CompileError[]): void {
    if (this.known) this.known = { tree, report: { ...this.known.report, errors } };
  }

  end(): void {
    if (!this.kept) this.compiler.end();
  }

  /** Only formatters and builds come between two checks, and neither changes what a file means to another. */
  private stillTrue(tree: Tree): TypeReport {
    const { tree: earlier, report = { errors: [], checked: [], resolved: [] } } = this.known ?? {};
    const isSame = (path: string): boolean => !SCRIPT.test(path) || earlier?.read(path) === tree.read(path);
    return {
      errors: report.errors.filter(({ file }) => isSame(file)),
      checked: report.checked.filter(isSame),
      resolved: report.resolved.filter(isSame),
    };
  }
}

function jobFor(context: ProjectContext): Omit<TypeJob, 'root'> {
  const { after, changed, migrations, members, libraries } = context;
  const own = new Set(members.flatMap(({ files }) => files));
  const packages = members.map(({ files }) => files.filter((path) => SCRIPT.test(path)));
  const names = [...new Set([...libraries, ...migrations.map(({ migration }) => migration.detects.name)])];
  const usesLibrary = (path: string): boolean => {
    const text = after.read(path) ?? '';
    return names.some((name) => text.includes(`'${name}`) || text.includes(`"${name}`));
  };
  const edited = new Set(changed);
  const rank = (path: string): number => (path.endsWith('tsconfig.json') ? 0 : 1000) - ancestors(dirOf(path)).length;
  return {
    ...findTypeGates(context),
    packages,
    libraries: names,
    required: packages.flat().filter((path) => (edited.has(path) || usesLibrary(path)) && !after.locked(path)),
    tsconfigs: after.paths
      .filter((path) => /(?:^|\/)tsconfig(?:\.[\w.-]+)?\.json$/.test(path))
      .filter((path) => own.has(path) || members.some(({ dir }) => isInside(dir, dirOf(path))))
      .sort((a, b) => rank(a) - rank(b)),
  };
}
