import type { Finding, Migration, RuleInfo, Transform, Tree } from '../../transforms/kit/migration.js';
import type { Installation } from '../packages/npm/install/install.js';
import type { Manager } from '../packages/npm/install/managers.js';
import type { Program } from '../packages/npm/install/programs.js';
import type { CheckWording, MigrationReport, Verification } from '../report/report.js';
import type { Sandbox } from '../sandbox/bubblewrap.js';
import type { AffectedProject } from './affected-projects.js';
import type { Kept } from './kept.js';
import type { Outcome } from './outcome.js';
import type { WorkingCopy } from './working-copy/working-copy.js';

/** One row of the report, with all that the rest of the product knows of it. */
export interface Check extends CheckWording {
  /** What its row says when it ran and found nothing to look at. */
  readonly whenNothingToCheck: string;
  /** The rules that it reports under, for `explain` and the rule pages. An id here lacks the migration's. */
  rules(transform: Transform): readonly Pick<RuleInfo, 'id' | 'title' | 'why'>[];
  /** Why it has nothing to prove here, if that is plain before it is loaded. It is asked before `whySkipped`. */
  whyNotApplicable?(context: CheckContext): string | undefined;
  /** Why it is turned off, if so. Its row then says that, it is not loaded, and the verdict is at best `review`. */
  whySkipped(context: CheckContext): string | undefined;
  /** For a check that cannot be run again on a person's commits: what is left of its first result. */
  recheck?(
    earlier: CheckResult,
    migration: Migration,
    trees: Readonly<Record<'base' | 'ours' | 'head', Tree>>,
  ): CheckResult;
  /** Whether one of its findings only says again what an earlier check has found. */
  repeats?(finding: Finding, earlier: Finding): boolean;
  load(): Promise<CheckRunner>;
}

export interface CheckRunner {
  /** Runs once, in the order of the list and before any project is installed. Later checks see its `files`. */
  inRepository?(context: CheckContext): Promise<{ outcomes: Outcome[]; files?: ReadonlyMap<string, string> }>;
  /** Runs for each npm project that the changes touch, at the same time as the other checks. */
  inProject?(context: InstalledProject): Promise<Outcome[]>;
  /** What it can tell of a project that does not install. Unless that is a failure, a partial install is tried next. */
  withoutInstall?(context: ProjectContext): Outcome | undefined;
  /** Whether its details are to name the project's folder, where there are several, and why it does not install. */
  readonly namesProject?: boolean;
}

export interface CheckResult {
  readonly row?: Verification;
  readonly findings: readonly Finding[];
}

export interface CheckOptions {
  readonly lockfile: boolean;
  readonly verify: false | VerifySettings;
  /** Only a person at the command line has `--no-sandbox`: it is `offered` when a check needs it, or was `chosen`. */
  readonly noSandbox?: 'offered' | 'chosen';
  /** Packages from elsewhere that hold the SDK, and so may start a server for those that depend on them. */
  readonly libraries?: readonly { readonly name: string }[];
}

interface VerifySettings {
  /** Starts the server from the repository's root, in place of looking for its entry. */
  readonly command?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Script names or commands to run, in place of looking for them. */
  readonly scripts?: false | readonly string[];
}

export type Side = 'before' | 'after';

export interface CheckContext extends Readonly<Record<Side, Tree>> {
  /** The folder that `before` was read from. It is only read. */
  readonly dir: string;
  readonly changed: readonly string[];
  /** Those that changed a file. */
  readonly migrations: readonly { migration: Migration; transform: Transform; report: MigrationReport }[];
  readonly options: CheckOptions;
  /** Given where another plan may be checked next. Whoever gives it releases it. */
  readonly kept?: Kept;
  onProgress(text: string): void;
}

/** Its `migrations` are npm's alone, and `onProgress` adds the project's folder. */
export interface ProjectContext extends CheckContext, AffectedProject {
  /** By `performance.now()`. No install is to be begun after it. */
  readonly deadline: number;
  /** How the install of each side went, once a check has asked for it. */
  readonly installs: Partial<Record<Side, Installation>>;
  /** The project does not install as it is, and gets the packages that can be had. */
  readonly inPart?: boolean;
  /** The sandbox, or why there is none. */
  sandbox(): Promise<Sandbox | string>;
}

export interface InstalledProject extends ProjectContext {
  /**
   * Lends `use` a scratch copy with one side installed, made on first use and shared by all checks. It holds one side
   * at a time: do all work on `after` in one call, then ask for `before`, and never nest calls.
   */
  withInstalled<T>(side: Side, use: (root: string) => Promise<T>): Promise<T>;
  /**
   * Lends `use` one side as its owner would have it, to run the repository's own commands in. Ask `sandbox` first.
   * Each side's is made on first use and keeps what commands write. Calls may nest, but not inside `withInstalled`.
   */
  withWorkingCopy<T>(side: Side, use: (copy: WorkingCopy) => Promise<T>): Promise<T>;
  /** One of the pinned managers, which is fetched on first use. */
  programOf(manager: Manager): Promise<Program>;
}
