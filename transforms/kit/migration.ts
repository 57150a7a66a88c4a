import type { WireProbe } from './wire.js';

/** The contract between a migration and the rest of the product. It holds for every language. */
export interface Migration {
  readonly id: string;
  /** Completes "Migrate …", for example "the MCP SDK to v2". */
  readonly title: string;
  readonly ecosystem: Ecosystem;
  /** A package is outdated when it depends on `name` at a version within `versions`, an npm range. */
  readonly detects: { readonly name: string; readonly versions: string };
  /**
   * Packages that bring the old SDK along at these versions, so that one which depends on them is outdated too.
   * `release` is one of theirs on the new SDK, where there is any.
   */
  readonly carriers?: readonly (Migration['detects'] & { readonly release?: string })[];
  /** The packages that take its place, when the new SDK has other names. A package that has one of them has moved. */
  readonly replacedBy?: readonly string[];
  /**
   * By package, the published version for an owner who pins. For any other it is the lowest that the new range
   * allows, so each range must start at a published version.
   */
  readonly releases?: Readonly<Record<string, string>>;
  /** Of the new SDK's own dependencies, the releases to lock, where later ones need a newer Node than the SDK does. */
  readonly prefers?: Readonly<Record<string, string>>;
  /** Packages that cannot leave these versions without this migration. */
  readonly companions?: readonly Migration['detects'][];
  /** Where it leads, in a few words: "v2". */
  readonly target: string;
  /** Why an owner should want it, as one sentence of Markdown. */
  readonly why?: string;
  /** The last day, as YYYY-MM-DD, for which the old SDK's makers promise fixes. `of` names it in a word or two. */
  readonly fixesEnd?: { readonly of: string; readonly on: string };
  /** What can be done next, in Markdown. Where its `notes` hold this, it is shown unless the result needs work. */
  readonly afterwards?: string;
  /** Runs only when asked for. */
  readonly optIn?: boolean;
  /** The `/sdkshift WORD` comment that asks for an opt-in migration, and the reply where it does not apply. */
  readonly command?: { readonly word: string; readonly refusal: string };
  /** Its own keys in the config file, by name. Rules read them from `settings`. */
  readonly settings?: Readonly<Record<string, Setting>>;
  /**
   * The ways in which it may migrate under these settings, best first. The engine keeps the first that leaves nothing
   * to do, or else the one that leaves least. The last should need no analysis to be right.
   */
  plans?(settings: Settings): readonly Plan[];
  /** The protocol revisions of a server that needs this migration, where its manifest is enough to tell. */
  readonly speaks?: string;
  /** For `scan`: which protocol revisions each server speaks. It runs on every scan, so it loads rules only when needed. */
  protocols?(tree: Tree, packages: readonly Package[]): Promise<ServerProtocols[]>;
  /** Rules and parsers load here, so that detection stays quick. */
  load(): Promise<Transform>;
}

/** One way to carry out a migration. Rules read its id from the input. */
export interface Plan {
  /** Public: the JSON report holds it. See also `sameInEveryPlan`. */
  readonly id: string;
  /** Completes "Plan `safe` …", in Markdown and with no full stop: "keeps every schema as it is". */
  readonly does: string;
}

/** A switch, or one of a few words. */
export type Setting = { readonly description: string } & (
  | { readonly default: boolean }
  | { readonly default: string; readonly choices: readonly string[] }
);

export interface ServerProtocols {
  readonly manifest: string;
  /** In a few words: "2025-11-25 and earlier". */
  readonly speaks: string;
  /** Whether every entry speaks the newest revision, so that there is nothing to adopt. */
  readonly current: boolean;
}

export interface Transform {
  /** Every id that `migrate` and `review` can report. `explain` and the rule pages are made from these. */
  readonly rules: readonly RuleInfo[];
  readonly wire?: WireProbe;
  /** Works out the migration. It writes nothing and runs nothing. */
  migrate(input: MigrationInput): Promise<MigrationOutput>;
  /** Hazards that outlive the migration, in packages that have already moved. Lines are those of the tree. */
  review?(input: MigrationInput): Promise<Finding[]>;
}

export interface RuleInfo {
  /** `<migration>/<name>`. Public: users put it in their config. */
  readonly id: string;
  /** One line of Markdown. It labels this rule's edits and follow-ups in a pull request. */
  readonly title: string;
  readonly why: string;
  readonly before: string;
  readonly after: string;
  /** Its follow-ups are listed before other checks, and keep a pull request from reading "Ready to merge". */
  readonly security?: boolean;
  /** Its follow-ups stand on the manifest of a package whose own API changes, so that its next release is a major. */
  readonly changesApi?: boolean;
}

export type Ecosystem = 'npm' | 'composer';

/** A repository's regular files, without ignored and vendored ones. Paths are relative, with forward slashes. */
export interface Tree {
  readonly paths: readonly string[];
  /** The text as saved, BOM and line ends included; undefined when the path is not in `paths`. */
  read(path: string): string | undefined;
  /** Why a file must not be edited (generated, minified, not UTF-8, too large, ignored by the config), if so. */
  locked(path: string): string | undefined;
}

export interface Package {
  readonly ecosystem: Ecosystem;
  /** The manifest's path. */
  readonly manifest: string;
  /** The manifest's folder; '' at the root. */
  readonly dir: string;
  readonly name?: string;
  readonly private: boolean;
  readonly dependencies: readonly Dependency[];
}

const TEST_FOLDER = /(^|\/)(tests?|__tests__|__mocks__|e2e|spec|test-?(helper|util)s)\//i;
/** Also with a kind after it, as in `a.spec.unit.ts` and `a.test-d.ts`. */
const TEST_NAME =
  /([.-](test|spec)(-d|\.(unit|int|integration|e2e))?|[.-]mocks?|(^|[./-])(test|spec)-?(helper|util|setup)s?|(vitest|jest)[.-]setup|setup-?tests)\.[cm]?[jt]sx?$/i;

export const isTestFile = (path: string): boolean => TEST_FOLDER.test(path) || TEST_NAME.test(path);

export interface Dependency {
  readonly name: string;
  /** The manifest's key: `dependencies`, `peerDependencies`, `require-dev`, … */
  readonly section: string;
  /** As written, except that `catalog:` is looked up. */
  readonly range: string;
  /** The real name behind an `npm:` alias. */
  readonly aliasOf?: string;
  /** The locked version, else the lowest that the range allows; absent when neither is known. */
  readonly version?: string;
  /** Whether `version` is a lockfile's. */
  readonly locked?: boolean;
  /** The locked versions of a package that this one needs, however indirectly. An optional peer is not needed. */
  installs?(name: string): readonly string[];
  /** Its own peer dependencies, where the lockfile records them. */
  readonly peers?: Readonly<Record<string, string>>;
  /** The names of its own dependencies, where the lockfile records them. */
  readonly requires?: readonly string[];
  /** The old SDK's objects that it hands out, where its own migration has told. */
  readonly provides?: Provided;
}

/**
 * Objects of an SDK, by how a package's users reach them from its entry: `server`, `create()`, or `serve(1)(0)` for
 * what the second argument is called with first.
 */
export type Provided = Readonly<Record<string, { readonly specifier: string; readonly path: string }>>;

export interface MigrationInput {
  readonly tree: Tree;
  /** Every package of the migration's ecosystem, outdated or not. */
  readonly packages: readonly Package[];
  readonly settings: Settings;
  /** The id of one of the migration's plans. Without it, rules follow the first. */
  readonly plan?: string;
  /** Rules also look at the files that stay on the old SDK. Only the findings of such a run mean anything. */
  readonly lookAhead?: boolean;
}

/** The value of each setting that a migration declares, by name. */
export type Settings = Readonly<Record<string, boolean | string>>;

export interface MigrationOutput {
  /** The new text of each changed or added file. Manifests change through `dependencies`. */
  readonly files: ReadonlyMap<string, string>;
  readonly dependencies: readonly DependencyChange[];
  /** How many places each rule rewrote, by rule id. */
  readonly rewrites: ReadonlyMap<string, number>;
  readonly findings: readonly Finding[];
  /** Single lines of Markdown for the end of the pull request. Never repository text. */
  readonly notes?: readonly string[];
  /** By the name of a published package. The migrations of its users go by this. */
  readonly provides?: Readonly<Record<string, Provided>>;
  /** Set where the plans differ in nothing that this repository has. No other is tried, and the report names none. */
  readonly sameInEveryPlan?: boolean;
}

export interface DependencyChange {
  readonly manifest: string;
  /** A dependency section, or another map of ranges such as `engines`. */
  readonly section: string;
  /** For an override: the package below which it holds. */
  readonly under?: string;
  readonly name: string;
  /** The range to set; absent to remove the entry. */
  readonly range?: string;
}

export type Severity = 'blocker' | 'check' | 'info';

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly file: string;
  /** In the migrated file, from 1. In a manifest, the line before the dependency changes: the engine maps it. */
  readonly line: number;
  /** What breaks and what to write instead. Plain text, in which backticks mark code; views escape the rest. */
  readonly message: string;
}
