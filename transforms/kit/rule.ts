import type { Code, Edits, Span } from './edits.js';
import type { Finding, RuleInfo, Severity } from './migration.js';

/** A parsed file of any language. */
export interface EditableFile {
  readonly path: string;
  readonly text: string;
  /** Rules add to these through their context. */
  readonly edits: Edits;
}

/** A stretch of a parsed file's original text. */
export interface Place<File extends EditableFile> extends Span {
  readonly file: File;
}

/** A line of a file that no rule parses, such as a manifest or a Dockerfile, or of a file as it was written. */
export interface Line {
  readonly path: string;
  readonly line: number;
}

/** All that a rule can do. `Target` is what it points with: a node of its language, or a place. */
export interface RuleContext<Target> {
  /** Puts new code in a target's place. The statement there counts as one rewrite, unless only white space changes. */
  edit(target: Target, replacement: Code): void;
  /** The same in a file that no rule parses, such as a Dockerfile. The new text must leave lines where they are. */
  editText(path: string, span: Span, replacement: string): void;
  /** Leaves something to a person. The message says what breaks and what to write instead. */
  report(at: Target | Line, severity: Severity, message: string): void;
  /** Counts one rewrite at a target. Edits through the context that it returns are part of that one. */
  count(at: Target): RuleContext<Target>;
}

export interface Rule<Project, File, Target> extends RuleInfo {
  /** When it runs: in a migration, which is the default, in a review of code that has moved, or in both. */
  readonly runsIn?: 'review' | 'both';
  /** Only the first of its follow-ups in a repository is reported, or the first with each message. */
  readonly once?: true | 'per message';
  /** Called for each file that can handle a value of the SDK. It may edit and report in any parsed file. */
  run?(file: File, context: RuleContext<Target>): void;
  /** Called once, before `run`. */
  runOnProject?(project: Project, context: RuleContext<Target>): void;
  /** Called once every edit is applied, to report on what came of them. `editText` then takes the new texts. */
  runOnResult?(project: Project, result: Result, context: Pick<RuleContext<never>, 'report' | 'editText'>): void;
}

export type Reporter = Pick<RuleContext<never>, 'report'>;

export interface Result {
  /** The new text of each changed or added file. */
  readonly files: ReadonlyMap<string, string>;
  /** How many places each rule rewrote, by rule id. */
  readonly rewrites: ReadonlyMap<string, number>;
  readonly findings: readonly Finding[];
  readonly unwritten: readonly Unwritten[];
}

/** A file that needs edits and stays as it is: it is locked, or its edits clash or would not parse. */
export interface Unwritten extends Line {
  /** The rewrites that it went without. */
  readonly missed: readonly { readonly rule: string; readonly line: number }[];
}
